"""The terms that a program may use, each with how near it stands to each word of the question."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from nspdsl.features.v1.football import MISSED, PLAYS, SYNONYMS, periods, without_periods
from nspdsl.language import Node, Symbol
from nspdsl.language.rewriting import call
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.years import is_bare_year
from nspdsl.text.words import content_words, sentences
from nspdsl.values import Date

YEAR, ORDINAL, SCORE = "calendar year", "ordinal", "score"

_WORD = re.compile(r"(?<![&#\w])(?:\d[\d,.]*\d|\w+)|(?<!&#\d{3})[,;()]")
_ASKING = frozenset(
    content_words(
        "how many much what which who more fewer less than compared total difference between percent "
        "yard year month day point not n weren wasn game longest shortest longer shorter combined all after "
        "percentage before score scored made make"
    )
)
_CLAUSE_BREAKS = frozenset({",", ";", "(", ")", "and", "while", "but", "followed", "before", "then"})
_SHARED_YARDS = re.compile(r"-?(?:, \d+-?){0,5},? and (?:an? )?\d+[ -]yard|&#160;yard")
_PERIOD = " period"
_HALF_DISTANCE = 6
_BREAK_DISTANCE = 3
_OTHER_SENTENCE = 0.08
_KIND_WORDS = 6
_MISS_REACH = 22
_STEM = 6


@dataclass(frozen=True, slots=True, eq=False)
class Term:
    """Terms are alike if they have one `unit`. `kinds` are the words just after it, as in "a 4-yard run"."""

    node: Node
    value: float
    unit: str | None
    start: int
    nearness: dict[str, float]
    kinds: frozenset[str] = frozenset()
    in_question: bool = False

    @property
    def relevance(self) -> float:
        return sum(self.nearness.values())


def stems(text: str) -> list[str]:
    return [SYNONYMS.get(word, word[:_STEM] if word.isalpha() else word) for word in content_words(text)]


class TermIndex:
    """A passage's terms, each with its nearness to the words of one question."""

    def __init__(self, prepared: Prepared) -> None:
        self.prepared = prepared
        self.passage, self.question = prepared.sources
        self._sentence_ends = [span.end for span in sentences(self.passage)]
        self._periods = periods(self.passage)
        self.asked_quarters = frozenset().union(*(quarters for _, quarters in periods(self.question)))
        self._starts: list[int] = []
        self._stems: list[str] = []
        # Each word's place on a line on which a clause break is a long step.
        self._places = [0]
        self._occurrences: dict[str, list[int]] = defaultdict(list)
        for index, word in enumerate(_WORD.finditer(self.passage)):
            self._starts.append(word.start())
            self._stems.append("," if word[0] in _CLAUSE_BREAKS else "".join(stems(word[0])))
            self._places.append(self._places[-1] + (_BREAK_DISTANCE if self._stems[-1] == "," else 1))
            self._occurrences[self._stems[-1]].append(index)
        self.asked = self.words_of(without_periods(self.question))
        self.terms = [term for tag in prepared.tags if (term := self._term(tag))]

    def words_of(self, text: str) -> list[str]:
        """The words of a text that could tell one term from another."""
        telling = " ".join(
            word for word in re.findall(r"[\w,.]+", text) if not _ASKING.issuperset(content_words(word))
        )
        return list(dict.fromkeys(stems(telling)))

    def nearness(self, start: int, end: int, words: Sequence[str] | None = None) -> dict[str, float]:
        """For each of the words, or of the question's, from 0 to 1 by its nearest occurrence."""
        near = {word: self._nearness(word, start, end) for word in (self.asked if words is None else words)}
        if self.asked_quarters and words is None:
            near[_PERIOD] = float(not self.asked_quarters.isdisjoint(self.quarters_at(start)))
        return near

    def quarters_at(self, position: int) -> frozenset[int]:
        """The period named last in this sentence's clauses so far, or else later in it, or else before it."""
        end = self._sentence_end(position)
        before = [each for each in self._periods if each[0] < position]
        within = [each for each in self._periods if self._sentence_end(each[0]) == end]
        named = [each for each in within if each[0] < position][-1:] or within[:1] or before[-1:]
        return named[0][1] if named else frozenset({1})

    def _nearness(self, word: str, start: int, end: int) -> float:
        found = self._occurrences.get(word, [])
        first, last = bisect_right(self._starts, start) - 1, bisect_left(self._starts, end) - 1
        at = bisect_left(found, first)
        best = 0.0
        for index in found[max(at - 1, 0) : at + 1]:
            distance = max(
                self._places[first] - self._places[index], self._places[index] - self._places[last], 0
            )
            is_near = self._sentence_end(self._starts[index]) == self._sentence_end(start)
            closeness = _HALF_DISTANCE / (_HALF_DISTANCE + distance)
            best = max(best, closeness if is_near else min(closeness, _OTHER_SENTENCE))
        return best

    def _sentence_end(self, position: int) -> int:
        return self._sentence_ends[
            min(bisect_right(self._sentence_ends, position), len(self._sentence_ends) - 1)
        ]

    def _term(self, tag: Tag) -> Term | None:
        node: Node = Symbol(tag.symbol)
        in_question = tag.symbol[0] == "Q"
        if isinstance(tag.value, Date) and tag.value.year is not None:
            node, value, unit = call("year", node), float(tag.value.year), YEAR
        elif isinstance(tag.value, int | Fraction) and -(2**53) < tag.value < 2**53:
            return self._number(tag, float(tag.value))
        else:
            return None
        near = {} if in_question else self.nearness(tag.start, tag.end)
        return Term(node, value, unit, tag.start, near, in_question=in_question)

    def _number(self, tag: Tag, value: float) -> Term:
        in_question = tag.symbol[0] == "Q"
        unit = tag.unit or implied_unit(tag, self.prepared.sources[in_question])
        if in_question:
            return Term(Symbol(tag.symbol), value, unit, tag.start, {}, in_question=True)
        kinds = self._kinds(tag)
        near = self.nearness(tag.start, tag.end)
        if "goal" in kinds:
            around = self.passage[max(tag.start - _MISS_REACH, 0) : tag.end + _MISS_REACH]
            if bool(MISSED.search(around)) != bool(MISSED.search(self.question)):
                kinds -= {"goal", "field"}
                near = dict.fromkeys(near, 0.0)
        if kinds & PLAYS:
            # A play is what its own words say, whatever the next clause reports.
            near |= {word: float(word in kinds) for word in near if word in PLAYS}
        return Term(Symbol(tag.symbol), value, unit, tag.start, near, kinds)

    def _kinds(self, tag: Tag) -> frozenset[str]:
        after = bisect_left(self._starts, tag.end)
        kinds: list[str] = []
        for index in range(after, min(after + _KIND_WORDS, len(self._stems))):
            stem = self._stems[index]
            if self._starts[index] >= self._sentence_end(tag.start) or (stem == "," and set(kinds) & PLAYS):
                break
            kinds.append(stem)
        return frozenset(kind for kind in kinds if kind.isalpha())


def implied_unit(tag: Tag, source: str) -> str | None:
    if re.search(r"(?:st|nd|rd|th)$", tag.text) and not re.search(r"(?:thousand|hundred)$", tag.text):
        return ORDINAL
    if is_bare_year(tag, source):
        return YEAR
    if _SHARED_YARDS.match(source, tag.end):
        return "yard"
    is_paired = re.match(r"[-–]\d", source[tag.end : tag.end + 2]) or re.fullmatch(
        r"\d[-–]", source[max(tag.start - 2, 0) : tag.start]
    )
    return SCORE if is_paired else "point" if re.match(r"[ -]point", source[tag.end : tag.end + 6]) else None
