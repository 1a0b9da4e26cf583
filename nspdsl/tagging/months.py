"""Month names and lengths."""

from __future__ import annotations

from functools import cache

from nspdsl.values import Date


@cache
def month_numbers() -> dict[str, int]:
    """Each English month name and abbreviation, in lower case, with its number."""
    # Imported on first use: dateutil's parser takes longer to load than all of the tagger.
    from dateutil.parser import parserinfo

    return {name.lower(): number for number, names in enumerate(parserinfo.MONTHS, 1) for name in names}


def is_possible(date: Date) -> bool:
    """Whether some day of the Gregorian calendar has all of the date's known fields."""
    if date.year == 0 or (date.month is not None and not 1 <= date.month <= 12):
        return False
    return date.day is None or 1 <= date.day <= _most_days(date.month, date.year)


def _most_days(month: int | None, year: int | None) -> int:
    if month != 2:
        return 30 if month in (4, 6, 9, 11) else 31
    if year is None:
        return 29
    counted = year + 1 if year < 0 else year  # there is no year 0, so 1 BC is a leap year
    return 29 if counted % 4 == 0 and (counted % 100 != 0 or counted % 400 == 0) else 28
