"""The built-in functions and operators. Each definition is a row of the signature table."""

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Final, TypeVar

from nspdsl.language import arithmetic, chronology, unit_rules
from nspdsl.language.failures import NoValueError
from nspdsl.language.fields import field_of
from nspdsl.language.ordering import GREATEST, LEAST, extreme, nth, nth_label
from nspdsl.language.powers import power
from nspdsl.language.shifting import shifted
from nspdsl.language.signatures import Signature, signature_of
from nspdsl.language.spelled import UNIT_NAMES
from nspdsl.limits import MAX_TEXT_CHARACTERS
from nspdsl.printing import format_value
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


def _built_in(*names: str, **details: Any) -> Callable[[_Function], _Function]:
    """`details` are fields of the signature that annotations can't declare."""

    def register(function: _Function) -> _Function:
        _table.extend(replace(signature_of(function, name), **details) for name in names)
        return function

    return register


def _relation(*names: str) -> Callable[[_Function], _Function]:
    """Derives operators from one three-way comparison, so that they can't disagree."""

    def register(compare: _Function) -> _Function:
        parameters = signature_of(compare, names[0]).parameters
        for name in names:
            holds, doc = RELATIONS[name]
            test = _test_of(compare, holds)
            _table.append(Signature(name, parameters, False, Type.BOOLEAN, test, doc, unit_rules.compared))
        return compare

    return register


def _test_of(compare: Callable[..., Value], holds: Callable[[Any, int], bool]) -> Callable[..., bool]:
    def test(left: Value, right: Value) -> bool:
        return holds(compare(left, right), 0)

    return test


@_built_in("add", unit_rule=unit_rules.summed)
def _add(*terms: Number) -> Number:
    """The sum."""
    return arithmetic.total(terms)


@_built_in("add", unit_rule=unit_rules.with_lengths, gives_way=True)
def _add_to_date(start: Date, *lengths: Number | Duration) -> Date:
    """A date or a time plus a length of time is a later one."""
    return shifted(start, lengths)


@_built_in("add", unit_rule=unit_rules.with_lengths, gives_way=True)
def _add_to_time(start: Time, *lengths: Number | Duration) -> Time:
    return shifted(start, lengths)


@_built_in("add", unit_rule=unit_rules.with_lengths, gives_way=True)
def _add_date(length: Number | Duration, start: Date) -> Date:
    return shifted(start, (length,))


@_built_in("add", unit_rule=unit_rules.with_lengths, gives_way=True)
def _add_time(length: Number | Duration, start: Time) -> Time:
    return shifted(start, (length,))


@_built_in("diff", "sub", unit_rule=unit_rules.subtracted)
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


@_built_in("diff", "sub", unit_rule=unit_rules.with_lengths, gives_way=True)
def _subtract_from_date(end: Date, length: Number | Duration) -> Date:
    return shifted(end, (length,), -1)


@_built_in("diff", "sub", unit_rule=unit_rules.with_lengths, gives_way=True)
def _subtract_from_time(end: Time, length: Number | Duration) -> Time:
    return shifted(end, (length,), -1)


@_built_in("mul", unit_rule=unit_rules.multiplied)
def _multiply(left: Number, right: Number) -> Number:
    """The product."""
    return left * right


@_built_in("div", unit_rule=unit_rules.divided)
def _divide(dividend: Number, divisor: Number) -> Number:
    """The first divided by the second, exactly."""
    return arithmetic.divide(dividend, divisor)


@_built_in("avg", unit_rule=unit_rules.alike)
def _average(*terms: Number) -> Number:
    """The mean."""
    return arithmetic.divide(arithmetic.total(terms), len(terms))


@_built_in("abs", unit_rule=unit_rules.alike)
def _absolute(number: Number) -> Number:
    """The size, without its sign."""
    return -number if number < 0 else number


@_built_in("abs")
def _absolute_duration(duration: Duration) -> Duration:
    return chronology.magnitude(duration)


@_built_in("growth", unit_rule=unit_rules.in_percent, gives_way=True)
def _growth(new: Number, old: Number) -> Number:
    """The change to the first (new) from the second (old), in per cent of the old."""
    return arithmetic.divide(100 * (new - old), old)


@_built_in("percent", unit_rule=unit_rules.in_percent, gives_way=True)
def _percent(part: Number, whole: Number) -> Number:
    """The first (part) in per cent of the second (whole)."""
    return arithmetic.divide(100 * part, whole)


@_built_in("round", unit_rule=unit_rules.as_first, gives_way=True)
def _round(number: Number, places: Number) -> Number:
    """The first to that many decimal places, which may be negative. A half rounds away from zero."""
    return arithmetic.rounded(number, places)


@_built_in("pow", gives_way=True)
def _power(base: Number, exponent: Number) -> Number:
    """The first to the power of the second: exact where it can be, else to 15 digits."""
    return power(base, exponent)


@_built_in("convert", unit_rule=unit_rules.to_named_unit, last_names=UNIT_NAMES, gives_way=True)
def _convert(amount: Number | Duration, unit: str) -> Number:
    """The amount in a unit such as "km" or "weeks". A bare number takes the unit."""
    assert not isinstance(amount, Duration), "the unit rule has converted it"
    return amount


@_built_in("max", unit_rule=unit_rules.alike)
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


@_built_in("min", unit_rule=unit_rules.alike)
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


@_built_in("list", gives_way=True)
def _list(*parts: Number | str | Date | Time | Duration | bool) -> str:
    """An answer of several parts: each as it prints, joined by ", "."""
    printed = [format_value(part) for part in parts]
    # A short program could otherwise repeat a long text until memory ran out.
    if sum(map(len, printed)) + 2 * (len(parts) - 1) > MAX_TEXT_CHARACTERS:
        raise NoValueError(f"the list is longer than {MAX_TEXT_CHARACTERS:,} characters")
    return ", ".join(printed)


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


@_built_in("approx", unit_rule=unit_rules.compared_as_claimed)
def _approximately(value: Number, claimed: Number) -> bool:
    """Whether the first rounds to the second at its last non-zero digit, and lies within 10% of it."""
    return arithmetic.rounds_to(value, claimed)


@_built_in("rounds", unit_rule=unit_rules.compared_as_claimed)
def _rounds(value: Number, claimed: Number) -> bool:
    """Like approx, but never coarser than to whole units: 22 is about 20, and doesn't round to it."""
    return arithmetic.rounds_exactly_to(value, claimed)


@_built_in("not")
def _not(condition: bool) -> bool:
    """The opposite."""
    return not condition


@_built_in("kv", unit_rule=unit_rules.as_last)
def _pair(label: str, value: Number | Date | Time | Duration) -> Pair:
    """A label with its value, for argmax, argmin, largest and smallest."""
    return Pair(label, value)


@_built_in("argmax", unit_rule=unit_rules.compared)
def _label_of_greatest(*pairs: Pair) -> str:
    """The label of the greatest value."""
    return nth_label(1, pairs, GREATEST)


@_built_in("argmin", unit_rule=unit_rules.compared)
def _label_of_least(*pairs: Pair) -> str:
    """The label of the least value."""
    return nth_label(1, pairs, LEAST)


def _ranking(name: str, direction: int, doc: str) -> None:
    """Defines the function for each type that has an order, and for pairs."""
    for kind in Type.NUMBER, Type.DATE, Type.TIME, Type.DURATION, Type.PAIR:
        parameters = frozenset({Type.NUMBER}), frozenset({kind})
        pick, result = (nth_label, Type.TEXT) if kind is Type.PAIR else (nth, kind)
        function = partial(_pick_by_rank, pick, direction)
        _table.append(
            Signature(name, parameters, True, result, function, doc, unit_rules.ranked, gives_way=True)
        )


def _pick_by_rank(pick: Callable[..., Value], direction: int, rank: Number, *terms: Value) -> Value:
    return pick(rank, terms, direction)


_ranking("largest", GREATEST, "The nth greatest of the rest, where the first is n. Of pairs, its label.")
_ranking("smallest", LEAST, "The nth least of the rest, where the first is n. Of pairs, its label.")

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
