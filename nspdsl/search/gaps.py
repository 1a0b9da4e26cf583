"""Programs for the time between two dates, times or clock readings."""

import re
from collections.abc import Iterator
from itertools import permutations

from nspdsl.features.v1.terms import Term
from nspdsl.language import Literal, Node, Symbol
from nspdsl.language.rewriting import call
from nspdsl.search.goal import Found, Goal
from nspdsl.values import Type

_UNIT_ASKED = re.compile(r"how many (?:\w+ ){0,2}?(year|month|day|hour|minute|second)s\b", re.IGNORECASE)
_MONTH = re.compile(r"\b(?:Jan|Febr)uary|March|April|May|June|July|August|(?:(?:Sept|Nov|Dec)em|Octo)ber\b")
_MOST_MOMENTS = 12


def time_gaps(goal: Goal) -> Iterator[Found]:
    """Every likely gap. The calendar is the interpreter's business, so it picks out those that are right."""
    asked = _UNIT_ASKED.search(goal.context.question)
    if asked is None:
        return
    unit = asked[1].lower()
    moments = sorted(_moments(goal, unit), key=lambda term: -term.relevance)[:_MOST_MOMENTS]
    for later, earlier in permutations(moments, 2):
        score = goal.agreement([later, earlier], counted=True)
        fields = call("diff", call(unit, later.node), call(unit, earlier.node))
        gaps: list[tuple[Node, float]] = [(call(unit, call("diff", later.node, earlier.node)), 1.0)]
        for gap, prior in gaps if unit == "year" else [*gaps, (fields, 0.5)]:
            yield Found(gap, score + prior)
            yield Found(call("add", gap, Literal(1)), score + prior - 1.5)


def _moments(goal: Goal, unit: str) -> Iterator[Term]:
    context = goal.context
    types = {Type.DATE} if unit in ("year", "month", "day") else {Type.TIME, Type.DURATION}
    tags = [tag for tag in context.prepared.tags if tag.type in types]
    for tag in tags:
        near = context.nearness(tag.start, tag.end) if tag.symbol[0] == "N" else {}
        yield Term(Symbol(tag.symbol), 0.0, None, tag.start, near, in_question=tag.symbol[0] == "Q")
    for month in _MONTH.finditer(context.passage) if unit == "month" else ():
        if not any(tag.start <= month.start() < tag.end for tag in tags):
            yield Term(Literal(month[0]), 0.0, None, month.start(), context.nearness(*month.span()))
