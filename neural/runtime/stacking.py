"""Records of tensors, padded into one record and moved to a device."""

from collections.abc import Sequence
from typing import Any, TypeVar, cast

import torch

_Record = TypeVar("_Record")


def stacked(records: Sequence[_Record]) -> _Record:
    """Each tensor gains a first dimension, and is padded with zeros in the others."""
    items: Sequence[Any] = records
    if (first := items[0]) is None:
        return records[0]
    if isinstance(first, tuple):
        return cast(_Record, type(first)(*map(stacked, zip(*items, strict=True))))
    stack = first.new_zeros(len(items), *map(max, zip(*(each.shape for each in items), strict=True)))
    for row, each in zip(stack, items, strict=True):
        row[tuple(map(slice, each.shape))] = each
    return cast(_Record, stack)


def moved(record: _Record, device: torch.device) -> _Record:
    """With the tensors in its named tuples and its lists on the device."""
    item: Any = record
    if isinstance(item, torch.Tensor):
        return cast(_Record, item.to(device))
    if isinstance(item, list | tuple):
        parts = [moved(each, device) for each in item]
        return cast(_Record, parts if isinstance(item, list) else type(item)(*parts))
    return record
