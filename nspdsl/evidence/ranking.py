"""Okapi BM25 (Robertson et al., 1995), over the words and periods of texts."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from nspdsl.tagging.periods import find_periods
from nspdsl.text.calendar import spelled_out
from nspdsl.text.words import content_words

_SATURATION = 1.2
_LENGTH_WEIGHT = 0.5
_STEM = 6
_ASKING = frozenset(content_words("what which who when how many much between"))


class Bm25:
    def __init__(self, texts: Iterable[Sequence[str]]) -> None:
        """Each text is its `search_terms`."""
        self._postings: dict[str, list[tuple[int, int]]] = defaultdict(list)
        lengths = []
        for index, terms in enumerate(texts):
            lengths.append(len(terms))
            for term, count in Counter(terms).items():
                self._postings[term].append((index, count))
        mean = max(sum(lengths), 1) / max(len(lengths), 1)
        self._norms = [
            _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * length / mean) for length in lengths
        ]

    def holds(self, term: str) -> bool:
        return term in self._postings

    def scores(self, terms: Iterable[str]) -> dict[int, float]:
        """By index, for the texts that hold any of the terms."""
        scores: dict[int, float] = defaultdict(float)
        for term in dict.fromkeys(terms):
            holders = self._postings.get(term, ())
            rarity = math.log(1 + (len(self._norms) - len(holders) + 0.5) / (len(holders) + 0.5))
            for index, count in holders:
                scores[index] += rarity * count * (_SATURATION + 1) / (count + self._norms[index])
        return dict(scores)


@lru_cache(maxsize=1024)
def search_terms(text: str) -> tuple[str, ...]:
    """The stems of its words. "FY23" also gives "2023", and "the third quarter" gives "q3"."""
    words = (spelled_out(word) for word in content_words(text) if word not in _ASKING)
    terms = [word[:_STEM] if word.isalpha() else word for word in words]
    periods = (
        str(field).lower()
        for _, _, period in find_periods(text)
        for field in (period.year, period.part)
        if field
    )
    return (*terms, *(field for field in dict.fromkeys(periods) if field not in terms))
