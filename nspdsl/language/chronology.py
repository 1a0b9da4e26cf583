"""Order and distance among dates, times and durations, with unknown fields kept unknown."""

import datetime
from dataclasses import replace
from itertools import permutations
from typing import Final

from dateutil.relativedelta import relativedelta

from nspdsl.language.failures import NoValueError
from nspdsl.values import SECONDS_IN, Date, Duration, Time

# The Gregorian calendar repeats every 400 years, which brings any year into the range of `datetime`.
CYCLE_YEARS: Final = 400
CYCLE_DAYS: Final = 146_097
_LEAP_YEAR: Final = 2000
_COMMON_YEAR: Final = 2001
_SHORTEST_IN_DAYS: Final = {"month": 28, "year": 365}


def compare_dates(left: Date, right: Date) -> int:
    """Negative, zero or positive. Dates that both lack a year are taken to lie in the same one."""
    if left == right:
        return 0
    for name in ("year", "month", "day"):
        ours: int | None = getattr(left, name)
        theirs: int | None = getattr(right, name)
        if ours is None or theirs is None:
            if ours != theirs or name != "year":
                raise _missing(name, left, right)
        elif ours != theirs:
            return ours - theirs
    return 0


def compare_times(left: Time, right: Time) -> int:
    """The seconds from right to left, by their dates and their offsets too where both have them."""
    seconds = seconds_since_midnight(left) - seconds_since_midnight(right)
    if left.offset is not None and right.offset is not None:
        seconds -= 60 * (left.offset - right.offset)
    if left.date and right.date and left.date != right.date:
        # A log may state the year only once.
        ours, theirs = (
            replace(own, year=own.year or other.year) for own, other in permutations((left.date, right.date))
        )
        seconds += completed_units(between_dates(ours, theirs), "second")
    return seconds


def compare_durations(left: Duration, right: Duration) -> int:
    """Negative, zero or positive, by the finest measure that both have."""
    if left.seconds is not None and right.seconds is not None:
        return left.seconds - right.seconds
    for unit in ("month", "year"):
        ours, theirs = _length(left, unit), _length(right, unit)
        if ours is None or theirs is None:
            continue
        # A tie in a coarse unit settles nothing if one of the two is known more finely.
        if ours != theirs or left == right:
            return ours - theirs
    raise NoValueError(f"{left} and {right} aren't known precisely enough to compare")


def between_dates(end: Date, start: Date) -> Duration:
    """The signed duration from start to end, as finely as both are known."""
    if (end.year is None) != (start.year is None):
        raise _missing("year", end, start)
    years = None if end.year is None or start.year is None else from_zero(end.year) - from_zero(start.year)
    if end.month is None or start.month is None:
        if years is None:
            raise _missing("month", end, start)
        return Duration(years=years)
    if end.day is None or start.day is None:
        return Duration(months=12 * (years or 0) + end.month - start.month)
    last, first = (end.month, end.day), (start.month, start.day)
    if end.year is not None and start.year is not None:
        return _between_days((end.year, *last), (start.year, *first))
    in_leap_year = _between_days((_LEAP_YEAR, *last), (_LEAP_YEAR, *first))
    if (2, 29) in (last, first):
        return in_leap_year
    in_common_year = _between_days((_COMMON_YEAR, *last), (_COMMON_YEAR, *first))
    # Without a year, only what holds in leap years and in common years alike is known.
    return Duration(
        months=in_leap_year.months if in_leap_year.months == in_common_year.months else None,
        seconds=in_leap_year.seconds if in_leap_year.seconds == in_common_year.seconds else None,
    )


def between_times(end: Time, start: Time) -> Duration:
    return Duration(seconds=compare_times(end, start))


def between_durations(left: Duration, right: Duration) -> Duration:
    if left.seconds is not None and right.seconds is not None:
        return Duration(seconds=left.seconds - right.seconds)
    if left.seconds is None and right.seconds is None:
        if left.months is not None and right.months is not None:
            return Duration(months=left.months - right.months)
        if left.years is not None and right.years is not None:
            return Duration(years=left.years - right.years)
    raise NoValueError(f"{left} and {right} aren't measured in the same units")


def magnitude(duration: Duration) -> Duration:
    months, seconds, years = duration.months, duration.seconds, duration.years
    return Duration(months and abs(months), seconds and abs(seconds), years and abs(years))


def completed_units(duration: Duration, unit: str) -> int:
    """The whole length of a duration in years, months, days, hours, minutes or seconds."""
    length = _length(duration, unit)
    if length is None:
        raise NoValueError(f"the length of {duration} in {unit}s is unknown")
    return length


def _length(duration: Duration, unit: str) -> int | None:
    if unit in SECONDS_IN:
        return None if duration.seconds is None else _truncate(duration.seconds, SECONDS_IN[unit])
    if duration.months is not None:
        return _truncate(duration.months, 12 if unit == "year" else 1)
    if duration.seconds is not None and abs(duration.seconds) < _SHORTEST_IN_DAYS[unit] * SECONDS_IN["day"]:
        return 0
    return duration.years if unit == "year" else None


def _between_days(end: tuple[int, int, int], start: tuple[int, int, int]) -> Duration:
    sign = 1 if end >= start else -1
    later, earlier = max(end, start), min(end, start)
    later_cycles, later_year = split_cycles(later[0])
    earlier_cycles, earlier_year = split_cycles(earlier[0])
    # One cycle is lent to the later day, so that it stays the later one.
    last = datetime.date(later_year + CYCLE_YEARS, *later[1:])
    first = datetime.date(earlier_year, *earlier[1:])
    cycles = later_cycles - earlier_cycles - 1
    gap = relativedelta(last, first)
    months = 12 * (gap.years + cycles * CYCLE_YEARS) + gap.months
    days = (last - first).days + cycles * CYCLE_DAYS
    return Duration(months=sign * months, seconds=sign * days * SECONDS_IN["day"])


def from_zero(year: int) -> int:
    """The year as astronomers count it, with 1 BC as 0."""
    return year + 1 if year < 0 else year


def split_cycles(year: int) -> tuple[int, int]:
    cycles, rest = divmod(from_zero(year) - 1, CYCLE_YEARS)
    return cycles, rest + 1


def seconds_since_midnight(time: Time) -> int:
    return (time.hour * 60 + time.minute) * 60 + (time.second or 0)


def _truncate(length: int, size: int) -> int:
    return length // size if length >= 0 else -(-length // size)


def _missing(field: str, left: Date, right: Date) -> NoValueError:
    vague = left if getattr(left, field) is None else right
    return NoValueError(f"the {field} of {vague} is unknown")
