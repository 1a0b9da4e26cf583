"""Other ways to compare dates, where one of them lacks a field or counts from the other era."""

import re
from calendar import monthrange
from collections.abc import Callable, Sequence
from typing import NamedTuple

from nspdsl.language import Call, Literal, Node, Symbol
from nspdsl.language.rewriting import call
from nspdsl.tagging import Prepared
from nspdsl.values import Date, Null, Value

_COMMON_YEAR = 2001
_MONTHS = 12
_LEAD_IN = 40
_FORWARDS = re.compile(r"\b(?:to|until|till|through|end(?:s|ed)|finish\w*|closed)(?: \w+){0,2}\s*\Z")
_BACKWARDS = re.compile(r"\b(?:had|began|started|opened|signed|since)(?: \w+){0,2}\s*\Z")


class _Dated(NamedTuple):
    node: Node
    date: Date
    is_next_year: bool

    @property
    def month(self) -> Node:
        month = call("month", self.node)
        return call("add", month, Literal(_MONTHS)) if self.is_next_year else month

    @property
    def months(self) -> int:
        return (self.date.month or 0) + _MONTHS * self.is_next_year


def comparable(node: Call, prepared: Prepared, value_of: Callable[[Node], Value | Null]) -> list[Node]:
    """Calls to try in its place, if it is NULL or passes the turn of a year or an era."""
    match node:
        case Call("argmax" | "argmin", pairs):
            parts = [pair.arguments for pair in pairs if isinstance(pair, Call) and pair.name == "kv"]
            figures = [(figure, value_of(figure)) for _, figure in parts]
            dated = _dated(figures, prepared)
            if len(parts) == len(pairs) and _is_unsettled(value_of(node), dated):
                return [
                    call(
                        node.name, *(call("kv", part[0], each) for part, each in zip(parts, way, strict=True))
                    )
                    for way in _by_fields(figures, dated)
                ]
        case Call("month" | "day" as unit, (Call("diff", sides),)):
            dated = [each for each in _dated([(s, value_of(s)) for s in sides], prepared) if each.date.month]
            lacks_year = len(dated) == 2 and any(each.date.year is None for each in dated)
            if lacks_year and _is_unsettled(value_of(node), dated):
                return [_gap(unit, dated)]
        case Call("diff", (one, other)) if _is_year(one) or _is_year(other):
            first, second = value_of(one), value_of(other)
            # There is no year 0.
            if isinstance(first, int) and isinstance(second, int) and first * second < 0:
                return [call("diff" if first > 0 else "add", node, Literal(1))]
    return []


def is_mentioned_later(one: Node, other: Node) -> bool:
    return isinstance(one, Symbol) and isinstance(other, Symbol) and int(one.name[1:]) > int(other.name[1:])


def _is_year(node: Node) -> bool:
    return isinstance(node, Call) and node.name == "year" and isinstance(node.arguments[0], Symbol)


def _is_unsettled(value: Value | Null, dated: Sequence[_Dated]) -> bool:
    return isinstance(value, Null) or any(each.is_next_year for each in dated)


def _by_fields(figures: Sequence[tuple[Node, Value | Null]], dated: Sequence[_Dated]) -> list[list[Node]]:
    ways: list[list[Node]] = [
        [call("year", node) if isinstance(value, Date) else node for node, value in figures]
    ]
    if len(dated) == len(figures) and len({each.date.year for each in dated} - {None}) <= 1:
        ways += [[each.month for each in dated], [call("day", each.node) for each in dated]]
    return ways


def _gap(unit: str, dated: Sequence[_Dated]) -> Node:
    first, last = sorted(dated, key=lambda each: (each.months, each.date.day or 0))
    if unit == "month":
        return call("diff", last.month, first.month)
    year = first.date.year or (last.date.year or _COMMON_YEAR) - last.is_next_year
    months = (divmod(month - 1, _MONTHS) for month in range(first.months, last.months))
    days = sum(monthrange(year + years, month + 1)[1] for years, month in months)
    end = call("day", last.node)
    return call("diff", call("add", end, Literal(days)) if days else end, call("day", first.node))


def _dated(figures: Sequence[tuple[Node, Value | Null]], prepared: Prepared) -> list[_Dated]:
    """Prose leaves out a year that hasn't changed, or that has just turned: "20 December to 5 January"."""
    dates = [(node, value) for node, value in figures if isinstance(value, Date)]

    def is_next_year(node: Node, date: Date) -> bool:
        return any(
            is_mentioned_later(node, other)
            and (earlier.month or 0) - (date.month or _MONTHS) > _months_back(node, prepared)
            for other, earlier in dates
            if None in (date.year, earlier.year)
        )

    return [_Dated(node, date, is_next_year(node, date)) for node, date in dates]


def _months_back(node: Node, prepared: Prepared) -> int:
    """How far a story may step back within one year, to judge by the words before the date."""
    tag = next(tag for tag in prepared.tags if Symbol(tag.symbol) == node)
    text = prepared.sources[tag.symbol[0] == "Q"]
    lead_in = " ".join(text[max(0, tag.start - _LEAD_IN) : tag.start].lower().split())
    return _MONTHS if _BACKWARDS.search(lead_in) else 0 if _FORWARDS.search(lead_in) else _MONTHS // 2
