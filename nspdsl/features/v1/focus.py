"""The figures that a question is about, and those that it picks out, as "the second longest field goal"."""

import operator
import re
from collections import defaultdict

from nspdsl.features.v1.football import MISSED, PLAYS, play_at, without_periods
from nspdsl.features.v1.terms import ORDINAL, SCORE, YEAR, Term, TermIndex
from nspdsl.language.bounds import BOUNDS

_GREATEST = re.compile(
    r"\b(?:(?:long|larg|bigg|high|great|f[au]rth)e(?:st|r)|(?<!at )most|more|top|leading)\b"
)
_LEAST = re.compile(r"\b(?:(?:short|small|low|few)e(?:st|r)|(?<!at )least|less)\b")
_FIRST = re.compile(r"\b(?:first|1st|opening|earlie(?:st|r)|start\w*)\b")
_LAST = re.compile(r"\b(?:last|final|lat(?:est|t?er)|winning|second[:,])(?!\w)")
_PLACES = {"second": 1, "2nd": 1, "third": 2, "3rd": 2, "fourth": 3, "4th": 3}
_SCORING = re.compile(r"\b(?:scor|points?\b|plays?\b|kick)")
_NAME = re.compile(r"(?<= )[A-Z][a-z]\w+")
_NEAR_SHARE = 0.35
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class QuestionFocus:
    """`way` is 1 for a question about the greatest and -1 for the least; `time` so for the last and first."""

    def __init__(self, context: TermIndex) -> None:
        self._context = context
        self._question = without_periods(context.question).lower()
        self.way = bool(_GREATEST.search(self._question)) - bool(_LEAST.search(self._question))
        self.time = bool(_LAST.search(self._question)) - bool(_FIRST.search(self._question))
        self._plays = PLAYS.intersection(context.asked)
        groups = self._groups()
        self.fitting = [term for group in groups for term in group]
        self.picked = [term for group in groups for term in self._picked(group)]

    def _groups(self) -> list[list[Term]]:
        """Of each unit, the terms that are about as near to the question's words as any."""
        stated = [term for term in self._context.terms if not term.in_question]
        plays = {term: play_at(self._context.passage, term.start) for term in stated if term.unit == "yard"}
        if any(plays.values()) and (self._plays or _SCORING.search(self._question)):
            made = {} if MISSED.search(self._question) else plays
            asked = [term for term, play in made.items() if play and self._plays <= play]
            return [[term for term in self._by_name(asked) if self._is_in_period(term)]]
        units: dict[str | None, list[Term]] = defaultdict(list)
        for term in stated:
            if term.unit not in (ORDINAL, SCORE):
                units[term.unit].append(term)
        best = {unit: max(term.relevance for term in group) for unit, group in units.items()}
        return [[term for term in units[unit] if 2 * term.relevance >= best[unit] - 0.5] for unit in units]

    def _is_in_period(self, term: Term) -> bool:
        quarters = self._context.asked_quarters
        return not quarters or not quarters.isdisjoint(self._context.quarters_at(term.start))

    def _by_name(self, plays: list[Term]) -> list[Term]:
        """Those that are nearest to a name in the question."""
        names = self._context.words_of(" ".join(_NAME.findall(self._context.question)))
        names = [name for name in names if name not in PLAYS and name != "field"]
        near = [max((term.nearness.get(name, 0.0) for name in names), default=0.0) for term in plays]
        return [term for term, each in zip(plays, near, strict=True) if each >= _NEAR_SHARE * max(near)]

    def _picked(self, group: list[Term]) -> list[Term]:
        if bounds := self._bounds():
            return [term for term in group if all(_COMPARISONS[op](term.value, at) for op, at in bounds)]
        place = next((_PLACES[word] for word in self._question.split() if word in _PLACES), 0)
        if self.way:
            sizes = sorted({term.value for term in group}, reverse=self.way > 0)
            return [term for term in group if [term.value] == sizes[place : place + 1]]
        if self.time or place:
            ordered = sorted(group, key=lambda term: term.value if term.unit == YEAR else term.start)
            return ordered[:: -1 if self.time > 0 else 1][place : place + 1]
        return group

    def _bounds(self) -> list[tuple[str, float]]:
        qualifiers = {tag.start: tag.qualifier for tag in self._context.prepared.tags if tag.symbol[0] == "Q"}
        limits = [
            term for term in self._context.terms if term.in_question and term.unit not in (ORDINAL, YEAR)
        ]
        if len(limits) > 1 and "between" in self._question:
            return [(">=", limits[-2].value), ("<=", limits[-1].value)]
        bounds = []
        for term in limits:
            if bound := BOUNDS.get(qualifiers[term.start] or ""):
                bounds.append((bound.operator, term.value))
            elif self.way and self._context.question[: term.start].endswith("than "):
                bounds.append((">" if self.way > 0 else "<", term.value))
            elif term.unit in ("yard", "percent"):
                bounds += [(">=", term.value), ("<=", term.value)]
        return bounds
