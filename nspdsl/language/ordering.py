"""The greatest, least or nth of several values, where unknown fields may leave some of them unordered."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cmp_to_key
from typing import Any, Final, TypeVar

from nspdsl.language.chronology import compare_dates, compare_durations, compare_times
from nspdsl.language.failures import NoValueError
from nspdsl.printing import format_number, shorten
from nspdsl.values import Number, Pair, Type, Value, type_of

_Ordered = TypeVar("_Ordered", bound=Value)

GREATEST: Final = 1
LEAST: Final = -1

_EXACT_ORDER: Final[dict[Type, Callable[[Any, Any], Number]]] = {
    Type.NUMBER: lambda left, right: left - right,
    Type.DATE: compare_dates,
    Type.TIME: compare_times,
    Type.DURATION: compare_durations,
}


def extreme(terms: Sequence[_Ordered], direction: int) -> _Ordered:
    """The term that is known to be the `GREATEST` or the `LEAST`, whatever their order."""
    compare = _EXACT_ORDER[type_of(terms[0])]
    best = terms[0]
    for term in terms:
        # Two terms that can't be ordered don't matter if a third beats both.
        with suppress(NoValueError):
            if compare(term, best) * direction > 0:
                best = term
    for term in terms:
        if compare(term, best) * direction > 0:
            raise NoValueError("the terms aren't known precisely enough to order")
    return best


def nth(rank: Number, terms: Sequence[_Ordered], direction: int) -> _Ordered:
    """The term that is known to have this rank, counting from the `GREATEST` or the `LEAST`."""
    if rank.denominator != 1 or not 1 <= rank <= len(terms):
        raise NoValueError(f"{shorten(format_number(rank))} is no rank from 1 to {len(terms)}")
    if rank == 1:
        return extreme(terms, direction)
    compare = _EXACT_ORDER[type_of(terms[0])]

    def lead(one: _Ordered, other: _Ordered) -> int:
        gap = compare(one, other) * direction
        return (gap > 0) - (gap < 0)

    def lead_if_known(one: _Ordered, other: _Ordered) -> int:
        # Two terms that can't be ordered don't matter if both lie on one side of the result.
        with suppress(NoValueError):
            return lead(one, other)
        return 0

    chosen = sorted(terms, key=cmp_to_key(lead_if_known), reverse=True)[int(rank) - 1]
    leads = [lead(term, chosen) for term in terms]
    if not leads.count(1) < rank <= leads.count(1) + leads.count(0):
        raise NoValueError("the terms aren't known precisely enough to order")
    return chosen


def nth_label(rank: Number, pairs: Sequence[Pair], direction: int) -> str:
    kinds = sorted({type_of(pair.value) for pair in pairs})
    if len(kinds) > 1:
        raise NoValueError(f"a {kinds[0]} and a {kinds[1]} can't be compared")
    best, compare = nth(rank, [pair.value for pair in pairs], direction), _EXACT_ORDER[kinds[0]]
    labels = list(dict.fromkeys(pair.label for pair in pairs if compare(pair.value, best) == 0))
    if len(labels) > 1:
        raise NoValueError(f'"{shorten(labels[0])}" and "{shorten(labels[1])}" are tied')
    return labels[0]
