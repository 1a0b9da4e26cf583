"""A text's tokens with their offsets, and the tokens that each tag covers."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from nspdsl.tagging import Prepared

# Half a surrogate pair, as JSON holds for a cut emoji, makes a tokenizer raise.
_SURROGATE = re.compile("[\ud800-\udfff]")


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
        re.sub(r"\s", " ", without_surrogates(source)),
        add_special_tokens=False,
        split_special_tokens=True,
        return_offsets_mapping=True,
        verbose=False,
    )
    pairs = zip(encoded.input_ids, encoded.offset_mapping, strict=True)
    return tuple(Token(id_, start, end) for id_, (start, end) in pairs if source[start:end].strip())


def without_surrogates(text: str) -> str:
    return _SURROGATE.sub(" ", text)


def on_one_line(text: str) -> str:
    """The text with single blanks, fit for any tokenizer."""
    return " ".join(without_surrogates(text).split())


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
