"""The layers with which a decoder points at tags, and the input tokens that each tag covers."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import torch
from torch.nn.functional import layer_norm

from nspdsl.tagging import Prepared

from .matching import Clues, Matcher, clues_of

_WIDTH = 128
_MOST_TEXTS = 2
# Brings a new layer's output down to the length of a word's embedding, which the position is added to.
_FEED_SCALE = 0.1


@dataclass(frozen=True, slots=True)
class Place:
    """The tokens `start:end` of the input, and which of its texts they are in."""

    start: int
    end: int
    text: int


class Token(NamedTuple):
    id: int
    start: int
    end: int


@lru_cache(maxsize=64)
def tokens_of(tokenizer: Any, source: str) -> tuple[Token, ...]:
    """The text's tokens, less those of blanks alone. A `</s>` in it is just text."""
    encoded = tokenizer(
        re.sub(r"[\s\ud800-\udfff]", " ", source),
        add_special_tokens=False,
        split_special_tokens=True,
        return_offsets_mapping=True,
        verbose=False,
    )
    pairs = zip(encoded.input_ids, encoded.offset_mapping, strict=True)
    return tuple(Token(id_, start, end) for id_, (start, end) in pairs if source[start:end].strip())


def covering(tokens: Sequence[Token], start: int, end: int) -> range:
    """The indexes of the tokens that overlap the characters."""
    return range(
        bisect_right(tokens, start, key=lambda token: token.end),
        bisect_left(tokens, end, key=lambda token: token.start),
    )


def tokens_and_places(tokenizer: Any, prepared: Prepared) -> tuple[list[int], list[Place]]:
    """The texts' tokens, with one line break between the texts and no other, and each tag's place in them."""
    ids: list[int] = []
    places = []
    for text, (source, prefix) in enumerate(zip(prepared.sources, prepared.prefixes, strict=True)):
        if text:
            ids += tokenizer("\n", add_special_tokens=False).input_ids
        tokens = tokens_of(tokenizer, source)
        for tag in (tag for tag in prepared.tags if tag.symbol[0] == prefix):
            covered = covering(tokens, tag.start, tag.end)
            places.append(Place(len(ids) + covered.start, len(ids) + covered.stop, text))
        ids += [token.id for token in tokens]
    return ids, places


@dataclass(frozen=True, slots=True)
class Targets:
    """One input's tags, as keys to point at and as the decoder's next inputs, and its question's words."""

    keys: torch.Tensor
    inputs: torch.Tensor
    words: torch.Tensor | None = None
    clues: Clues | None = None


class Pointer(torch.nn.Module):
    """A tag is the mean of its tokens' encodings. From it come its score, and the decoder's next input."""

    def __init__(self, width: int, matches: bool = False) -> None:
        super().__init__()
        self.texts = torch.nn.Embedding(_MOST_TEXTS, width)
        self.key = torch.nn.Linear(width, _WIDTH)
        self.query = torch.nn.Linear(width, _WIDTH)
        self.feed = torch.nn.Sequential(torch.nn.Linear(width, _WIDTH), torch.nn.Linear(_WIDTH, width))
        torch.nn.init.normal_(self.texts.weight, std=0.3)
        self.matcher = Matcher(width) if matches else None

    def targets(
        self,
        states: torch.Tensor,
        rows: list[int],
        prepared: Prepared,
        places: Sequence[Place],
        words: Sequence[int],
    ) -> Targets:
        """`rows` are this input's among the `states`. `words` are where the question's words begin."""
        shares = torch.zeros(len(places), len(rows))
        for share, place in zip(shares, places, strict=True):
            share[place.start : place.end] = 1 / max(place.end - place.start, 1)
        texts = torch.tensor([place.text for place in places], dtype=torch.long, device=states.device)
        tags = _normal(shares.to(states) @ states[rows]) + self.texts(texts)
        if self.matcher is None:
            return Targets(self.key(tags), _FEED_SCALE * self.feed(tags))
        clues = clues_of(prepared, states.device)
        tags = tags + self.matcher.traits(clues.traits)
        asked = self.matcher.word(_normal(states[[rows[word] for word in words]]))
        return Targets(self.key(tags), _FEED_SCALE * self.feed(tags), asked, clues)

    def scores(
        self, hidden: torch.Tensor, targets: Targets, histories: Sequence[Sequence[int]]
    ) -> torch.Tensor:
        """For each of one input's steps, the logit of each of its tags."""
        hidden = _normal(hidden)
        scores: torch.Tensor = self.query(hidden) @ targets.keys.T / _WIDTH**0.5
        if self.matcher is None or targets.words is None or targets.clues is None:
            return scores
        return scores + self.matcher.scores(hidden, targets.words, targets.clues, histories)


def _normal(states: torch.Tensor) -> torch.Tensor:
    return layer_norm(states, states.shape[-1:])
