"""Batches of inputs of like length, for prediction and for training."""

import math
import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from nspdsl.settings import PartSettings

_Input = TypeVar("_Input")
_Output = TypeVar("_Output")
# Batches are cut from pools of this many, sorted by length: little padding, and still a random order.
_BATCHES_PER_POOL = 24
# A row that shares its passage still costs about as much as this many tokens of one.
_ROW_COST = 60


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
            batches += _of_runs(_runs(order, groups, math.ceil(size / 2), rng), lengths, size, rng)
            continue
        for start in range(0, len(order), pool_size):
            pool = sorted(order[start : start + pool_size], key=lengths.__getitem__)
            cut = [pool[at : at + size] for at in range(0, len(pool), size)]
            batches += rng.sample(cut, len(cut))
    return batches


def _runs(order: list[int], groups: Sequence[Hashable], longest: int, rng: random.Random) -> list[list[int]]:
    members = defaultdict(list)
    for index in order:
        members[groups[index]].append(index)
    runs = []
    for own in members.values():
        count = math.ceil(len(own) / longest)
        runs += [own[start::count] for start in range(count)]
    return rng.sample(runs, len(runs))


def _of_runs(runs: list[list[int]], lengths: Sequence[int], size: int, rng: random.Random) -> list[list[int]]:
    """Batches of two halves that cost alike, so that neither of two processes waits for the other."""

    def cost(half: list[list[int]]) -> int:
        return sum(lengths[run[0]] + _ROW_COST * len(run) for run in half)

    batches: list[list[int]] = []
    pool: list[list[int]] = []
    for number, run in enumerate(runs, 1):
        pool.append(run)
        if sum(map(len, pool)) < size * _BATCHES_PER_POOL and number < len(runs):
            continue
        count = sum(map(len, pool)) // size
        pool.sort(key=len)
        halves = [_taken(pool, room) for _ in range(count) for room in (size - size // 2, size // 2)]
        pairs = zip(sorted(halves[::2], key=cost), sorted(halves[1::2], key=cost), strict=True)
        batches += rng.sample([[index for run in (*a, *b) for index in run] for a, b in pairs], count)
    return batches + ([[index for run in pool for index in run]] if pool else [])


def _taken(pool: list[list[int]], room: int) -> list[list[int]]:
    """Takes the longest runs that fit from a pool that is sorted by length. It cuts one only if none fits."""
    taken = []
    while room:
        run = pool.pop(max(bisect_right(pool, room, key=len) - 1, 0))
        if run[room:]:
            pool.insert(0, run[room:])
        taken.append(run[:room])
        room -= len(taken[-1])
    return taken
