"""A date or a time, moved by a length of time."""

import datetime
from typing import Final, TypeVar

from nspdsl.language.arithmetic import within_limit
from nspdsl.language.chronology import (
    CYCLE_DAYS,
    CYCLE_YEARS,
    from_zero,
    seconds_since_midnight,
    split_cycles,
)
from nspdsl.language.failures import NoValueError
from nspdsl.printing import format_number, shorten
from nspdsl.values import SECONDS_IN, Date, Duration, Number, Time, is_on_calendar, most_days

_Moment = TypeVar("_Moment", Date, Time)

# Every place in the cycle of leap years, and a century's year that is none.
_SAMPLE_YEARS: Final = range(2095, 2105)


def shifted(moment: _Moment, lengths: tuple[Number | Duration, ...], sign: int = 1) -> _Moment:
    """Moved by each length in turn. A number that gets here has no unit, and so no length."""
    for length in lengths:
        if not isinstance(length, Duration):
            number = shorten(format_number(length))
            raise NoValueError(f'{number} has no unit of time; give it one, as in convert({number},"days")')
        moment = (
            _later_date(moment, length, sign)
            if isinstance(moment, Date)
            else _later_time(moment, length, sign)
        )
    return moment


def _later_time(time: Time, length: Duration, sign: int) -> Time:
    if length.seconds is None:
        raise NoValueError(f"the length of {length} in seconds is unknown")
    minutes, second = divmod((seconds_since_midnight(time) + sign * length.seconds) % SECONDS_IN["day"], 60)
    return Time(*divmod(minutes, 60), None if time.second is None and not second else second)


def _later_date(date: Date, length: Duration, sign: int) -> Date:
    if length.seconds is None:
        count, later = (12 * (length.years or 0) if length.months is None else length.months), _months_later
    else:
        (count, rest), later = divmod(length.seconds, SECONDS_IN["day"]), _days_later
        if rest:
            raise NoValueError(f"the time of day on {date} is unknown")
    if date.year is not None:
        return later(date, sign * count)
    # Without a year, only what holds in leap years and in common years alike is known.
    starts = filter(is_on_calendar, (Date(year, date.month, date.day) for year in _SAMPLE_YEARS))
    try:
        ends = {Date(None, end.month, end.day) for end in (later(start, sign * count) for start in starts)}
    except NoValueError:
        raise NoValueError(f"the {'day' if date.month else 'month'} of {date} is unknown") from None
    if len(ends) > 1:
        raise NoValueError(f"the year of {date} is unknown")
    return ends.pop()


def _months_later(date: Date, months: int, /) -> Date:
    if date.month is None and months % 12:
        raise NoValueError(f"the month of {date} is unknown")
    years, month = divmod((date.month or 1) - 1 + months, 12)
    year = _with_era(from_zero(date.year or 1) + years)
    return Date(year, date.month and month + 1, date.day and min(date.day, most_days(month + 1, year)))


def _days_later(date: Date, days: int, /) -> Date:
    if date.month is None or date.day is None:
        raise NoValueError(f"the {'day' if date.month else 'month'} of {date} is unknown")
    cycles, year = split_cycles(date.year or 1)
    more_cycles, days = divmod(days, CYCLE_DAYS)
    end = datetime.date(year, date.month, date.day) + datetime.timedelta(days)
    return Date(_with_era(end.year + (cycles + more_cycles) * CYCLE_YEARS), end.month, end.day)


def _with_era(counted: int) -> int:
    """The year of one that is counted from 1 BC as 0."""
    within_limit(counted)
    return counted if counted > 0 else counted - 1
