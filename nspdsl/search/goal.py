"""What a question asks for, and how well a program's terms agree with it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from nspdsl.features.v1.terms import ORDINAL, SCORE, YEAR, Term, TermIndex
from nspdsl.language import Node

_UNITS_ASKED = {
    r"\byards?\b|how (?:long|far) (?:was|were)": {"yard"},
    r"percent|%": {"percent"},
    r"\byears?\b": {YEAR, "year"},
    r"(?<!percentage )\bpoints?\b": {SCORE, "point"},
}
_HEAD_LENGTH = 40
_SMALL = 12


class Cue(Enum):
    """Wordings that call for an operation."""

    GAP = (
        r"\b(?:more|fewer|less|\w+er|difference|differen\w+|compared|between|after|before|apart|lead|led|trail\w*|"
        r"behind|ahead|span\w*|last(?:ed)?|passed|[id]e?n?creased?|gr[oe]w|drop\w*|change\w*|left|remain\w*|until|by)\b"
    )
    COMPARISON = (
        r"\b(?:than|compared?|difference|opposed|versus|vs)\b|\b(?:many|much) (?:\w+ )?(?:more|fewer|less)\b"
    )
    SUM = r"\b(?:total\w*|combined?|altogether|together|all|both|either|or|and|sum|overall)\b"
    REST = r"\bnot\b|n['’]?t\b(?<=[^aeiou]t)(?<!percent)|\bnon\b|\bother than\b|\boutside\b"
    GREATEST = r"\b(?:longest|largest|biggest|highest|most|greatest|farthest|latest)\b"
    LEAST = r"\b(?:shortest|smallest|lowest|least|fewest|earliest)\b"
    RANK = r"\b(?:rank\w*|places?|positions?|spots?|century|centuries|week|games)\b"
    MEAN = r"\b(?:average|mean)\b"
    RATIO = r"\b(?:each|per|every|times|ratio|share|split|divided?|apiece|percent\w*)\b"


@dataclass(frozen=True, slots=True)
class Found:
    program: Node
    score: float


@dataclass(frozen=True)
class Goal:
    """A number to reach, written to the nearest `step`."""

    context: TermIndex
    value: float
    step: float

    def has(self, cue: Cue) -> bool:
        return cue in self._cues

    def is_met(self, value: float, divides: bool = False) -> bool:
        """A whole answer is taken as exact, unless it comes of a division."""
        return abs(value - self.value) <= (self.step / 2 if self.step != 1 or divides else 0) + 1e-7

    @cached_property
    def units(self) -> frozenset[str | None]:
        """The units that the answer may be made from, if the question names one."""
        head = self.context.question[:_HEAD_LENGTH].lower()
        named = [
            (found.start(), units) for cue, units in _UNITS_ASKED.items() if (found := re.search(cue, head))
        ]
        return frozenset(min(named, key=lambda each: each[0])[1] if named else ())

    def agreement(self, terms: Sequence[Term], counted: bool = False) -> float:
        """High if the terms are in the unit asked for, and each is near words of the question, all covered.

        The unit of terms that are only `counted` doesn't matter.
        """
        words = {word for term in terms for word in term.nearness}
        covered = sum(max(term.nearness.get(word, 0.0) for term in terms) for word in words)
        weakest = min(term.relevance for term in terms)
        units = {term.unit for term in terms}
        misfits = (
            (len(units) > 1)
            + 2 * (ORDINAL in units and not self.has(Cue.RANK))
            + any(term.in_question for term in terms) / 3
        )
        if not counted:
            misfits += max(map(self._misfit, terms))
        return (covered + weakest) / math.sqrt(max(len(words), 1)) - 2 * misfits

    def names(self, term: Term) -> bool:
        """Whether the question names the thing that the term counts or measures."""
        return not term.kinds.isdisjoint(self.context.asked)

    def _misfit(self, term: Term) -> float:
        if self.units:
            return 0 if term.unit in self.units else 0.7 if term.unit is None else 2
        # Small numbers are everywhere, so one must be of the thing asked about.
        is_stray = term.value <= _SMALL and not term.in_question and not self.names(term)
        return {YEAR: 2, SCORE: 2, "yard": 2, "percent": 0.7}.get(term.unit or "", 0.8 * is_stray)

    @cached_property
    def _cues(self) -> set[Cue]:
        return {cue for cue in Cue if re.search(cue.value, self.context.question, re.IGNORECASE)}
