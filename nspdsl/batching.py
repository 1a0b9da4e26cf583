"""Batches of inputs of like length, for prediction and for training."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from nspdsl.settings import PartSettings

_Input = TypeVar("_Input")
_Output = TypeVar("_Output")
# Batches are cut from pools of this many, sorted by length: little padding, and still a random order.
_BATCHES_PER_POOL = 24
_RUNS_PER_BATCH = 2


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


def plan_batches(
    lengths: Sequence[int], part: PartSettings, seed: int, groups: Sequence[Hashable] | None = None
) -> list[list[int]]:
    rng = random.Random(seed)
    size, pool_size = part.batch_size, part.batch_size * _BATCHES_PER_POOL
    batches: list[list[int]] = []
    for epoch in range(math.ceil(part.epochs)):
        order = rng.sample(range(len(lengths)), math.ceil(len(lengths) * min(part.epochs - epoch, 1)))
        if groups:
            order = _in_runs(order, groups, max(size // _RUNS_PER_BATCH, 1), rng)
            batches += [order[at : at + size] for at in range(0, len(order), size)]
            continue
        for start in range(0, len(order), pool_size):
            pool = sorted(order[start : start + pool_size], key=lengths.__getitem__)
            cut = [pool[at : at + size] for at in range(0, len(pool), size)]
            batches += rng.sample(cut, len(cut))
    return batches


def _in_runs(order: list[int], groups: Sequence[Hashable], longest: int, rng: random.Random) -> list[int]:
    members = defaultdict(list)
    for index in order:
        members[groups[index]].append(index)
    runs = []
    for each in members.values():
        count = math.ceil(len(each) / longest)
        runs += [each[start::count] for start in range(count)]
    return [index for run in rng.sample(runs, len(runs)) for index in run]
