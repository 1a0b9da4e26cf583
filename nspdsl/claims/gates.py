"""The two logistic models that a verifier's folder holds: for a figure's status, and for a claim's words."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import mul
from typing import Any, Final

from nspdsl.errors import InputError

_DAMAGED: Final = "the model's gate is damaged"


@dataclass(frozen=True, slots=True)
class ClaimGate:
    """A row of weights for each outcome, which ends in its bias."""

    weights: Sequence[Sequence[float]]

    def probabilities(self, features: Sequence[float], allowed: Sequence[bool] = (True,) * 3) -> list[float]:
        if any(len(row) != len(features) + 1 for row in self.weights):
            raise InputError(_DAMAGED)
        logits = [
            sum(map(mul, row, (*features, 1.0))) if is_allowed else -math.inf
            for row, is_allowed in zip(self.weights, allowed, strict=True)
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
            raise InputError(_DAMAGED) from None
