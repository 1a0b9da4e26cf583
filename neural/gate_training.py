"""The second phase: the gate learns, on passages that the experts never saw, which of them to believe."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

import torch

from nspdsl.data.qa import QaExample
from nspdsl.questions.report import score_of
from nspdsl.questions.response import best_of
from nspdsl.settings import GateSettings

from .adapters import set_trained_weights
from .gate import Gate, Opinions

Weights = Mapping[str, torch.Tensor] | None

_FOLDS = 4


def with_rightness(opinions: Sequence[Opinions], examples: Sequence[QaExample]) -> list[Opinions]:
    return [
        replace(each, rightness=[score_of(candidate, example)[1] for candidate in each.candidates])
        for each, example in zip(opinions, examples, strict=True)
    ]


def fit_gate(lessons: Sequence[Opinions], settings: GateSettings, start: Weights = None) -> Gate:
    gate = Gate(settings.inputs, len(lessons[0].summary))
    if start:
        set_trained_weights(gate, start)
    return gate.fit(lessons, settings.steps)


def cross_validated_f1(
    lessons: Sequence[Opinions], passages: Sequence[str], settings: GateSettings, start: Weights = None
) -> float | None:
    """The F1 of gates that were each fitted to the other passages. None if there is only one."""
    fold_of = {passage: index % _FOLDS for index, passage in enumerate(dict.fromkeys(passages))}
    if len(fold_of) < 2:
        return None
    scores = []
    for fold in set(fold_of.values()):
        rows = [(lesson, fold_of[passage] == fold) for lesson, passage in zip(lessons, passages, strict=True)]
        gate = fit_gate([lesson for lesson, is_tested in rows if not is_tested], settings, start)
        for lesson in (lesson for lesson, is_tested in rows if is_tested):
            candidates = gate.scored(lesson)
            scores.append(lesson.rightness[candidates.index(best_of(candidates))])
    return round(100 * fmean(scores), 2)
