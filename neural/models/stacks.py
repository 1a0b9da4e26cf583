"""All that the pointer is told before any weight is applied, for inputs of like size at a time.

It takes no device, so other processes can work it out while a GPU trains.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch

from nspdsl.evidence.tokens import Place
from nspdsl.tagging import Prepared

from ..runtime.stacking import stacked
from .features import PointerFeatures, pointer_features
from .similarity import Phrases
from .table_features import TableFeatures, table_tensors

# Padding is work for a processor, and a GPU would rather start fewer products.
_STACKED = {"cpu": 8}
_MANY = 64


class Reading(NamedTuple):
    """Of one input, or of a stack. `places` has each tag's first token, the one after its last, and its text.

    `passage` and `question` have the token at which each word begins.
    """

    places: torch.Tensor
    passage: torch.Tensor
    question: torch.Tensor
    is_word: torch.Tensor
    features: PointerFeatures | None
    table: TableFeatures | None
    phrases: Phrases | None


class Stack(NamedTuple):
    """`owners` are the inputs' places in their batch."""

    owners: list[int]
    reading: Reading


class History(NamedTuple):
    """By input and step: the `last` two tags of its program so far, or -1, and which tags it has `used`."""

    last: torch.Tensor
    used: torch.Tensor


class Pointing(NamedTuple):
    """The `steps` at which the inputs of a `stack` may point, and their `slots` in the flattened history."""

    stack: int
    steps: torch.Tensor
    slots: torch.Tensor
    history: History


def reading_of(
    prepared: Prepared,
    places: Sequence[Place],
    words: tuple[Sequence[int], Sequence[int]],
    version: int | None,
    embed: Callable[[Sequence[int]], torch.Tensor],
    phrases: Phrases | None,
) -> Reading:
    """`words` are where those of the passage and the question begin. `embed` gives their embeddings."""
    features = table = None
    if version:
        features, likeness = pointer_features(prepared, version)
        table = table_tensors(prepared, likeness, embed(words[0]), embed(words[1])) if version > 1 else None
    spans = torch.tensor([(each.start, each.end, each.text) for each in places], dtype=torch.long).view(-1, 3)
    passage, question = (torch.tensor(each, dtype=torch.long) for each in words)
    return Reading(spans, passage, question, torch.ones(len(question)), features, table, phrases)


def stacks_of(readings: Sequence[Reading], device: torch.device) -> list[Stack]:
    sizes = [len(each.places) * (len(each.question) + 1) for each in readings]
    order, most = sorted(range(len(readings)), key=sizes.__getitem__), _STACKED.get(device.type, _MANY)
    groups = (order[start : start + most] for start in range(0, len(order), most))
    return [Stack(owners, stacked([readings[owner] for owner in owners])) for owners in groups]


def pointings(stacks: Sequence[Stack], steps: Sequence[tuple[int, int, Sequence[int]]]) -> list[Pointing]:
    """Each step is its own number, its owner, and the tags that its program has used so far."""
    by_owner = defaultdict(list)
    for step, owner, tags in steps:
        by_owner[owner].append((step, tags))
    found = []
    for number, (owners, reading) in enumerate(stacks):
        if not (most := max(len(by_owner[owner]) for owner in owners)) or not reading.places.numel():
            continue
        own = [
            (row * most + at, step, tags)
            for row, owner in enumerate(owners)
            for at, (step, tags) in enumerate(by_owner[owner])
        ]
        slots, rows = torch.tensor([each[:2] for each in own]).T
        last = torch.full((len(owners) * most, 2), -1)
        last[slots] = torch.tensor([[*tags[:-3:-1], -1, -1][:2] for _, _, tags in own])
        used = torch.zeros(len(last), reading.places.shape[1], dtype=torch.bool)
        pairs = torch.tensor([(slot, tag) for slot, _, tags in own for tag in tags], dtype=torch.long)
        used[tuple(pairs.view(-1, 2).T)] = True
        history = History(*(torch.unflatten(each, 0, (len(owners), most)) for each in (last, used)))
        found.append(Pointing(number, rows, slots, history))
    return found


def rows_at(table: torch.Tensor, places: torch.Tensor) -> torch.Tensor:
    """Of each input's own table, the rows at its places. The place -1 gives zeros."""
    inputs = torch.arange(len(table), device=table.device).view(-1, *[1] * (places.dim() - 1))
    return table[inputs, places] * (places >= 0).view(*places.shape, *[1] * (table.dim() - 2))
