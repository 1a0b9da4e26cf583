"""Prediction in batches that need little padding."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

_Input = TypeVar("_Input")
_Output = TypeVar("_Output")


def in_batches(
    inputs: Sequence[_Input],
    key: Callable[[_Input], Any],
    answer: Callable[[list[_Input]], Sequence[_Output]],
    batch_size: int,
) -> list[_Output]:
    """The answers in the inputs' order, worked out in batches of inputs with like keys."""
    order = sorted(range(len(inputs)), key=lambda index: key(inputs[index]))
    answers: dict[int, _Output] = {}
    for start in range(0, len(order), batch_size):
        batch = order[start : start + batch_size]
        answers.update(zip(batch, answer([inputs[index] for index in batch]), strict=True))
    return [answers[index] for index in range(len(inputs))]
