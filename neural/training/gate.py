"""Fits the answerer's gate, on passages that the experts never saw."""

from collections.abc import Mapping, Sequence

import torch

from nspdsl.data.qa import QaExample
from nspdsl.evaluation.answers import score_of
from nspdsl.questions.pipeline import ExpertOutputs
from nspdsl.questions.response import best_of
from nspdsl.settings import GateSettings

from ..models.gate import AnswerGate, LabelledOutputs
from ..runtime.adapters import set_trained_weights

Weights = Mapping[str, torch.Tensor] | None

_FOLDS = 4


def with_f1(outputs: Sequence[ExpertOutputs], examples: Sequence[QaExample]) -> list[LabelledOutputs]:
    return [
        (
            each,
            {
                (own.expert, own.program): score_of(own, example)[1]
                for own in (*each.candidates, *(pool.result for pool in each.votes.pools))
            },
        )
        for each, example in zip(outputs, examples, strict=True)
    ]


def fit_gate(
    labelled: Sequence[LabelledOutputs], settings: GateSettings, start: Weights = None, rows_seen: int = 0
) -> AnswerGate:
    gate = AnswerGate(settings.inputs, len(labelled[0][0].summary))
    if start:
        set_trained_weights(gate, start)
    return gate.fit(labelled, settings.steps, rows_seen if start else 0)


def cross_validated_f1(
    labelled: Sequence[LabelledOutputs],
    passages: Sequence[str],
    settings: GateSettings,
    start: Weights = None,
    rows_seen: int = 0,
) -> list[float]:
    """Each row's F1, under a gate that was fitted to other passages. None if there is only one passage."""
    fold_of = {passage: index % _FOLDS for index, passage in enumerate(dict.fromkeys(passages))}
    if len(fold_of) < 2:
        return []
    scores = []
    for fold in set(fold_of.values()):
        rows = [(row, fold_of[passage] == fold) for row, passage in zip(labelled, passages, strict=True)]
        gate = fit_gate([row for row, is_tested in rows if not is_tested], settings, start, rows_seen)
        for outputs, f1 in (row for row, is_tested in rows if is_tested):
            best = best_of(gate.scored(outputs))
            scores.append(f1[best.expert, best.program])
    return scores
