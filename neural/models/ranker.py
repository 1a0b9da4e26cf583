"""Weighs a question's drafts again, once they have run and the other experts have answered."""

import math
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch.nn.utils.rnn import pad_sequence

from nspdsl.features.v2.drafts import PROGRAM_FEATURES, RESULT_FEATURES, program_features, result_features
from nspdsl.questions.pipeline import ExpertOutputs
from nspdsl.questions.response import AnswerExpert, Candidate
from nspdsl.writers.choice import Pool

from ..runtime.solver import minimize

_FEATURES = 1 + PROGRAM_FEATURES + RESULT_FEATURES + len(AnswerExpert) + 1
_DECAY = 3.0
_LEAST_WEIGHT = 1e-6
_RIGHT = 0.5


class DraftRanker(torch.nn.Module):
    """Adds a linear term to the logarithm of each pool's weight. Untrained, it changes nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.weights = torch.nn.Parameter(torch.zeros(_FEATURES))

    def fit(
        self, labelled: Sequence[tuple[ExpertOutputs, list[float]]], steps: int, stiffness: float
    ) -> None:
        """On each pool's F1. Only a question with a right pool and a wrong one shows anything."""
        mixed = [(each, f1) for each, f1 in labelled if f1 and min(f1) <= _RIGHT < max(f1)]
        if not mixed:
            return
        features = pad_sequence([_features_of(each) for each, _ in mixed], batch_first=True)
        scores = pad_sequence([torch.tensor(f1) for _, f1 in mixed], batch_first=True, padding_value=-1)
        prior = self.weights.detach().clone()

        def loss() -> torch.Tensor:
            log_probs = self._logits(features).masked_fill(scores < 0, -torch.inf).log_softmax(1)
            total = -log_probs.masked_fill(scores <= _RIGHT, -torch.inf).logsumexp(1).sum()
            return (total + _DECAY * stiffness * (self.weights - prior).square().sum() / 2) / len(mixed)

        minimize(loss, [self.weights], steps)

    @torch.no_grad()
    def ranked(self, outputs: ExpertOutputs) -> ExpertOutputs:
        """The pools share their weight anew, and the heaviest is the program expert's candidate."""
        pools = outputs.votes.pools
        if len(pools) < 2 or not self.weights.any():
            return outputs
        weights = self._logits(_features_of(outputs)).softmax(0) * sum(pool.weight for pool in pools)
        weighed = map(Pool, (pool.result for pool in pools), weights.tolist())
        best, *rest = sorted(weighed, key=lambda pool: -pool.weight)
        return replace(
            outputs,
            candidates=[*outputs.candidates[:-1], replace(best.result, confidence=best.weight)],
            votes=replace(outputs.votes, pools=(best, *rest)),
        )

    def _logits(self, features: torch.Tensor) -> torch.Tensor:
        return features[..., 0] + features @ self.weights


def _features_of(outputs: ExpertOutputs) -> torch.Tensor:
    prepared = outputs.prepared
    return torch.tensor(
        [
            [
                math.log(max(pool.weight, _LEAST_WEIGHT)),
                *program_features(prepared, draft.program or "NULL", draft.value),
                *result_features(prepared, draft.program or "NULL", draft.value, draft.unit),
                *_agreement(draft, outputs),
            ]
            for pool in outputs.votes.pools
            for draft in [pool.result]
        ]
    )


def _agreement(draft: Candidate, outputs: ExpertOutputs) -> list[float]:
    """With each predictor's answer, and whether it copies a figure of the span or computes with one."""
    span, *_ = predicted = outputs.candidates[:-1]
    tags = filter(None, (outputs.prepared.tag_of(symbol) for symbol in draft.bindings if symbol[0] == "N"))
    is_inside = any(own.start < tag.end and tag.start < own.end for tag in tags for own in span.offsets)
    is_copy = draft.program in draft.bindings
    return [
        *(each.confidence**0.5 * ({*each.answer} == {*draft.answer}) for each in predicted),
        *(span.confidence**0.5 * (is_inside and flag) for flag in (is_copy, not is_copy)),
    ]
