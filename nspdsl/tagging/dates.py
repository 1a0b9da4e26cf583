"""Reads dates that have a month name or an era: "March 3, 1942", "22-23 February", "500 BC"."""

from typing import Final, NamedTuple

from nspdsl.tagging.cardinals import ORDINAL_SUFFIXES, SCALES, read_below_hundred, read_cardinal
from nspdsl.tagging.context import is_content_word, is_plural_noun
from nspdsl.tagging.currencies import currency_before
from nspdsl.tagging.mentions import Mention
from nspdsl.tagging.months import month_numbers
from nspdsl.tagging.numerals import read_numeral
from nspdsl.tagging.times import read_time
from nspdsl.tagging.tokens import Tokens, word_set
from nspdsl.tagging.units import unit_at
from nspdsl.values import Date, is_on_calendar

RANGE_WORDS: Final = word_set("- — to until till through thru and or &")

_ERAS: Final = (
    (("b", ".", "c", ".", "e"), -1),
    (("b", ".", "c"), -1),
    (("a", ".", "d"), 1),
    (("c", ".", "e"), 1),
    (("bce",), -1),
    (("bc",), -1),
    (("ad",), 1),
    (("ce",), 1),
)
_ERA_STARTS: Final = frozenset(spelling[0] for spelling, _ in _ERAS)
_ALSO_ORDINARY_WORDS: Final = word_set("may march mar august")
_FOLLOWS_A_YEAR: Final = word_set("in at and to by the when he she it they")
_INTRODUCES_A_DATE: Final = word_set("on since until till from between")


class _Field(NamedTuple):
    value: int
    first: int
    stop: int


def read_dates(tokens: Tokens, index: int) -> list[Mention]:
    """The date at the token, or both ends of a range of days. An impossible date gives its bare numbers."""
    if tokens.words[index] in month_numbers():
        return _read_month_first(tokens, index)
    if year := _read_era_year(tokens, index):
        return [Mention(index, year.stop, Date(year.value))]
    return _read_day_first(tokens, index)


def _read_day_first(tokens: Tokens, index: int) -> list[Mention]:
    day = _read_day(tokens, index)
    if day is None or currency_before(tokens, index) or _ends_a_name(tokens, index):
        return []
    days = [day]
    if last_day := _read_last_day(tokens, day):
        days.append(last_day)
    stop = days[-1].stop
    is_dotted = tokens.words[stop] == "." and tokens.words[stop + 1] in month_numbers()
    is_linked = tokens.words[stop] == "of" or tokens.links(stop, ("-", "/")) or is_dotted
    month = _read_month(tokens, stop + 1 if is_linked else stop)
    if month is None:
        return []
    year = _read_year(tokens, month.stop, after_day_first=True)
    is_spelled = not tokens.is_digits(index)
    if is_dotted and (
        year is None or not _is_abbreviated(tokens, month.first)
    ):  # "It fell to 5. May 1942 was…"
        return []
    if is_spelled and tokens.words[stop] != "of" and year is None:  # "the first May election"
        return []
    if year is None and not _is_surely_a_month(tokens, month.first, index):
        return []
    return _build(index, days, month, year)


def _ends_a_name(tokens: Tokens, index: int) -> bool:
    return tokens.is_glued(index) and tokens.words[index - 1].isalpha()


def _read_month_first(tokens: Tokens, index: int) -> list[Mention]:
    month = _read_month(tokens, index)
    if month is None:
        return []
    start = _skip_abbreviation_dot(tokens, month.stop)
    start = start + 1 if tokens.links(start, ("-", "/")) else tokens.skip(start, "the")
    day = _read_day(tokens, start, allows_cardinal_words=True)
    if day is None or _read_era_year(tokens, start):
        return _read_month_and_year(tokens, month)
    days = [day]
    last_day = _read_last_day(tokens, day)
    if last_day and not _counts_something(tokens, last_day) and not _read_month(tokens, last_day.stop):
        days.append(last_day)
    year = _read_year(tokens, days[-1].stop)
    if year is None and not _is_month_and_day(tokens, month, day):
        return []
    return _build(index, days, month, year)


def _read_month_and_year(tokens: Tokens, month: _Field) -> list[Mention]:
    """A date such as "May 1942", or the "March" of "March to May 1942"."""
    if year := _read_year(tokens, tokens.skip(month.stop, "of")):
        return [Mention(month.first, year.stop, Date(year.value, month.value))]
    last_month = _read_month(tokens, month.stop + 1) if tokens.words[month.stop] in RANGE_WORDS else None
    if last_month and _read_year(tokens, tokens.skip(last_month.stop, "of")):
        return [Mention(month.first, month.stop, Date(month=month.value))]
    return []


def _is_month_and_day(tokens: Tokens, month: _Field, day: _Field) -> bool:
    """False for "in March 15 people died", "you may 3" and "May two rivals meet"."""
    if not _is_surely_a_month(tokens, month.first, month.first) or unit_at(tokens, day.stop):
        return False
    if not tokens.is_digits(day.first):
        return not is_content_word(tokens, day.stop) and tokens.words[day.stop] not in ("of", "-")
    is_whole_month = tokens.words[month.first - 1] in ("in", "during", "last", "this")
    return not (is_whole_month and is_plural_noun(tokens, day.stop)) and day.value <= 39


def _build(first: int, days: list[_Field], month: _Field, year: _Field | None) -> list[Mention]:
    dates = [Date(year.value if year else None, month.value, day.value) for day in days]
    if not all(map(is_on_calendar, dates)):
        return [Mention(field.first, field.stop, field.value) for field in [*days, *filter(None, [year])]]
    stop = year.stop if year else max(month.stop, days[-1].stop)
    if len(days) == 1:
        return [Mention(first, stop, dates[0])]
    return [Mention(first, days[0].stop, dates[0]), Mention(days[1].first, stop, dates[1])]


def _read_day(tokens: Tokens, index: int, *, allows_cardinal_words: bool = False) -> _Field | None:
    word = tokens.words[index]
    if not word.isdecimal():
        spelled = read_below_hundred(tokens, index)
        if spelled is None or not (spelled.is_ordinal or allows_cardinal_words):
            return None
        return (
            None if tokens.words[spelled.stop] in SCALES else _Field(int(spelled.value), index, spelled.stop)
        )
    stop = index + 1
    if len(word) > 2 or tokens.links_digits(stop, (".", ":")) or tokens.links_digits(index - 1, (".", ":")):
        return None
    if tokens.words[stop] in SCALES or (
        tokens.links_digits(stop, (",",)) and len(tokens.words[stop + 1]) == 3
    ):
        return None
    if tokens.words[stop] in ORDINAL_SUFFIXES:
        stop += 1
    return _Field(int(word), index, stop)


def _read_last_day(tokens: Tokens, first_day: _Field) -> _Field | None:
    """The second day of "22-23" or "3 to 5"."""
    link = tokens.words[first_day.stop]
    if link not in RANGE_WORDS and link != "/":
        return None
    day = _read_day(tokens, tokens.skip(first_day.stop + 1, "the"))
    return day if day and first_day.value < day.value <= 31 else None


def _counts_something(tokens: Tokens, field: _Field) -> bool:
    following = tokens.skip_hyphen(field.stop)
    return bool(
        is_plural_noun(tokens, following) or unit_at(tokens, following) or read_time(tokens, field.first)
    )


def _read_month(tokens: Tokens, index: int) -> _Field | None:
    number = month_numbers().get(tokens.words[index])
    return _Field(number, index, index + 1) if number else None


def _is_surely_a_month(tokens: Tokens, index: int, date_start: int) -> bool:
    """False for the verbs in "5 may be enough" and "they march 10 abreast"."""
    if tokens.words[index] not in _ALSO_ORDINARY_WORDS or not tokens.written(index).islower():
        return True
    is_whole_text = date_start == 0 and tokens.count <= 3
    return is_whole_text or tokens.words[date_start - 1] in _INTRODUCES_A_DATE


def _is_abbreviated(tokens: Tokens, index: int) -> bool:
    word = tokens.words[index]
    return word in month_numbers() and word not in ("may", "june", "july") and len(word) <= 4


def _skip_abbreviation_dot(tokens: Tokens, index: int) -> int:
    return tokens.skip(index, ".") if _is_abbreviated(tokens, index - 1) else index


def _read_year(tokens: Tokens, index: int, *, after_day_first: bool = False) -> _Field | None:
    """The year that ends a date, unless it is a count: "on March 3, 400 ships left"."""
    index = _skip_abbreviation_dot(tokens, index)
    has_comma = tokens.words[index] == ","
    if has_comma or (tokens.links(index, ("-", "/")) and len(tokens.words[index + 1]) == 4):
        index += 1
    if year := _read_era_year(tokens, index):
        return year
    number = read_cardinal(tokens, index)
    if number is None or number.is_ordinal or not isinstance(number.value, int):
        return None
    value, stop = number.value, number.stop
    is_recent = 1000 <= value <= 2100
    if not tokens.is_digits(index):
        is_count = not is_recent or is_content_word(tokens, stop) or tokens.words[stop] == "of"
    elif stop != index + 1 or not 100 <= value <= 9999 or tokens.words[index][0] == "0":
        return None
    elif tokens.is_glued_letters(stop) or _is_measure(tokens, stop, is_recent):
        is_count = True
    elif is_recent:
        is_count = has_comma and after_day_first and is_plural_noun(tokens, stop)
    elif has_comma:
        is_count = tokens.words[stop].isalpha() and tokens.words[stop] not in _FOLLOWS_A_YEAR
    else:
        is_count = is_plural_noun(tokens, stop) or tokens.words[stop] == "of"
    return None if is_count else _Field(value, index, stop)


def _is_measure(tokens: Tokens, index: int, is_recent: bool) -> bool:
    """Whether a unit shows the digits before it to be no year. "The May 1942 Cup" has a year all the same."""
    if unit_at(tokens, tokens.skip_hyphen(index)) is None:
        return False
    return not is_recent or is_plural_noun(tokens, index) or tokens.words[index] in ("%", "km", "feet")


def _read_era_year(tokens: Tokens, index: int) -> _Field | None:
    """A year such as "500 BC" or "AD 79". BC years are negative."""
    era = _read_era(tokens, index)
    if era is None and not tokens.is_digits(index):
        return None
    numeral = read_numeral(tokens, era.stop if era else index)
    if numeral is None or not isinstance(numeral.value, int) or not 0 < numeral.value < 10**7:
        return None
    if era is not None:
        return _Field(numeral.value, index, numeral.stop) if era.value > 0 else None
    era = _read_era(tokens, numeral.stop)
    return _Field(numeral.value * era.value, index, era.stop) if era else None


def _read_era(tokens: Tokens, index: int) -> _Field | None:
    """An era, as the sign that it gives a year."""
    if tokens.words[index] not in _ERA_STARTS or tokens.written(index) in ("ad", "Ad"):
        return None
    for spelling, sign in _ERAS:
        if tokens.reads(index, *spelling):
            stop = index + len(spelling)
            return _Field(sign, index, tokens.skip(stop, ".") if len(spelling) > 1 else stop)
    return None
