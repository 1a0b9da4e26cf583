"""The layers with which a decoder points at tags, and the input tokens that each tag covers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn.functional import layer_norm

from nspdsl.tagging import Prepared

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


def tokens_and_places(tokenizer: Any, prepared: Prepared) -> tuple[list[int], list[Place]]:
    """The texts' tokens, with one line break between the texts and no other, and each tag's place in them."""
    ids: list[int] = []
    places = []
    for text, (source, prefix) in enumerate(zip(prepared.sources, prepared.prefixes, strict=True)):
        if text:
            ids += tokenizer("\n", add_special_tokens=False).input_ids
        encoded = tokenizer(
            re.sub(r"\s", " ", source),
            add_special_tokens=False,
            split_special_tokens=True,
            return_offsets_mapping=True,
            verbose=False,
        )
        pairs = zip(encoded.input_ids, encoded.offset_mapping, strict=True)
        kept = [(id_, start, end) for id_, (start, end) in pairs if source[start:end].strip()]
        for tag in (tag for tag in prepared.tags if tag.symbol[0] == prefix):
            before = sum(end <= tag.start for _, _, end in kept)
            begun = sum(start < tag.end for _, start, _ in kept)
            places.append(Place(len(ids) + before, len(ids) + begun, text))
        ids += [id_ for id_, _, _ in kept]
    return ids, places


class Pointer(torch.nn.Module):
    """A tag is the mean of its tokens' encodings. From it come its score, and the decoder's next input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.texts = torch.nn.Embedding(_MOST_TEXTS, width)
        self.key = torch.nn.Linear(width, _WIDTH)
        self.query = torch.nn.Linear(width, _WIDTH)
        self.feed = torch.nn.Sequential(torch.nn.Linear(width, _WIDTH), torch.nn.Linear(_WIDTH, width))
        torch.nn.init.normal_(self.texts.weight, std=0.3)

    def tags(self, encoded: torch.Tensor, places: Sequence[Sequence[Place]]) -> torch.Tensor:
        """One vector for each tag of each input, padded to the most tags and to one at least."""
        most = max(1, *map(len, places))
        shares = torch.zeros(len(places), most, encoded.shape[1])
        texts = torch.zeros(len(places), most, dtype=torch.long)
        for row, each in enumerate(places):
            for column, place in enumerate(each):
                shares[row, column, place.start : place.end] = 1 / max(place.end - place.start, 1)
                texts[row, column] = place.text
        tags: torch.Tensor = _normal(shares.to(encoded) @ encoded) + self.texts(texts.to(encoded.device))
        return tags

    def scores(self, hidden: torch.Tensor, tags: torch.Tensor) -> torch.Tensor:
        """For each input's steps, the logit of each of its tags."""
        scores: torch.Tensor = self.query(_normal(hidden)) @ self.key(tags).transpose(1, 2) / _WIDTH**0.5
        return scores

    def inputs(self, tags: torch.Tensor, chosen: torch.Tensor) -> torch.Tensor:
        """What the decoder reads after pointing at the chosen tags."""
        inputs: torch.Tensor = self.feed(tags).take_along_dim(chosen[..., None], dim=1)
        return _FEED_SCALE * inputs


def _normal(states: torch.Tensor) -> torch.Tensor:
    return layer_norm(states, states.shape[-1:])
