"""Runs BART's layers over many sequences laid end to end, so that nothing is padded or computed twice.

Neighbouring inputs that begin with the same passage share its encoding: a question attends to the passage,
and the passage to no question.
"""

from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import torch
from torch.nn.functional import dropout, pad, scaled_dot_product_attention

_Layer = Callable[[torch.Tensor], torch.Tensor]
_Pair = tuple[torch.Tensor, torch.Tensor]

# Attention costs the square of a line's length, and on a GPU short lines leave it idle.
_LINE_TOKENS = {"cpu": 128}
# The linear layers take several lines at once, as many as stay in the processor's cache.
_PAGE_TOKENS = {"cpu": 512}
_LONG_LINE, _LONG_PAGE = 2048, 65_536
_SHARED = -1


class _Block(NamedTuple):
    """How many queries in a row attend among the same keys, and which of those each one sees, if not all.

    Before its own keys come those of the block that it `follows`, if any, which is counted back from it.
    """

    size: int
    sees: torch.Tensor | None
    follows: int = 0


@dataclass(frozen=True, slots=True)
class Memory:
    """The encoded tokens, whole and by page, with the sizes of each page's lines.

    For each input: the `rows` of its tokens, padded, and the number of its line. For each line: its first
    input, and what is `visible` there to each of its inputs.
    """

    states: torch.Tensor
    pages: list[tuple[torch.Tensor, list[int]]]
    rows: torch.Tensor
    lines: list[int]
    visible: list[tuple[int, torch.Tensor]]


def encode(encoder: Any, inputs: Sequence[tuple[Sequence[int], Sequence[int]]]) -> Memory:
    """Each input is the ids that it may share with others, then its own."""
    device = encoder.embed_tokens.weight.device
    groups: list[list[tuple[int, int, int, int]]] = []
    places: list[tuple[int, int, int, int, int]] = []
    done = 0
    for _, run in groupby(enumerate(inputs), lambda each: tuple(each[1][0]) or each[0]):
        members = list(run)
        shared = members[0][1][0]
        tokens = [(id_, position, len(groups), _SHARED) for position, id_ in enumerate(shared)]
        for index, (_, own) in members:
            places.append((done, done + len(tokens), len(shared), len(shared) + len(own), len(groups)))
            tokens += [(id_, position, len(groups), index) for position, id_ in enumerate(own, len(shared))]
        groups.append(tokens)
        done += len(tokens)
    lines = [
        torch.tensor([token for group in line for token in group], device=device)
        for line in _gathered(groups, _LINE_TOKENS.get(device.type, _LONG_LINE))
    ]
    pages = [
        (_encode_page(encoder, page), [len(line) for line in page])
        for page in _gathered(lines, _PAGE_TOKENS.get(device.type, _LONG_PAGE))
    ]
    ends = list(accumulate(map(len, lines), initial=0))
    line_of = [bisect(ends, place[0]) - 1 for place in places]
    first, start, split, size, group = torch.tensor(places, device=device).T[..., None]
    at = torch.arange(max(place[3] for place in places), device=device)
    rows = torch.where(at < split, first + at, start + at - split) * (at < size)
    owner, visible = torch.arange(len(inputs), device=device)[:, None], []
    for number, line in enumerate(lines):
        readers = slice(bisect(line_of, number - 1), bisect(line_of, number))
        visible.append((readers.start, _sees(line, group[readers], owner[readers])))
    return Memory(torch.cat([states for states, _ in pages]), pages, rows, line_of, visible)


class Decoding:
    """The decoder at work on one batch. It keeps every token that it was fed, for later ones to see."""

    def __init__(self, decoder: Any, memory: Memory) -> None:
        self._decoder, self._memory = decoder, memory
        self._read: list[list[_Pair]] = [[] for _ in decoder.layers]
        for states, sizes in memory.pages:
            for layer, by_line in zip(decoder.layers, self._read, strict=True):
                by_line += _keys_and_values(layer.encoder_attn, states, sizes)
        self._written: dict[int, _Pair] = {}

    def feed(self, inputs: torch.Tensor, sees: torch.Tensor, owners: Sequence[int]) -> torch.Tensor:
        """Each new token `sees` itself and the earlier ones of its program, and reads the input that owns it.

        The owners come in order.
        """
        hidden = _embedded(self._decoder, inputs, sees.sum(1) - 1)
        reading = self._reading(owners)
        for index, layer in enumerate(self._decoder.layers):
            add = partial(_with_residual, self._decoder)
            hidden = add(layer.self_attn_layer_norm, hidden, partial(self._look_back, index, sees))
            read = [self._read[index][line] for line in reading]
            attend = partial(_attend, layer.encoder_attn, list(reading.values()), read)
            hidden = add(layer.encoder_attn_layer_norm, hidden, attend)
            hidden = add(layer.final_layer_norm, hidden, partial(_feed_forward, layer))
        return _finished(self._decoder, hidden)

    def _look_back(self, index: int, sees: torch.Tensor, hidden: torch.Tensor) -> torch.Tensor:
        attention = self._decoder.layers[index].self_attn
        [(keys, values)] = _keys_and_values(attention, hidden, [len(hidden)])
        if past := self._written.get(index):
            keys, values = torch.cat([past[0], keys], 2), torch.cat([past[1], values], 2)
        self._written[index] = keys, values
        return _attend(attention, [_Block(len(hidden), sees)], [(keys, values)], hidden)

    def _reading(self, owners: Sequence[int]) -> dict[int, _Block]:
        """By the line that they read."""
        blocks = {}
        for line, run in groupby(owners, self._memory.lines.__getitem__):
            first, visible = self._memory.visible[line]
            blocks[line] = _block(visible[[owner - first for owner in run]])
        return blocks


def word_logits(model: Any, hidden: torch.Tensor, words: torch.Tensor) -> torch.Tensor:
    """Only these rows of the output layer."""
    head = model.get_output_embeddings().weight
    logits: torch.Tensor = hidden @ head.index_select(0, words).T + model.final_logits_bias[0, words]
    return logits


def _encode_page(encoder: Any, lines: Sequence[torch.Tensor]) -> torch.Tensor:
    ids, positions, _, _ = torch.cat(list(lines)).T
    hidden = _embedded(encoder, encoder.embed_tokens(ids) * getattr(encoder, "embed_scale", 1.0), positions)
    blocks = [block for line in lines for block in _blocks_of(line)]
    for layer in encoder.layers:
        attend = partial(_attend, layer.self_attn, blocks, None)
        hidden = _with_residual(encoder, layer.self_attn_layer_norm, hidden, attend)
        hidden = _with_residual(encoder, layer.final_layer_norm, hidden, partial(_feed_forward, layer))
    return _finished(encoder, hidden)


def _blocks_of(line: torch.Tensor) -> list[_Block]:
    """Many questions on a passage attend a few at a time, since none of them sees another."""
    _, _, groups, owners = line.T
    shared, limit = int((owners == _SHARED).sum()), _LINE_TOKENS.get(line.device.type, _LONG_LINE)
    if not shared or len(line) - shared <= limit:
        return [_block(_sees(line, groups[:, None], owners[:, None]))]
    blocks = [_Block(shared, None)]
    for some in _gathered([list(own) for _, own in groupby(owners[shared:].tolist())], limit):
        own = torch.tensor([owner for question in some for owner in question], device=line.device)
        blocks.append(_Block(len(own), pad(own[:, None] == own, (shared, 0), value=True), len(blocks)))
    return blocks


def _sees(line: torch.Tensor, group: torch.Tensor, owner: torch.Tensor) -> torch.Tensor:
    """The line's tokens that each owner sees: its own, and those that its group shares."""
    groups, owners = line[:, 2], line[:, 3]
    return (group == groups) & ((owner == owners) | (owners == _SHARED))


def _block(sees: torch.Tensor) -> _Block:
    # To look into a mask on a GPU is to wait for it.
    return _Block(len(sees), None if sees.is_cpu and sees.all() else sees)


def _attend(
    attention: Any, blocks: Sequence[_Block], read: Sequence[_Pair] | None, hidden: torch.Tensor
) -> torch.Tensor:
    """`read` has each block's keys and values, unless they are its own tokens'."""
    sizes = [block.size for block in blocks]
    queries = _by_head(attention, attention.q_proj(hidden), sizes)
    pairs = read or _keys_and_values(attention, hidden, sizes)
    pairs = [
        _joined(pairs[at - block.follows], pairs[at]) if block.follows else pairs[at]
        for at, block in enumerate(blocks)
    ]
    rate = attention.dropout * attention.training
    parts = [
        scaled_dot_product_attention(own, *pair, block.sees, rate)
        for own, pair, block in zip(queries, pairs, blocks, strict=True)
    ]
    attended = [part[0].transpose(0, 1).flatten(1) for part in parts]
    mixed: torch.Tensor = attention.out_proj(torch.cat(attended) if len(parts) > 1 else attended[0])
    return mixed


def _joined(first: _Pair, second: _Pair) -> _Pair:
    return torch.cat([first[0], second[0]], 2), torch.cat([first[1], second[1]], 2)


def _keys_and_values(attention: Any, states: torch.Tensor, sizes: list[int]) -> list[_Pair]:
    keys, values = (_by_head(attention, each(states), sizes) for each in (attention.k_proj, attention.v_proj))
    return list(zip(keys, values, strict=True))


def _by_head(attention: Any, states: torch.Tensor, sizes: list[int]) -> Sequence[torch.Tensor]:
    heads = states.view(1, len(states), attention.num_heads, -1).transpose(1, 2)
    # Not slices: in the backward pass, each of those would cost a whole tensor.
    return torch.split(heads, sizes, 2) if len(sizes) > 1 else [heads]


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
