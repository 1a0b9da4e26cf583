"""A text's words, with the sentence and the clause that each stands in."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from nspdsl.features.v1.terms import stems
from nspdsl.text.words import sentences

_WORD = re.compile(r"\d[\d,.]*\d|\w+|[,;:]")
_CLAUSE_BREAKS = frozenset({",", ";", ":", "and", "while", "but", "whereas", "followed"})


class Word(NamedTuple):
    """`stem` is empty for a word that carries no meaning of its own."""

    start: int
    stem: str
    sentence: int
    clause: int


@lru_cache(maxsize=64)
def words_of(text: str) -> tuple[Word, ...]:
    """At least one, so that every position in the text has a word."""
    ends = [span.end for span in sentences(text)]
    words, breaks = [], 0
    for found in _WORD.finditer(text):
        breaks += found[0] in _CLAUSE_BREAKS
        sentence = bisect_right(ends, found.start())
        words.append(Word(found.start(), "".join(stems(found[0])), sentence, sentence + breaks))
    return tuple(words) or (Word(0, "", 0, 0),)


def written_words(text: str) -> list[str]:
    """The words that have a stem, as the text spells them."""
    return [found[0] for word in words_of(text) if word.stem and (found := _WORD.match(text, word.start))]


def word_at(words: tuple[Word, ...], position: int) -> int:
    """The index of the last word that starts at or before the position."""
    return max(bisect_right(words, position, key=lambda word: word.start) - 1, 0)
