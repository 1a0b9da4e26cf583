"""Python objects as values of the language: what bindings and users' functions hand in."""

import datetime
import numbers
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Final

from nspdsl.errors import InputError
from nspdsl.language.arithmetic import TOO_MANY_DIGITS, within_limit
from nspdsl.language.failures import NoValueError
from nspdsl.language.spelled import read_quantity
from nspdsl.limits import MAX_DIGITS, MAX_TEXT_CHARACTERS
from nspdsl.values import (
    Date,
    Duration,
    Null,
    Number,
    Pair,
    Quantity,
    Time,
    Value,
    is_on_calendar,
)

_LONGEST_CACHED_TEXT: Final = 200
_ONE_SECOND: Final = datetime.timedelta(seconds=1)


def read_binding(given: object) -> Value | Quantity:
    """Like `to_value`, but a string that spells a number, amount, date, time or duration is that value."""
    if type(given) is Quantity:
        return Quantity(within_limit(given.amount), given.unit)
    if not isinstance(given, str):
        return to_value(given)
    text = _to_text(given)
    return _cached_read(text) if len(text) <= _LONGEST_CACHED_TEXT else _read(text)


def to_value(given: object) -> Value:
    """The value that an object stands for. Raises `NoValueError` if there is none."""
    if isinstance(given, bool):
        return given
    if type(given) is int or type(given) is Fraction:
        return within_limit(given)
    if isinstance(given, str):
        return _to_text(given)
    if isinstance(given, float):
        return _from_decimal(Decimal(float.__repr__(given)))
    if isinstance(given, Decimal):
        return _from_decimal(given)
    if isinstance(given, Date | Time | Duration):
        return _checked(given)
    if isinstance(given, Pair):
        return _checked_pair(given)
    if isinstance(given, datetime.date | datetime.time | datetime.timedelta):
        return _from_datetime(given)
    if isinstance(given, numbers.Real):
        return _from_foreign_number(given)
    if isinstance(given, Null):
        raise NoValueError(f"it is NULL ({given.reason})")
    kind = "None" if given is None else f"a value of type {type(given).__name__}"
    raise NoValueError(f"{kind} is no number, text, date, time, duration or boolean")


def _read(text: str) -> Value | Quantity:
    # Imported late: a program over numbers needs no tagger.
    from nspdsl import tagging

    try:
        value = tagging.read_value(text)
    except InputError as error:
        raise NoValueError(str(error)) from None
    if not isinstance(value, Date | Time | Duration) and (quantity := read_quantity(text)):
        return read_binding(quantity)
    return text if value is None else to_value(value)


_cached_read = lru_cache(maxsize=8192)(_read)


def _to_text(given: str) -> str:
    if len(given) > MAX_TEXT_CHARACTERS:
        raise NoValueError(f"the text is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters")
    return str.__str__(given)


def _from_decimal(decimal: Decimal) -> Number:
    if not decimal.is_finite():
        raise NoValueError(f"{'NaN' if decimal.is_nan() else 'infinity'} is not a number that can be used")
    # Refused before it is expanded, since 1e999999999 takes minutes to write out.
    if decimal and (abs(decimal.adjusted()) > MAX_DIGITS or len(decimal.as_tuple().digits) > 4 * MAX_DIGITS):
        raise NoValueError(f"the number has {TOO_MANY_DIGITS}")
    return within_limit(Fraction(decimal)) if decimal else 0


def _from_foreign_number(number: numbers.Real) -> Number:
    """NumPy's scalars and the like, whose own text is their shortest decimal form."""
    try:
        if isinstance(number, numbers.Rational):
            return within_limit(Fraction(int(number.numerator), int(number.denominator)))
        return _from_decimal(Decimal(str(number)))
    except NoValueError:
        raise
    except (ArithmeticError, TypeError, ValueError):
        raise NoValueError(f"a value of type {type(number).__name__} has no exact reading") from None


def _from_datetime(given: datetime.date | datetime.time | datetime.timedelta) -> Date | Time | Duration:
    if isinstance(given, datetime.timedelta):
        if given.microseconds:
            raise NoValueError("a duration is a whole number of seconds")
        return Duration(seconds=given // _ONE_SECOND)
    if isinstance(given, datetime.time):
        return Time(given.hour, given.minute, given.second)
    if isinstance(given, datetime.datetime) and (given.hour or given.minute or given.second):
        raise NoValueError("a datetime is two values; pass its .date() or its .time()")
    return _checked(Date(given.year, given.month, given.day))


def _checked(given: Date | Time | Duration) -> Date | Time | Duration:
    """A plain, valid copy: these classes take any fields, and may have been subclassed."""
    if isinstance(given, Date):
        date = Date(*_whole_fields(given.year, given.month, given.day))
        if is_on_calendar(date):
            return date
        raise NoValueError("the calendar has no such date")
    if isinstance(given, Time):
        hour, minute, second = _whole_fields(given.hour, given.minute, given.second)
        if (
            hour is None
            or minute is None
            or not (0 <= hour < 24 and 0 <= minute < 60 and 0 <= (second or 0) < 60)
        ):
            raise NoValueError("the clock has no such time")
        day = _checked(given.date) if isinstance(given.date, Date) else None
        return Time(
            hour, minute, second, day if isinstance(day, Date) else None, *_whole_fields(given.offset)
        )
    duration = Duration(*_whole_fields(given.months, given.seconds, given.years))
    if duration == Duration():
        raise NoValueError("the duration has no known length")
    return duration


def _whole_fields(*fields: int | None) -> tuple[int | None, ...]:
    for field in fields:
        if field is not None:
            if type(field) is not int:
                raise NoValueError("the fields of a date, time or duration must be ints")
            within_limit(field)
    return fields


def _checked_pair(pair: Pair) -> Pair:
    label: object = pair.label
    inner: object = pair.value
    if isinstance(label, str) and not isinstance(inner, Pair):
        value = to_value(inner)
        if not isinstance(value, str | bool | Pair):
            return Pair(_to_text(label), value)
    raise NoValueError("a pair is a text and a number, date, time or duration")
