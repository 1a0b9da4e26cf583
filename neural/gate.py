"""The gate: one layer that says how likely each expert is to be right."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from nspdsl.questions.response import Candidate, Expert
from nspdsl.questions.scoring import score

_LEAST = 1e-3
# Brings a log-probability to about the size of a probability.
_LOG_SCALE = 0.3
_ANSWER_FEATURES = 3 * len(Expert) + 7
# The weights' prior variance. The text has a hundred times the features, which must each count for less.
_VARIANCES = {"text": 0.002, "answers": 2.0, "types": 2.0}


@dataclass(frozen=True, slots=True)
class Opinions:
    """All that the experts made of one question, and for training how right each was."""

    candidates: list[Candidate]
    types: list[float]
    summary: torch.Tensor
    null_probability: float
    drafts: int
    invalid_drafts: int
    rightness: Sequence[float] = ()


class Gate(torch.nn.Module):
    """`inputs` joins any of the paper's three with "+": "text", "answers" and "types"."""

    def __init__(self, inputs: str, summary_width: int) -> None:
        super().__init__()
        self._inputs = inputs.split("+")
        sizes = {"text": summary_width, "answers": _ANSWER_FEATURES, "types": 2 * len(Expert)}
        spreads = [_VARIANCES[name] ** 0.5 for name in self._inputs for _ in range(sizes[name])]
        self._spreads = torch.tensor([*spreads, 2.0])
        self.weights = torch.nn.Parameter(torch.zeros(len(self._spreads), len(Expert)))

    def fit(self, lessons: Sequence[Opinions], steps: int) -> Gate:
        """Binary cross-entropy on which experts were right. Convex and small, so solved outright.

        The weights stay near those that it has, as far as the lessons allow.
        """
        features = torch.stack([self._features_of(each) for each in lessons])
        targets = torch.tensor([each.rightness for each in lessons])
        prior = self.weights.detach().clone()
        solver = torch.optim.LBFGS([self.weights], max_iter=steps, line_search_fn="strong_wolfe")

        def loss() -> torch.Tensor:
            solver.zero_grad()
            total = binary_cross_entropy_with_logits(self._logits(features), targets, reduction="sum")
            total = (total + (self.weights - prior).square().sum() / 2) / len(lessons)
            torch.autograd.backward(total)
            return total

        solver.step(loss)  # type: ignore[no-untyped-call]
        return self

    @torch.inference_mode()
    def scored(self, opinions: Opinions) -> list[Candidate]:
        scores = self._logits(self._features_of(opinions)[None])[0].sigmoid().tolist()
        return [
            replace(each, score=value if each.answer else 0.0)
            for each, value in zip(opinions.candidates, scores, strict=True)
        ]

    def _logits(self, features: torch.Tensor) -> torch.Tensor:
        guesses, scaled = features[:, : len(Expert)], features[:, len(Expert) :]
        return guesses + scaled @ self.weights

    def _features_of(self, opinions: Opinions) -> torch.Tensor:
        """First each expert's logit under an untrained gate, to which the layer adds."""
        confidences = [each.confidence for each in opinions.candidates]
        parts = {
            "text": opinions.summary,
            "answers": torch.tensor([*_with_logs(confidences), *_agreements(opinions)]),
            "types": torch.tensor(_with_logs(opinions.types)),
        }
        guesses = [
            ("types" in self._inputs) * _log(kind) + ("answers" in self._inputs) * _log(confidence) / 2
            for kind, confidence in zip(opinions.types, confidences, strict=True)
        ]
        features = torch.cat([*(parts[name] for name in self._inputs), torch.ones(1)])
        return torch.cat([torch.tensor(guesses) / 2, features * self._spreads])


def _agreements(opinions: Opinions) -> list[float]:
    """How far each answer is another's too, and what sort of answers they are."""
    candidates = opinions.candidates
    *_, labelled, digit, program = candidates
    return [
        *(
            max(score(one.answer, other.answer)[1] for other in candidates if other is not one)
            for one in candidates
        ),
        *_with_logs([opinions.null_probability]),
        float(len(labelled.answer) > 1),
        float(isinstance(program.value, str)),
        float((program.program or "").startswith("count")),
        float('count("' in (program.program or "")),
        float(program.answer == digit.answer),
    ]


def _with_logs(probabilities: Sequence[float]) -> list[float]:
    return [*probabilities, *(_LOG_SCALE * _log(each) for each in probabilities)]


def _log(probability: float) -> float:
    return math.log(max(probability, _LEAST))
