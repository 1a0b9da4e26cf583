"""The gate: one layer that says how likely each expert is to be right."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from nspdsl.features.v1.answer_gate import ANSWER_FEATURES, answer_features, floored_log, with_logs
from nspdsl.features.v2.answer_gate import COVERAGE_FEATURES, coverage_features
from nspdsl.features.v2.drafts import RESULT_FEATURES, result_features
from nspdsl.questions.pipeline import ExpertOutputs
from nspdsl.questions.response import AnswerExpert, Candidate

from ..runtime.solver import minimize
from .predictors import list_probability
from .ranker import DraftRanker

# The weights' prior variance. The text has a hundred times the features, which must each count for less.
_VARIANCES = {"text": 0.002, "answers": 2.0, "types": 2.0}
_COVERAGE_SPREAD = 0.6
_RESULT_SPREAD = 0.3
# What one row adds to the precision of a typical weight.
_KNOWLEDGE_OF_A_ROW = 0.03
# With many rows, the best of five scores runs high on unseen passages, and these take that back. With few,
# the untrained gate's caution is more than enough.
_DECAY, _WEIGHT_OF_A_MISS, _MANY_ROWS = 2.0, 1.25, 100


# The experts' outputs for a question, and the F1 of each answer and each draft, by its expert and program.
LabelledOutputs = tuple[ExpertOutputs, Mapping[tuple[AnswerExpert, str | None], float]]


class AnswerGate(torch.nn.Module):
    """`inputs` joins any of the paper's three with "+": "text", "answers" and "types"."""

    def __init__(self, inputs: str, summary_width: int) -> None:
        super().__init__()
        self._inputs = inputs.split("+")
        sizes = {"text": summary_width, "answers": ANSWER_FEATURES, "types": 2 * len(AnswerExpert)}
        spreads = [_VARIANCES[name] ** 0.5 for name in self._inputs for _ in range(sizes[name])]
        self._spreads = torch.tensor([*spreads, 2.0])
        self.weights = torch.nn.Parameter(torch.zeros(len(self._spreads), len(AnswerExpert)))
        self.coverage = torch.nn.Parameter(torch.zeros(COVERAGE_FEATURES, len(AnswerExpert)))
        self.results = torch.nn.Parameter(torch.zeros(RESULT_FEATURES, len(AnswerExpert)))
        self.ranker = DraftRanker()

    def fit(self, labelled: Sequence[LabelledOutputs], steps: int, rows_seen: int = 0) -> AnswerGate:
        """Binary cross-entropy on which experts were right. Convex and small, so solved outright.

        The weights stay near those that it has, the more so the more `rows_seen` those came from.
        """
        prior, stiffness = self._all_weights().detach().clone(), 1 + _KNOWLEDGE_OF_A_ROW * rows_seen
        drafts = [
            (each, [f1[AnswerExpert.PROGRAM, pool.result.program] for pool in each.votes.pools])
            for each, f1 in labelled
        ]
        self.ranker.fit(drafts, steps, stiffness)
        ranked = [(self.ranker.ranked(each), f1) for each, f1 in labelled]
        features = torch.stack([self._features_of(each) for each, _ in ranked])
        targets = torch.tensor(
            [[f1[own.expert, own.program] for own in each.candidates] for each, f1 in ranked]
        )
        decay, miss = (_DECAY, _WEIGHT_OF_A_MISS) if len(labelled) + rows_seen >= _MANY_ROWS else (1.0, 1.0)
        odds = torch.tensor(1 / miss)

        def loss() -> torch.Tensor:
            logits = self._logits(features)
            total = binary_cross_entropy_with_logits(logits, targets, reduction="sum", pos_weight=odds)
            return (total + decay * stiffness * (self._all_weights() - prior).square().sum() / 2) / len(
                labelled
            )

        minimize(loss, [self.weights, self.coverage, self.results], steps)
        return self

    @torch.inference_mode()
    def scored(self, outputs: ExpertOutputs) -> list[Candidate]:
        outputs = self.ranker.ranked(outputs)
        scores = self._logits(self._features_of(outputs)[None])[0].sigmoid().tolist()
        # Of a list, one item has an F1 of two thirds at most.
        ceilings = {0: 0.0, 1: 1 - list_probability(outputs.types) / 3}
        return [
            replace(each, score=min(value, ceilings.get(len(each.answer), 1.0)))
            for each, value in zip(outputs.candidates, scores, strict=True)
        ]

    def _logits(self, features: torch.Tensor) -> torch.Tensor:
        guesses, scaled = features[:, : len(AnswerExpert)], features[:, len(AnswerExpert) :]
        return guesses + scaled @ self._all_weights()

    def _all_weights(self) -> torch.Tensor:
        return torch.cat([self.weights, self.coverage, self.results])

    def _features_of(self, outputs: ExpertOutputs) -> torch.Tensor:
        """First each expert's logit under an untrained gate, to which the layer adds."""
        confidences = [each.confidence for each in outputs.candidates]
        answers, program = [each.answer for each in outputs.candidates], outputs.candidates[-1]
        parts = {
            "text": outputs.summary,
            "answers": torch.tensor(
                answer_features(
                    answers,
                    confidences,
                    outputs.votes.null_probability,
                    program.program or "",
                    isinstance(program.value, str),
                )
            ),
            "types": torch.tensor(with_logs(outputs.types)),
        }
        guesses = [
            ("types" in self._inputs) * floored_log(kind)
            + ("answers" in self._inputs) * floored_log(confidence) / 2
            for kind, confidence in zip(outputs.types, confidences, strict=True)
        ]
        features = torch.cat([*(parts[name] for name in self._inputs), torch.ones(1)])
        weights, span = [pool.weight for pool in outputs.votes.pools], outputs.candidates[0].offsets
        place = (span[0].start, span[0].end) if span else None
        listed = list_probability(outputs.types), len(answers[2])
        coverage = coverage_features(
            outputs.prepared,
            program.program or "NULL",
            program.value,
            weights,
            place,
            outputs.absence,
            listed,
        )
        result = result_features(outputs.prepared, program.program or "NULL", program.value, program.unit)
        of_answers = torch.cat(
            [torch.tensor(coverage) * _COVERAGE_SPREAD, torch.tensor(result) * _RESULT_SPREAD]
        )
        return torch.cat(
            [torch.tensor(guesses) / 2, features * self._spreads, of_answers * ("answers" in self._inputs)]
        )
