"""Runs BART's layers over many sequences laid end to end, so that nothing is padded or computed twice.

Inputs that begin with the same passage share its encoding: a question attends to the passage, and the passage
to no question.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

# Attention costs the square of a line's length, and on a GPU short lines leave it idle.
_LINE_TOKENS = {"cpu": 640}
_LONG_LINE_TOKENS = 4096
_SHARED = -1


@dataclass(frozen=True, slots=True)
class Memory:
    """The encoded tokens, and for each input the rows of its own, in order and as a mask."""

    states: torch.Tensor
    rows: list[list[int]]
    visible: torch.Tensor


def encode(encoder: Any, inputs: Sequence[tuple[Sequence[int], Sequence[int]]]) -> Memory:
    """Each input is the ids that it may share with others, then its own."""
    device = encoder.embed_tokens.weight.device
    groups: dict[object, list[int]] = {}
    for index, (shared, _) in enumerate(inputs):
        groups.setdefault(tuple(shared) or index, []).append(index)
    lines: list[list[tuple[int, int, int, int]]] = [[]]
    rows: list[list[int]] = [[] for _ in inputs]
    done = 0
    for group, members in enumerate(groups.values()):
        shared = inputs[members[0]][0]
        tokens = [(id_, position, group, _SHARED) for position, id_ in enumerate(shared)]
        for index in members:
            own, start = inputs[index][1], done + len(tokens)
            rows[index] = [*range(done, done + len(shared)), *range(start, start + len(own))]
            tokens += [(id_, position, group, index) for position, id_ in enumerate(own, len(shared))]
        if lines[-1] and len(lines[-1]) + len(tokens) > _LINE_TOKENS.get(device.type, _LONG_LINE_TOKENS):
            lines.append([])
        lines[-1] += tokens
        done += len(tokens)
    visible = torch.zeros(len(inputs), done, dtype=torch.bool)
    for mask, each in zip(visible, rows, strict=True):
        mask[each] = True
    states = torch.cat([_encode_line(encoder, torch.tensor(line, device=device)) for line in lines])
    return Memory(states, rows, visible.to(device))


def decode(
    decoder: Any,
    inputs: torch.Tensor,
    sees: torch.Tensor,
    memory: Memory,
    owners: Sequence[int],
    cache: Any = None,
) -> torch.Tensor:
    """Each new token `sees` itself and the earlier ones of its own program, and the input that owns it."""
    hidden = _embedded(decoder, inputs, sees.sum(1) - 1)
    own, read = _as_bias(sees, hidden), _as_bias(memory.visible[list(owners)], hidden)
    for layer in decoder.layers:
        hidden = layer(hidden, own, memory.states[None], encoder_attention_mask=read, cache=cache)
    return _finished(decoder, hidden)


def _encode_line(encoder: Any, line: torch.Tensor) -> torch.Tensor:
    ids, positions, groups, owners = line.T
    hidden = _embedded(encoder, encoder.embed_tokens(ids) * getattr(encoder, "embed_scale", 1.0), positions)
    sees = (groups[:, None] == groups) & ((owners[:, None] == owners) | (owners == _SHARED))
    bias = _as_bias(sees, hidden)
    for layer in encoder.layers:
        hidden = layer(hidden, bias)
    return _finished(encoder, hidden)


# The members of BART's family differ in where they normalise, and in whether positions have an offset.
def _embedded(stack: Any, inputs: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
    hidden = inputs + stack.embed_positions.weight[positions + getattr(stack.embed_positions, "offset", 0)]
    hidden = stack.layernorm_embedding(hidden) if hasattr(stack, "layernorm_embedding") else hidden
    return torch.nn.functional.dropout(hidden, stack.dropout, stack.training)[None]


def _finished(stack: Any, hidden: torch.Tensor) -> torch.Tensor:
    normalised: torch.Tensor = stack.layer_norm(hidden) if hasattr(stack, "layer_norm") else hidden
    return normalised[0]


def _as_bias(mask: torch.Tensor, like: torch.Tensor) -> torch.Tensor:
    return like.new_zeros(1, 1, *mask.shape).masked_fill_(~mask, -torch.inf)
