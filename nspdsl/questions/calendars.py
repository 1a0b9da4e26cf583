"""Other ways to compare dates, for a call that is NULL because one of them lacks a field."""

from __future__ import annotations

from calendar import monthrange
from collections.abc import Callable, Sequence

from nspdsl.claims.rewriting import call
from nspdsl.language import Call, Literal, Node, Symbol
from nspdsl.values import Date, Null, Value

_COMMON_YEAR = 2001
_MONTHS = 12

_Dated = tuple[Node, Date]


def coarser(node: Call, value_of: Callable[[Node], Value | Null]) -> list[Node]:
    match node:
        case Call("argmax" | "argmin", pairs):
            parts = [pair.arguments for pair in pairs if isinstance(pair, Call) and pair.name == "kv"]
            ways = (
                _by_fields([(figure, value_of(figure)) for _, figure in parts])
                if len(parts) == len(pairs)
                else []
            )
            return [
                call(
                    node.name,
                    *(call("kv", label, figure) for (label, _), figure in zip(parts, way, strict=True)),
                )
                for way in ways
            ]
        case Call("month" | "day" as unit, (Call("diff", sides),)):
            dated = [
                (side, date) for side in sides if isinstance(date := value_of(side), Date) and date.month
            ]
            if len(dated) == 2 and any(date.year is None for _, date in dated):
                return [_gap(unit, dated)]
    return []


def _by_fields(figures: Sequence[tuple[Node, Value | Null]]) -> list[list[Node]]:
    dated = [(node, value) for node, value in figures if isinstance(value, Date)]
    ways: list[list[Node]] = [
        [call("year", node) if isinstance(value, Date) else node for node, value in figures]
    ]
    if len(dated) == len(figures) and len({date.year for _, date in dated} - {None}) <= 1:
        ways += [[_month(each, dated) for each in dated], [call("day", node) for node, _ in dated]]
    return ways


def _gap(unit: str, dated: Sequence[_Dated]) -> Node:
    first, last = sorted(dated, key=lambda each: (_months_in(each, dated), each[1].day or 0))
    if unit == "month":
        return call("diff", _month(last, dated), _month(first, dated))
    year = first[1].year or (last[1].year or _COMMON_YEAR) - _is_next_year(last, dated)
    months = (
        divmod(month - 1, _MONTHS) for month in range(_months_in(first, dated), _months_in(last, dated))
    )
    days = sum(monthrange(year + years, month + 1)[1] for years, month in months)
    end = call("day", last[0])
    return call("diff", call("add", end, Literal(days)) if days else end, call("day", first[0]))


def _month(one: _Dated, dated: Sequence[_Dated]) -> Node:
    month = call("month", one[0])
    return call("add", month, Literal(_MONTHS)) if _is_next_year(one, dated) else month


def _months_in(one: _Dated, dated: Sequence[_Dated]) -> int:
    return (one[1].month or 0) + _MONTHS * _is_next_year(one, dated)


def _is_next_year(one: _Dated, dated: Sequence[_Dated]) -> bool:
    """Prose leaves out a year that hasn't changed, or that has just turned: "20 December to 5 January"."""
    node, date = one
    return any(
        is_mentioned_later(node, other) and (earlier.month or 0) - (date.month or _MONTHS) > _MONTHS / 2
        for other, earlier in dated
        if None in (date.year, earlier.year)
    )


def is_mentioned_later(one: Node, other: Node) -> bool:
    return isinstance(one, Symbol) and isinstance(other, Symbol) and int(one.name[1:]) > int(other.name[1:])
