"""Fits a verifier's gates, on claims that its decoder never saw."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

import torch
from torch.nn.functional import cross_entropy, pad

from nspdsl.claims.decision import words_inputs
from nspdsl.claims.figures import status_inputs
from nspdsl.claims.gates import ClaimGate, ClaimGates
from nspdsl.claims.labels import Label, Status
from nspdsl.evaluation.nli import Evaluation, known_statuses

from ..runtime.solver import minimize

# From fewer rows, a gate is worse than the one that it would replace, or than none.
FEWEST_ROWS: Final = 300
_DECAY: Final = 3.0
_STEPS: Final = 300

_Row = tuple[tuple[list[float], list[bool]], int]


def fit_gates(evaluation: Evaluation) -> ClaimGates:
    """Sets them on the verifier too. Only in a row of one claim is the label that claim's own."""
    verifier = evaluation.verifier
    claims = [(example, *own[0]) for example, own in evaluation.readings_by_row() if len(own) == 1]
    figures = [
        # Some go without the classifier's answer, as they do under `--expert program`.
        (
            (
                status_inputs(reading, figure, words if number % 4 else None),
                [True] * len(Status),
            ),
            list(Status).index(status),
        )
        for number, (example, reading, words) in enumerate(claims)
        for figure, status in zip(reading.figures, known_statuses(example, reading.case.gaps), strict=True)
        if status
    ]
    verifier.gates = replace(verifier.gates, figures=_fitted(figures) or verifier.gates.figures)
    worded = []
    for example, reading, words in claims:
        findings, known = verifier.statuses(reading, words), known_statuses(example, reading.case.gaps)
        is_about_figures = example.marked and any(status is not Status.SUPPORTED for status in known)
        if findings and not is_about_figures and all(each.status is not Status.REFUTED for each in findings):
            worded.append((words_inputs(reading, findings, words), list(Label).index(example.label)))
    verifier.gates = replace(verifier.gates, words=_fitted(worded) or verifier.gates.words)
    return verifier.gates


def _fitted(rows: Sequence[_Row]) -> ClaimGate | None:
    # Where the figures rule out the right label, the gate can only leave the matter open.
    rows = [(inputs, target if inputs[1][target] else 1) for inputs, target in rows]
    if len(rows) < FEWEST_ROWS:
        return None
    features, allowed = (torch.tensor(each) for each in zip(*(inputs for inputs, _ in rows), strict=True))
    features, targets = pad(features, (0, 1), value=1), torch.tensor([target for _, target in rows])
    weights = torch.zeros(allowed.shape[1], features.shape[1], requires_grad=True)

    def loss() -> torch.Tensor:
        total = cross_entropy(
            (features @ weights.T).masked_fill(~allowed, -torch.inf), targets, reduction="sum"
        )
        return (total + _DECAY * weights[:, :-1].square().sum() / 2) / len(rows)

    minimize(loss, [weights], _STEPS)
    return ClaimGate([[round(each, 4) for each in row] for row in weights.tolist()])
