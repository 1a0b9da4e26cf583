"""Fits a verifier's gates, on claims that its decoder never saw."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

import torch
from torch.nn.functional import cross_entropy

from nspdsl.claims.decision import words_inputs
from nspdsl.claims.figures import status_inputs
from nspdsl.claims.gates import ClaimGate, ClaimGates
from nspdsl.claims.labels import Label, Status
from nspdsl.evaluation.nli import Evaluation, known_statuses

# From fewer rows, a gate is worse than the one that it would replace, or than none.
FEWEST_ROWS: Final = 300
_HIDDEN: Final = 8
_DECAY: Final = 1.0
_HIDDEN_DECAY: Final = 3.0
_STEPS: Final = 400

_Row = tuple[tuple[list[float], list[bool]], int]


def fit_gates(evaluation: Evaluation) -> ClaimGates:
    """Sets them on the verifier too. Only in a row of one claim is the label that claim's own."""
    verifier = evaluation.verifier
    claims = [(example, *own[0]) for example, own in evaluation.readings_by_row() if len(own) == 1]
    figures = [
        # Some go without the classifier's answer, as they do under `--expert program`.
        (
            status_inputs(reading, figure, words.probabilities if number % 4 else None),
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
        if not is_about_figures and all(each.status is not Status.REFUTED for each in findings):
            worded.append((words_inputs(reading, findings, words), list(Label).index(example.label)))
    verifier.gates = replace(verifier.gates, words=_fitted(worded) or verifier.gates.words)
    return verifier.gates


def _fitted(rows: Sequence[_Row]) -> ClaimGate | None:
    # Where no program gives the right answer, the gate can only leave the matter open.
    rows = [(inputs, target if inputs[1][target] else 1) for inputs, target in rows]
    if len(rows) < FEWEST_ROWS:
        return None
    features, allowed = (torch.tensor(each) for each in zip(*(inputs for inputs, _ in rows), strict=True))
    targets, ones = torch.tensor([target for _, target in rows]), torch.ones(len(rows), 1)
    generator = torch.Generator().manual_seed(0)
    hidden = (0.1 * torch.randn(_HIDDEN, features.shape[1] + 1, generator=generator)).requires_grad_()
    output = (0.1 * torch.randn(3, features.shape[1] + _HIDDEN + 1, generator=generator)).requires_grad_()
    solver = torch.optim.LBFGS([hidden, output], max_iter=_STEPS, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        solver.zero_grad()
        inputs = torch.cat([features, (torch.cat([features, ones], 1) @ hidden.T).tanh(), ones], 1)
        logits = (inputs @ output.T).masked_fill(~allowed, -torch.inf)
        penalty = _DECAY * output[:, :-1].square().sum() + _HIDDEN_DECAY * hidden.square().sum()
        total = (cross_entropy(logits, targets, reduction="sum") + penalty / 2) / len(rows)
        torch.autograd.backward(total)
        return total

    solver.step(loss)  # type: ignore[no-untyped-call]
    return ClaimGate(
        *([[round(each, 4) for each in row] for row in layer.tolist()] for layer in (hidden, output))
    )
