"""How far the words around each figure of a text are those around a gap."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Final, NamedTuple

from nspdsl.evidence.pieces import sentences_in
from nspdsl.evidence.ranking import search_terms
from nspdsl.tagging import Tag
from nspdsl.tagging.document import Document
from nspdsl.text.gaps import GAP

_WORD: Final = re.compile(r"\d[\d,.]*\d|\w+")
_KIND: Final = re.compile(rf"(?<={GAP}) \(\w+\)")
_NEAR, _WIDE = 3.0, 15.0
_REACH: Final = 45
_OTHER_SENTENCE: Final = 0.3


class Likeness(NamedTuple):
    """Shared words, each by its rarity and by its nearness to both figures, at two ranges.

    `before` and `after` are whether the very next word on that side is the same.
    """

    near: float
    wide: float
    before: bool
    after: bool

    @property
    def overall(self) -> float:
        return 2 * self.near + self.wide + (self.before + self.after) / 2


@dataclass(frozen=True)
class _Words:
    starts: list[int]
    written: list[str]
    terms: list[tuple[str, ...]]
    sentences: list[int]
    rarity: dict[str, float]


@lru_cache(maxsize=64)
def likenesses(document: Document, question: str) -> dict[str, Likeness]:
    """By symbol. A cell's words are its headers."""
    words, asked = _words_of(document), _WORD.findall(_KIND.sub("", question).lower())
    gap = next((at for at, word in enumerate(asked) if GAP in word), len(asked))
    distances: dict[str, int] = {}
    for at, word in sorted(enumerate(asked), key=lambda each: -abs(each[0] - gap)):
        distances |= {term: abs(at - gap) for term in search_terms(word) if term in words.rarity}
    found = {}
    for tag in document.tags:
        first, stop = bisect_right(words.starts, tag.start) - 1, bisect_left(words.starts, tag.end)
        first += first < 0 or words.starts[first] + len(words.written[first]) <= tag.start
        around = _around(words, tag, first, stop, distances)
        near, wide = (
            sum(
                weight * words.rarity[term] * math.exp(-(own + distances[term] - 2) / 2 / reach)
                for term, (own, weight) in around.items()
            )
            for reach in (_NEAR, _WIDE)
        )
        before = first > 0 and gap > 0 and words.written[first - 1] == asked[gap - 1]
        found[tag.symbol] = Likeness(
            near, wide, before, words.written[stop : stop + 1] == asked[gap + 1 : gap + 2] != []
        )
    return found


def _around(
    words: _Words, tag: Tag, first: int, stop: int, asked: dict[str, int]
) -> dict[str, tuple[int, float]]:
    """The nearest occurrence of each of the gap's terms: its distance and its weight."""
    if tag.row:
        return {term: (1, 1.0) for term in search_terms(tag.cell or "") if term in asked}
    found: dict[str, tuple[int, float]] = {}
    own = words.sentences[min(first, len(words.sentences) - 1)]
    for distance in range(_REACH, 0, -1):
        for at in first - distance, stop - 1 + distance:
            for term in words.terms[at] if 0 <= at < len(words.terms) else ():
                if term in asked and (words.sentences[at] == own or found.get(term, (0, 0.0))[1] < 1):
                    found[term] = distance, 1.0 if words.sentences[at] == own else _OTHER_SENTENCE
    return found


@lru_cache(maxsize=8)
def _words_of(document: Document) -> _Words:
    found = list(_WORD.finditer(document.text))
    ends = [span.end for span in sentences_in(document, 0, len(document.text))]
    terms = [search_terms(word[0]) for word in found]
    counts = Counter(term for own in terms for term in own)
    return _Words(
        [word.start() for word in found],
        [word[0].lower() for word in found],
        terms,
        [bisect_right(ends, word.start()) for word in found],
        {term: count**-0.5 for term, count in counts.items()},
    )
