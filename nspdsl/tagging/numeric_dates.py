"""Reads dates and year ranges written with digits and separators: 1942-03-07, 13/4/1942, 1941–45."""

from typing import Final

from nspdsl.tagging.context import is_content_word, is_plural_noun
from nspdsl.tagging.currencies import currency_before
from nspdsl.tagging.mentions import Mention
from nspdsl.tagging.months import month_numbers
from nspdsl.tagging.tokens import Tokens
from nspdsl.tagging.units import unit_at
from nspdsl.values import Date, is_on_calendar

_SEPARATORS: Final = ("-", "/", ".")
_LONGEST_RANGE_ACROSS_CENTURIES: Final = 30


def read_numeric_dates(tokens: Tokens, index: int) -> list[Mention]:
    """The date at the token, with only the fields that are certain, or the two years of a range."""
    separator = tokens.words[index + 1]
    if separator not in _SEPARATORS or not tokens.is_digits(index) or len(tokens.words[index]) > 4:
        return []
    # A hyphen may join two whole dates, where other separators continue a code or an address.
    if separator != "-" and tokens.links_digits(index - 1, (separator,)):
        return []
    is_linked = tokens.links(index + 1, (separator,))
    if is_linked and tokens.links(index + 3, (separator,)) and tokens.is_digits(index + 4):
        if len(tokens.words[index + 4]) > 4 or tokens.links_digits(index + 5, (separator,)):
            return []
        first, middle, last = tokens.words[index : index + 5 : 2]
        date = _read_three_fields(tokens, first, middle, last, separator)
        return [Mention(index, index + 5, date)] if date else []
    if is_linked and separator == "/" and (date := _read_two_fields(tokens, index)):
        return [Mention(index, index + 3, date)]
    return _read_year_range(tokens, index) if separator != "." else []


def _read_two_fields(tokens: Tokens, index: int) -> Date | None:
    """A month and year (12/2015), or a day and month that can't be a fraction or swapped (on 4/22)."""
    first, last = tokens.words[index], tokens.words[index + 2]
    if len(first) > 2 or not last.isdecimal() or tokens.words[index + 3] == "of":
        return None
    if len(last) == 4:
        is_fraction = first == "1" and last.endswith("00")
        return (
            Date(int(last), int(first))
            if 1 <= int(first) <= 12 and 1900 <= int(last) <= 2100 and not is_fraction
            else None
        )
    if len(last) > 2 or tokens.words[index - 1] != "on" or is_content_word(tokens, index + 3):
        return None
    possible = _possible_orders(None, int(first), int(last))
    return possible[0] if len(possible) == 1 else None


def _possible_orders(year: int | None, first: int, second: int) -> list[Date]:
    return list(filter(is_on_calendar, {Date(year, first, second), Date(year, second, first)}))


def _read_three_fields(tokens: Tokens, first: str, middle: str, last: str, separator: str) -> Date | None:
    month = int(middle) if middle.isdecimal() and len(middle) <= 2 else None
    if len(first) == 4 and len(last) <= 2:
        month = month_numbers().get(middle, month)
        date = Date(int(first), month, int(last))
        return date if month is not None and is_on_calendar(date) else None
    # With hyphens, three short numbers are more often a team's record than a date.
    if month is None or len(first) > 2 or not (len(last) == 4 or (len(last) == 2 and separator == "/")):
        return None
    year = int(last) if len(last) == 4 else None
    possible = _possible_orders(year, int(first), month)
    if len(possible) == 2 and (is_day_first := tokens.conventions.is_day_first) is not None:
        return Date(year, month, int(first)) if is_day_first else Date(year, int(first), month)
    if len(possible) == 2:
        return Date(year) if year else None
    return possible[0] if possible else None


def _read_year_range(tokens: Tokens, index: int) -> list[Mention]:
    """Both years of "1941–45" or "1999/00". What can't be a range may be a month: "1942-03"."""
    first, separator, last = tokens.words[index : index + 3]
    if len(first) != 4 or not 1000 <= int(first) <= 2100 or not last.isdecimal() or len(last) > 2:
        return []
    if currency_before(tokens, index) or tokens.links_digits(index + 3, (".", ",", ":")):
        return []
    is_spaced = not tokens.links(index + 1, (separator,))
    following = tokens.words[index + 3]
    if following in month_numbers() or tokens.is_glued_letters(index + 3) or following == "%":
        return []
    if is_spaced and (len(last) == 1 or unit_at(tokens, index + 3) or is_plural_noun(tokens, index + 3)):
        return []
    start, period = int(first), 10 ** len(last)
    end = start - start % period + int(last)
    if end <= start and len(last) == 2 and end + period - start <= _LONGEST_RANGE_ACROSS_CENTURIES:
        end += period
    if end > start:
        return [Mention(index, index + 1, start), Mention(index + 2, index + 3, end)]
    if not is_spaced and len(last) == 2 and 1 <= int(last) <= 12:
        return [Mention(index, index + 3, Date(start, int(last)))]
    return []
