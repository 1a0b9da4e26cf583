"""What the decoder may write at each of some steps."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from nspdsl.decoding import Cursor

from ..runtime.tokens import allowed_ids, as_mask
from .stacks import Pointing, Stack, pointings


class Step(NamedTuple):
    """A place at which a token is chosen: the input that owns it, and its program so far."""

    owner: int
    cursor: Cursor | None
    tokens: Sequence[int]


class Choices(NamedTuple):
    """The sorted `ids` that any step allows, ending in one for each tag, and each step's `mask` of them."""

    ids: torch.Tensor
    mask: torch.Tensor
    owners: torch.Tensor
    is_first: torch.Tensor
    pointings: list[Pointing]


def choices_at(steps: Sequence[Step], stacks: Sequence[Stack], first: int, end: int) -> Choices:
    """`first` is the id of an input's first tag, and `end` that of the end token."""
    most = max(stack.reading.places.shape[1] for stack in stacks)
    allowed = [allowed_ids(each.cursor, [end]) for each in steps]
    is_used = torch.arange(first + most) >= first
    is_used[torch.cat(allowed)] = True
    columns, ids = is_used.cumsum(0) - 1, is_used.nonzero()[:, 0]
    mask = as_mask([columns[each] for each in allowed], len(ids))
    pointing = [
        (at, steps[at].owner, [token - first for token in steps[at].tokens if token >= first])
        for at in mask[:, len(ids) - most :].any(1).nonzero()[:, 0].tolist()
    ]
    owners, is_first = torch.tensor([(each.owner, not each.tokens) for each in steps]).T
    return Choices(ids, mask, owners, is_first, pointings(stacks, pointing))
