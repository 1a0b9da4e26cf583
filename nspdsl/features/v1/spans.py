"""The span heads' features: each word's nearness to the question's words and to the figures in its focus.

An encoder soon learns that a word names a kicker. That his kick was the longest takes far more data.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from nspdsl.features.v1.focus import QuestionFocus
from nspdsl.features.v1.terms import Term, TermIndex
from nspdsl.features.v1.words import Word, word_at, words_of
from nspdsl.tagging import Prepared

_NEARNESSES = 7
WORD_FEATURES = 2 * _NEARNESSES + 11
_REACH = 8
_MANY = 4


@dataclass(frozen=True, slots=True)
class SpanFeatures:
    """`WORD_FEATURES` values from -1 to 1 for each word of both texts, and how many figures are in focus."""

    passage: list[list[float]]
    question: list[list[float]]
    count: int


def span_features(prepared: Prepared) -> SpanFeatures:
    context = TermIndex(prepared)
    focus, (words, asked) = QuestionFocus(context), map(words_of, prepared.sources)
    fitting, picked = (_nearnesses(words, terms) for terms in (focus.fitting, focus.picked))
    stems, mentions = {word.stem for word in asked if word.stem}, Counter(word.stem for word in words)
    is_name = [bool(word.stem) and context.passage[word.start : word.start + 1].isupper() for word in words]
    tallies = _tallies(words, is_name, focus.fitting)
    most, overlaps = max(tallies.values(), default=0), _overlaps(words, stems, mentions)
    rows = []
    for index, word in enumerate(words):
        tally, place = tallies[word.stem] * is_name[index], 2 * index / len(words) - 1
        quarters = context.asked_quarters and context.asked_quarters & context.quarters_at(word.start)
        own = [
            word.stem in stems,
            word.stem in stems and " or " in context.question,
            overlaps[word.sentence],
            overlaps[word.sentence] == 1,
            bool(quarters),
            place * focus.time,
            is_name[index] * min(math.log(mentions[word.stem], _MANY), 1),
            min(tally / _MANY, 1),
            min(tally / _MANY, 1) * focus.way,
            tally == most > 1,
            tally == 1,
        ]
        rows.append([*fitting[index], *picked[index], *map(float, own)])
    return SpanFeatures(rows, _by_mentions(asked, words, rows), len(focus.picked))


def _nearnesses(words: tuple[Word, ...], terms: Sequence[Term]) -> list[list[float]]:
    """How each word stands to the nearest of the terms on either side of it in its sentence."""
    places: dict[int, list[int]] = defaultdict(list)
    for term in terms:
        place = word_at(words, term.start)
        places[words[place].sentence].append(place)
    rows = []
    for index, word in enumerate(words):
        near = places[word.sentence]
        clause = [place for place in near if words[place].clause == word.clause]
        sides = (
            min((gap for place in within if (gap := side * (place - index)) > 0), default=math.inf)
            for within in (near, clause)
            for side in (1, -1)
        )
        flags = index in near, bool(near), bool(clause)
        rows.append([*(_REACH / (_REACH + gap - 1) for gap in sides), *map(float, flags)])
    return rows


def _tallies(words: tuple[Word, ...], is_name: Sequence[bool], terms: Sequence[Term]) -> Counter[str]:
    """For each name, how many of the terms it stands near."""
    tallies: Counter[str] = Counter()
    for place in (word_at(words, term.start) for term in terms):
        near = range(max(place - _REACH - 2, 0), min(place + _REACH, len(words)))
        tallies.update(
            {words[at].stem for at in near if is_name[at] and words[at].sentence == words[place].sentence}
        )
    return tallies


def _overlaps(words: tuple[Word, ...], stems: set[str], mentions: Counter[str]) -> dict[int, float]:
    """Each sentence's share of the question's words, the rare ones counting most, against the best."""
    shared: dict[int, float] = defaultdict(float)
    for sentence, stem in sorted({(word.sentence, word.stem) for word in words if word.stem in stems}):
        shared[sentence] += mentions[stem] ** -0.5
    best = max(shared.values(), default=1.0)
    return defaultdict(float, {sentence: each / best for sentence, each in shared.items()})


def _by_mentions(asked: Sequence[Word], words: Sequence[Word], rows: list[list[float]]) -> list[list[float]]:
    """A word of the question takes the mean features of its mentions in the passage."""
    mentions = defaultdict(list)
    for word, row in zip(words, rows, strict=True):
        if word.stem:
            mentions[word.stem].append(row)
    return [
        [fmean(each) for each in zip(*mentions[word.stem] or [[0.0] * WORD_FEATURES], strict=True)]
        for word in asked
    ]
