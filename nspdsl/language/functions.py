"""The built-in functions and operators. Each definition is a row of the signature table."""

import operator
from collections.abc import Callable
from typing import Any, Final, TypeVar

from nspdsl.language import arithmetic, chronology
from nspdsl.language.fields import field_of
from nspdsl.language.ordering import GREATEST, LEAST, extreme, extreme_label
from nspdsl.language.signatures import Signature, signature_of
from nspdsl.values import Date, Duration, Number, Pair, Time, Type, Value

_Function = TypeVar("_Function", bound=Callable[..., Value])

RELATIONS: Final[dict[str, tuple[Callable[[Any, Any], bool], str]]] = {
    "=": (operator.eq, "Equal. Numbers may differ by less than 1e-6 × min(1, the larger magnitude)."),
    "!=": (operator.ne, "Not equal."),
    "<": (operator.lt, "Less or earlier, and not equal."),
    "<=": (operator.le, "Less, earlier or equal."),
    ">": (operator.gt, "Greater or later, and not equal."),
    ">=": (operator.ge, "Greater, later or equal."),
}

_table: list[Signature] = []


def _built_in(*names: str) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        _table.extend(signature_of(function, name) for name in names)
        return function

    return register


def _relation(*names: str) -> Callable[[_Function], _Function]:
    """Derives operators from one three-way comparison, so that they can't disagree."""

    def register(compare: _Function) -> _Function:
        parameters = signature_of(compare, names[0]).parameters
        for name in names:
            holds, doc = RELATIONS[name]
            _table.append(Signature(name, parameters, False, Type.BOOLEAN, _test_of(compare, holds), doc))
        return compare

    return register


def _test_of(compare: Callable[..., Value], holds: Callable[[Any, int], bool]) -> Callable[..., bool]:
    def test(left: Value, right: Value) -> bool:
        return holds(compare(left, right), 0)

    return test


@_built_in("add")
def _add(*terms: Number) -> Number:
    """The sum."""
    return arithmetic.total(terms)


@_built_in("diff", "sub")
def _subtract(minuend: Number, subtrahend: Number) -> Number:
    """The first minus the second, signed."""
    return minuend - subtrahend


@_built_in("diff", "sub")
def _subtract_dates(end: Date, start: Date) -> Duration:
    return chronology.between_dates(end, start)


@_built_in("diff", "sub")
def _subtract_times(end: Time, start: Time) -> Duration:
    return chronology.between_times(end, start)


@_built_in("diff", "sub")
def _subtract_durations(minuend: Duration, subtrahend: Duration) -> Duration:
    return chronology.between_durations(minuend, subtrahend)


@_built_in("mul")
def _multiply(left: Number, right: Number) -> Number:
    """The product."""
    return left * right


@_built_in("div")
def _divide(dividend: Number, divisor: Number) -> Number:
    """The first divided by the second, exactly."""
    return arithmetic.divide(dividend, divisor)


@_built_in("avg")
def _average(*terms: Number) -> Number:
    """The mean."""
    return arithmetic.divide(arithmetic.total(terms), len(terms))


@_built_in("abs")
def _absolute(number: Number) -> Number:
    """The size, without its sign."""
    return -number if number < 0 else number


@_built_in("abs")
def _absolute_duration(duration: Duration) -> Duration:
    return chronology.magnitude(duration)


@_built_in("max")
def _greatest(*terms: Number) -> Number:
    """The greatest, latest or longest."""
    return max(terms)


@_built_in("max")
def _latest_date(*terms: Date) -> Date:
    return extreme(terms, GREATEST)


@_built_in("max")
def _latest_time(*terms: Time) -> Time:
    return extreme(terms, GREATEST)


@_built_in("max")
def _longest(*terms: Duration) -> Duration:
    return extreme(terms, GREATEST)


@_built_in("min")
def _least(*terms: Number) -> Number:
    """The least, earliest or shortest."""
    return min(terms)


@_built_in("min")
def _earliest_date(*terms: Date) -> Date:
    return extreme(terms, LEAST)


@_built_in("min")
def _earliest_time(*terms: Time) -> Time:
    return extreme(terms, LEAST)


@_built_in("min")
def _shortest(*terms: Duration) -> Duration:
    return extreme(terms, LEAST)


@_built_in("count")
def _count(*terms: Value) -> Number:
    """How many terms there are, repeats included."""
    return len(terms)


@_built_in("countif")
def _count_true(*conditions: bool) -> Number:
    """How many of the conditions are true."""
    return sum(conditions)


@_built_in("year")
def _year(holder: Number | str | Date | Duration) -> Number:
    """The year of a date, a bare year or a text that holds one; a duration's completed years."""
    return field_of(holder, "year")


@_built_in("month")
def _month(holder: str | Date | Duration) -> Number:
    """The month (1 to 12) of a date or a text that holds one; a duration's completed months."""
    return field_of(holder, "month")


@_built_in("day")
def _day(holder: str | Date | Duration) -> Number:
    """The day of the month of a date or a text that holds one; a duration's completed days."""
    return field_of(holder, "day")


@_built_in("hour")
def _hour(holder: str | Time | Duration) -> Number:
    """The hour (0 to 23) of a time or a text that holds one; a duration's completed hours."""
    return field_of(holder, "hour")


@_built_in("minute")
def _minute(holder: str | Time | Duration) -> Number:
    """The minute of a time or a text that holds one; a duration's completed minutes."""
    return field_of(holder, "minute")


@_built_in("second")
def _second(holder: str | Time | Duration) -> Number:
    """The second of a time or a text that holds one; a duration's length in seconds."""
    return field_of(holder, "second")


@_built_in("approx")
def _approximately(value: Number, claimed: Number) -> bool:
    """Whether the first rounds to the second at its last non-zero digit, and lies within 10% of it."""
    return arithmetic.rounds_to(value, claimed)


@_built_in("rounds")
def _rounds(value: Number, claimed: Number) -> bool:
    """Like approx, but never coarser than to whole units: 22 is about 20, and doesn't round to it."""
    return arithmetic.rounds_exactly_to(value, claimed)


@_built_in("not")
def _not(condition: bool) -> bool:
    """The opposite."""
    return not condition


@_built_in("kv")
def _pair(label: str, value: Number | Date | Time | Duration) -> Pair:
    """A label with its value, for argmax and argmin."""
    return Pair(label, value)


@_built_in("argmax")
def _label_of_greatest(*pairs: Pair) -> str:
    """The label of the greatest value."""
    return extreme_label(pairs, GREATEST)


@_built_in("argmin")
def _label_of_least(*pairs: Pair) -> str:
    """The label of the least value."""
    return extreme_label(pairs, LEAST)


_relation(*RELATIONS)(arithmetic.compare_numbers)
_relation(*RELATIONS)(chronology.compare_dates)
_relation(*RELATIONS)(chronology.compare_times)
_relation(*RELATIONS)(chronology.compare_durations)


@_relation("=", "!=")
def _compare_texts(left: str, right: str) -> int:
    return left != right


@_relation("=", "!=")
def _compare_booleans(left: bool, right: bool) -> int:
    return left != right


@_built_in("&")
def _all(*conditions: bool) -> bool:
    """Both are true. Binds tighter than `|`."""
    return all(conditions)


@_built_in("|")
def _any(*conditions: bool) -> bool:
    """At least one is true."""
    return any(conditions)


BUILT_IN_SIGNATURES: Final = tuple(_table)
