"""The greatest or least of several values, where unknown fields may leave some of them unordered."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Final, TypeVar

from nspdsl.language.chronology import compare_dates, compare_durations, compare_times
from nspdsl.language.failures import NoValueError
from nspdsl.printing import shorten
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


def extreme_label(pairs: Sequence[Pair], direction: int) -> str:
    kinds = sorted({type_of(pair.value) for pair in pairs})
    if len(kinds) > 1:
        raise NoValueError(f"a {kinds[0]} and a {kinds[1]} can't be compared")
    best, compare = extreme([pair.value for pair in pairs], direction), _EXACT_ORDER[kinds[0]]
    labels = list(dict.fromkeys(pair.label for pair in pairs if compare(pair.value, best) == 0))
    if len(labels) > 1:
        raise NoValueError(f'"{shorten(labels[0])}" and "{shorten(labels[1])}" are tied')
    return labels[0]
