"""Runs BART's layers over many sequences laid end to end, so that nothing is padded or computed twice.

Neighbouring inputs that begin with the same passage share its encoding: a question attends to the passage,
and the passage to no question.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, groupby, pairwise
from typing import Any, NamedTuple

import torch
from torch.nn.functional import dropout, scaled_dot_product_attention

_Layer = Callable[[torch.Tensor], torch.Tensor]

# Attention costs the square of a line's length, and on a GPU short lines leave it idle.
_LINE_TOKENS = {"cpu": 128}
# The linear layers take several lines at once, as many as stay in the processor's cache.
_PAGE_TOKENS = {"cpu": 512}
_MANY_TOKENS = 4096
_SHARED = -1


class _Block(NamedTuple):
    """Some queries, the keys among which they attend, and which of those each one sees, if not all."""

    queries: slice
    keys: slice
    sees: torch.Tensor | None


@dataclass(frozen=True, slots=True)
class Memory:
    """The encoded tokens. For each input: the `rows` that are its own, its `line`, and both as a mask."""

    states: torch.Tensor
    rows: list[list[int]]
    lines: list[slice]
    visible: list[torch.Tensor]


def encode(encoder: Any, inputs: Sequence[tuple[Sequence[int], Sequence[int]]]) -> Memory:
    """Each input is the ids that it may share with others, then its own."""
    device = encoder.embed_tokens.weight.device
    groups: list[list[tuple[int, int, int, int]]] = []
    rows: list[list[int]] = []
    done = 0
    for _, run in groupby(enumerate(inputs), lambda each: tuple(each[1][0]) or each[0]):
        members = list(run)
        shared = members[0][1][0]
        tokens = [(id_, position, len(groups), _SHARED) for position, id_ in enumerate(shared)]
        for index, (_, own) in members:
            start = done + len(tokens)
            rows.append([*range(done, done + len(shared)), *range(start, start + len(own))])
            tokens += [(id_, position, len(groups), index) for position, id_ in enumerate(own, len(shared))]
        groups.append(tokens)
        done += len(tokens)
    lines = [
        torch.tensor([token for group in line for token in group], device=device)
        for line in _gathered(groups, _LINE_TOKENS.get(device.type, _MANY_TOKENS))
    ]
    pages = _gathered(lines, _PAGE_TOKENS.get(device.type, _MANY_TOKENS))
    states = torch.cat([_encode_page(encoder, page) for page in pages])
    spans = _spans(map(len, lines))
    line_of = [next(span for span in spans if own[0] < span.stop) for own in rows]
    visible = [
        torch.isin(torch.arange(span.start, span.stop), torch.tensor(own)).to(device)
        for own, span in zip(rows, line_of, strict=True)
    ]
    return Memory(states, rows, line_of, visible)


class Decoding:
    """The decoder at work on one batch. It keeps every token that it was fed, for later ones to see."""

    def __init__(self, decoder: Any, memory: Memory) -> None:
        self._decoder, self._memory = decoder, memory
        self._read = [_keys_and_values(layer.encoder_attn, memory.states) for layer in decoder.layers]
        self._written: list[tuple[torch.Tensor, ...]] = [() for _ in decoder.layers]

    def feed(self, inputs: torch.Tensor, sees: torch.Tensor, owners: Sequence[int]) -> torch.Tensor:
        """Each new token `sees` itself and the earlier ones of its program, and reads the input that owns it.

        The owners come in order.
        """
        hidden = _embedded(self._decoder, inputs, sees.sum(1) - 1)
        own, read = [_Block(slice(None), slice(None), sees)], self._reading(owners)
        for index, layer in enumerate(self._decoder.layers):
            add = partial(_with_residual, self._decoder)
            hidden = add(layer.self_attn_layer_norm, hidden, partial(self._look_back, index, own))
            attend = partial(_attend, layer.encoder_attn, read, self._read[index])
            hidden = add(layer.encoder_attn_layer_norm, hidden, attend)
            hidden = add(layer.final_layer_norm, hidden, partial(_feed_forward, layer))
        return _finished(self._decoder, hidden)

    def _look_back(self, index: int, blocks: list[_Block], hidden: torch.Tensor) -> torch.Tensor:
        attention, past = self._decoder.layers[index].self_attn, self._written[index]
        new = _keys_and_values(attention, hidden)
        self._written[index] = (
            tuple(torch.cat(pair, 2) for pair in zip(past, new, strict=True)) if past else new
        )
        return _attend(attention, blocks, self._written[index], hidden)

    def _reading(self, owners: Sequence[int]) -> list[_Block]:
        lines, visible = self._memory.lines, self._memory.visible
        runs = [list(run) for _, run in groupby(owners, lines.__getitem__)]
        return [
            _Block(span, lines[run[0]], torch.stack([visible[owner] for owner in run]))
            for span, run in zip(_spans(map(len, runs)), runs, strict=True)
        ]


def _encode_page(encoder: Any, lines: Sequence[torch.Tensor]) -> torch.Tensor:
    ids, positions, _, _ = torch.cat(list(lines)).T
    hidden = _embedded(encoder, encoder.embed_tokens(ids) * getattr(encoder, "embed_scale", 1.0), positions)
    blocks = []
    for span, line in zip(_spans(map(len, lines)), lines, strict=True):
        _, _, groups, owners = line.T
        sees = (groups[:, None] == groups) & ((owners[:, None] == owners) | (owners == _SHARED))
        blocks.append(_Block(span, span, None if sees.all() else sees))
    for layer in encoder.layers:
        attend = partial(_attend, layer.self_attn, blocks, None)
        hidden = _with_residual(encoder, layer.self_attn_layer_norm, hidden, attend)
        hidden = _with_residual(encoder, layer.final_layer_norm, hidden, partial(_feed_forward, layer))
    return _finished(encoder, hidden)


def _attend(
    attention: Any, blocks: Sequence[_Block], read: Sequence[torch.Tensor] | None, hidden: torch.Tensor
) -> torch.Tensor:
    """`read` has the keys and values, unless they are the tokens' own."""
    queries = _by_head(attention, attention.q_proj(hidden))
    keys, values = read or _keys_and_values(attention, hidden)
    rate = attention.dropout * attention.training
    own, seen, sees = zip(*blocks, strict=True)
    pieces = zip(_cut(queries, own), _cut(keys, seen), _cut(values, seen), sees, strict=True)
    parts = [scaled_dot_product_attention(*piece, dropout_p=rate) for piece in pieces]
    attended = [part[0].transpose(0, 1).flatten(1) for part in parts]
    mixed: torch.Tensor = attention.out_proj(torch.cat(attended) if len(parts) > 1 else attended[0])
    return mixed


def _cut(heads: torch.Tensor, spans: Sequence[slice]) -> list[torch.Tensor]:
    """The spans may not overlap. In the backward pass, each slice would cost a whole tensor."""
    if len(spans) == 1:
        return [heads[:, :, spans[0]]]
    ends = sorted({0, heads.shape[2], *(end for span in spans for end in (span.start, span.stop))})
    sizes = [stop - start for start, stop in pairwise(ends)]
    pieces = dict(zip(ends, torch.split(heads, sizes, 2), strict=False))
    return [pieces[span.start] for span in spans]


def _keys_and_values(attention: Any, states: torch.Tensor) -> tuple[torch.Tensor, ...]:
    return _by_head(attention, attention.k_proj(states)), _by_head(attention, attention.v_proj(states))


def _by_head(attention: Any, states: torch.Tensor) -> torch.Tensor:
    return states.view(1, len(states), attention.num_heads, -1).transpose(1, 2)


def _feed_forward(layer: Any, hidden: torch.Tensor) -> torch.Tensor:
    wide = _dropped(layer.activation_fn(layer.fc1(hidden)), layer.activation_dropout * layer.training)
    narrow: torch.Tensor = layer.fc2(wide)
    return narrow


# The members of BART's family differ in where they normalise, and in whether positions have an offset.
def _with_residual(stack: Any, norm: _Layer, hidden: torch.Tensor, sublayer: _Layer) -> torch.Tensor:
    rate = stack.dropout * stack.training
    if "layer_norm" in stack._modules:
        return hidden + _dropped(sublayer(norm(hidden)), rate)
    return norm(hidden + _dropped(sublayer(hidden), rate))


def _embedded(stack: Any, inputs: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
    hidden = inputs + stack.embed_positions.weight[positions + getattr(stack.embed_positions, "offset", 0)]
    hidden = stack.layernorm_embedding(hidden) if hasattr(stack, "layernorm_embedding") else hidden
    return _dropped(hidden, stack.dropout * stack.training)


def _finished(stack: Any, hidden: torch.Tensor) -> torch.Tensor:
    normalised: torch.Tensor = stack.layer_norm(hidden) if hasattr(stack, "layer_norm") else hidden
    return normalised


def _dropped(hidden: torch.Tensor, rate: float) -> torch.Tensor:
    return dropout(hidden, rate) if rate else hidden


def _gathered(items: Sequence[Any], limit: int) -> list[list[Any]]:
    """Neighbours together, while their lengths stay within the limit."""
    gathered: list[list[Any]] = []
    room = 0
    for item in items:
        if len(item) > room:
            gathered.append([])
            room = limit
        gathered[-1].append(item)
        room -= len(item)
    return gathered


def _spans(lengths: Iterable[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(lengths, initial=0))]
