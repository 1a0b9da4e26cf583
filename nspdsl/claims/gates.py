"""The two small networks that a verifier's folder holds: for a figure's status, and for a claim's words."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nspdsl.errors import InputError


@dataclass(frozen=True, slots=True)
class ClaimGate:
    """One hidden layer beside a direct one. Each row of weights ends in its bias."""

    hidden: Sequence[Sequence[float]]
    output: Sequence[Sequence[float]]

    def probabilities(self, features: Sequence[float], allowed: Sequence[bool]) -> list[float]:
        # Features are only ever added at the end, so a gate reads as many as it was fitted on.
        features = features[: len(self.hidden[0]) - 1]
        inputs = [*features, *(math.tanh(_affine(row, features)) for row in self.hidden)]
        logits = [
            _affine(row, inputs) if is_allowed else -math.inf
            for row, is_allowed in zip(self.output, allowed, strict=True)
        ]
        odds = [math.exp(each - max(logits)) for each in logits]
        return [each / sum(odds) for each in odds]


@dataclass(frozen=True, slots=True)
class ClaimGates:
    """Without a fitted gate, the writer's and the classifier's own probabilities stand."""

    figures: ClaimGate | None = None
    words: ClaimGate | None = None

    @classmethod
    def read(cls, saved: Mapping[str, Any]) -> ClaimGates:
        try:
            return cls(
                *(ClaimGate(**saved[name]) if saved.get(name) else None for name in ("figures", "words"))
            )
        except TypeError:
            raise InputError("the model's gate is damaged") from None


def _affine(row: Sequence[float], inputs: Sequence[float]) -> float:
    return sum(weight * each for weight, each in zip(row, (*inputs, 1.0), strict=True))
