"""Reads the dates of logs and citations: "2019 Mar 14", "30-Sep-24", "Thu Feb 20 09:01:44 2020"."""

import re
from dataclasses import replace
from typing import Final

from nspdsl.tagging.context import is_content_word
from nspdsl.tagging.currencies import currency_before
from nspdsl.tagging.dates import read_dates
from nspdsl.tagging.mentions import Mention
from nspdsl.tagging.months import month_numbers
from nspdsl.tagging.tokens import Tokens, word_set
from nspdsl.values import Date, Time, is_on_calendar

_SHORT_YEAR_LAST: Final = re.compile(
    r"""(\d\d?) (?: ([-/.]?) ([A-Za-z]{3,9}) \2 \d\d (?![-/]\d)
                  | (?:st|nd|rd|th)? [ ]([A-Za-z]{3,9})[ ] (?:'\d\d | \d\d(?=[ ]*(?:$|[\n\t|])|[ ]\d\d:)) )
        (?![\w%]|[.,]\d)""",
    re.VERBOSE,
)
_YEAR_FIRST: Final = re.compile(
    r"\d{4}[ -]([A-Z][A-Za-z]{2,8})\b(?:\.?[ ](\d\d?)(?![\w%]|[.,:]\d|[ ]\d++(?!:)))?"
)
_WEEKDAYS: Final = word_set("mon tue wed thu fri sat sun")
_BEFORE_A_YEAR_ALONE: Final = word_set("in by the of since until from to")


def read_stamp(tokens: Tokens, index: int) -> list[Mention]:
    """The date at the token, if it starts with its year or ends in two digits of it, which fix no century."""
    if not tokens.is_digits(index) or month_numbers().keys().isdisjoint(tokens.words[index + 1 : index + 3]):
        return []
    if currency_before(tokens, index):
        return []
    if tokens.is_year(index):
        return _read_year_first(tokens, index)
    match = _SHORT_YEAR_LAST.match(tokens.text, tokens.starts[index])
    month = month_numbers().get((match[3] or match[4]).lower()) if match else None
    if match is None or month is None or not is_on_calendar(date := Date(None, month, int(match[1]))):
        return []
    return [Mention(index, tokens.index_from(index, match.end()), date)]


def _read_year_first(tokens: Tokens, index: int) -> list[Mention]:
    match = _YEAR_FIRST.match(tokens.text, tokens.starts[index])
    if match is None or match[1].lower() not in month_numbers():
        return []
    later = read_dates(tokens, tokens.index_from(index, match.start(1)))
    if any(isinstance(mention.value, Date) and mention.value.year for mention in later):
        return []
    stop = tokens.index_from(index, match.end())
    is_abbreviated = len(match[1]) == 3 and match[1] != "May"
    if not is_abbreviated and tokens.words[index - 1] in _BEFORE_A_YEAR_ALONE:  # "the 1963 March on…"
        return []
    if match[2] and not later:  # "2019 May 14 km"
        return []
    goes_on = is_content_word(tokens, stop) if is_abbreviated else tokens.words[stop].isalpha()
    if not match[2] and (goes_on or tokens.is_digits(stop)):
        return []
    date = Date(
        int(tokens.words[index]), month_numbers()[match[1].lower()], int(match[2]) if match[2] else None
    )
    return [Mention(index, stop, date)] if is_on_calendar(date) else []


def join_late_years(tokens: Tokens, mentions: list[Mention]) -> list[Mention]:
    """The mentions, with the year that follows the time in "Wed Aug 16 11:45:00 UTC 2023" put in its date."""
    joined: list[Mention] = []
    for mention in mentions:
        if len(joined) > 1 and (date := _date_with_year(tokens, joined[-2], joined[-1], mention)):
            joined[-2].value = date
        else:
            joined.append(mention)
    return joined


def _date_with_year(tokens: Tokens, day: Mention, time: Mention, year: Mention) -> Date | None:
    if not (isinstance(time.value, Time) and isinstance(day.value, Date) and isinstance(year.value, int)):
        return None
    if day.value.year or day.stop != time.first or year.after != year.first + 1 or year.first > time.stop + 2:
        return None
    zone = tokens.text[tokens.ends[time.stop - 1] : tokens.starts[year.first]]
    if not tokens.is_year(year.first) or zone != zone.upper() or any(sign in zone for sign in "\n\t,;|"):
        return None
    is_stamp = tokens.words[day.first - 1] in _WEEKDAYS or not is_content_word(tokens, year.stop)
    date = replace(day.value, year=year.value)
    return date if is_stamp and is_on_calendar(date) else None
