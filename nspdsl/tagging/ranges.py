"""Gives one end of a range what only the other end spells out: "4 to 5 million", "500-400 BC", "2-4 pm"."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from nspdsl.tagging.dates import RANGE_WORDS
from nspdsl.tagging.mentions import Mention
from nspdsl.tagging.times import read_meridiem
from nspdsl.tagging.tokens import Tokens
from nspdsl.tagging.units import PERCENT, is_currency
from nspdsl.values import Date, Number, Time, is_on_calendar


def complete_ranges(tokens: Tokens, mentions: list[Mention]) -> None:
    """Fills in, in place, the scale, unit, year, era or half of the day that two neighbours share."""
    for low, high in pairwise(mentions):
        link = tokens.words[low.stop]
        if low.is_ordinal or high.is_ordinal or low.is_period or high.is_period:
            continue
        if tokens.words[low.after] in ("±", "+") and "".join(tokens.words[low.after : high.first]) in (
            "±",
            "+/-",
            "+-",
        ):
            _share_with_margin(low, high)
        if link not in RANGE_WORDS or high.first != low.stop + 1:
            continue
        is_span = link not in ("and", "&") or "between" in tokens.words[max(low.first - 2, 0) : low.first]
        if isinstance(high.value, Date):
            _share_year(tokens, low, high, high.value, is_span)
        elif isinstance(high.value, Time) and is_span:
            _share_half_of_day(tokens, low, high, high.value)
        elif isinstance(low.value, Date) and isinstance(high.value, int) and link == "-":
            _share_leading_era(tokens, low, low.value, high, high.value)
        elif is_span and isinstance(low.value, int | Fraction) and isinstance(high.value, int | Fraction):
            if _is_a_change(tokens, low, high):
                continue
            _share_unit(tokens, low, high)
            _share_scale(low, low.value, high, high.value)


def _share_with_margin(middle: Mention, margin: Mention) -> None:
    """Gives the 18.2 of "18.2 ± 0.4 kg" its unit and scale. In "470 ± 5%" the margin is a share."""
    if not isinstance(middle.value, int | Fraction) or not isinstance(margin.value, int | Fraction):
        return
    if middle.scale == 1 and -1000 < middle.value < 1000 and margin.scale > 1:
        middle.value, middle.scale = middle.value * margin.scale, margin.scale
    if margin.unit != PERCENT or -100 < middle.value < 100:
        middle.unit = middle.unit or margin.unit
    margin.unit = margin.unit or middle.unit


def _is_a_change(tokens: Tokens, low: Mention, high: Mention) -> bool:
    """True for a step and its result, which are no range: "rose 3% to 4 million", "by a third to 15%"."""
    if low.unit is not None:
        return low.unit != high.unit and (high.unit is not None or not is_currency(low.unit))
    is_share = isinstance(low.value, Fraction) and low.value < 1 and tokens.words[low.stop - 1].isalpha()
    return is_share or (low.scale > high.scale and high.unit == PERCENT)


def _share_scale(low: Mention, low_value: Number, high: Mention, high_value: Number) -> None:
    if high.scale <= low.scale or low.scale > 100 or high.scale % low.scale:
        return
    if not high_value or not -1000 < low_value < 1000:
        return
    scaled = low_value * (high.scale // low.scale)
    ratio = abs(Fraction(scaled, high_value))
    # "From 500 to 2 million" means what it says, and so does "from five hundred to two thousand".
    if Fraction(1, 100) <= ratio < (5 if low.scale == 1 else 1):
        low.value, low.scale = scaled, high.scale


def _share_unit(tokens: Tokens, low: Mention, high: Mention) -> None:
    if low.unit is None:
        if not _is_year(tokens, low) or _is_year(tokens, high):  # "rose in 2010 to 15%"
            low.unit = high.unit
    elif high.unit is None and is_currency(low.unit):
        # "$4-5" and "$4 to 5 million", but not "gave $4 to 5 people".
        is_range = tokens.words[low.stop] == "-" or high.scale > low.scale
        high.unit = low.unit if is_range else None


def _is_year(tokens: Tokens, mention: Mention) -> bool:
    return tokens.is_digits(mention.first) and len(tokens.words[mention.first]) == 4


def _share_year(tokens: Tokens, low: Mention, high: Mention, end: Date, is_span: bool) -> None:
    start = low.value
    if end.year is None:
        return
    if isinstance(start, Date) and start.year is None and start.month and end.month:
        wraps = (start.month, start.day or 0) > (end.month, end.day or 31)
        dated = replace(start, year=end.year - wraps)
        if is_on_calendar(dated) and (is_span or not wraps):
            low.value = dated
    elif isinstance(start, int) and end.month is None and low.unit is None and start > 0:
        has_era = not tokens.is_digits(high.stop - 1)
        if has_era and end.year < 0 and start > -end.year:
            low.value = Date(-start)
        elif has_era and start < end.year:
            low.value = Date(start)


def _share_leading_era(tokens: Tokens, low: Mention, start: Date, high: Mention, end: int) -> None:
    """The 81 of "AD 79-81"."""
    if (
        start.month is None
        and not tokens.is_digits(low.first)
        and high.unit is None
        and end > (start.year or 0)
    ):
        high.value = Date(end)


def _share_half_of_day(tokens: Tokens, low: Mention, high: Mention, end: Time) -> None:
    if not _has_meridiem(tokens, high) or _has_meridiem(tokens, low) or low.unit is not None:
        return
    start = Time(low.value) if isinstance(low.value, int) else low.value
    if not isinstance(start, Time) or not 1 <= start.hour <= 12 or not tokens.is_digits(low.stop - 1):
        return
    # The start is the last moment before the end at which a 12-hour clock shows it.
    hours_before = (end.hour - start.hour) % 12
    if hours_before == 0 and start.minute >= end.minute:
        hours_before = 12
    low.value = replace(start, hour=(end.hour - hours_before) % 24)


def _has_meridiem(tokens: Tokens, mention: Mention) -> bool:
    return any(read_meridiem(tokens, index) for index in range(mention.first, mention.stop))
