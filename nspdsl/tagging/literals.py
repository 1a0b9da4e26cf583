"""Reads a string that is one value and nothing else, such as a binding typed on the command line."""

import re
from fractions import Fraction
from typing import Final

from nspdsl.limits import MAX_DIGITS
from nspdsl.tagging.months import month_numbers
from nspdsl.tagging.numerals import checked_number
from nspdsl.tagging.scanner import scan
from nspdsl.tagging.tags import check_length
from nspdsl.tagging.tokens import Tokens
from nspdsl.tagging.units import is_currency
from nspdsl.values import SECONDS_IN, Date, Duration, Value

_MONTHS_IN: Final = {"year": 12, "month": 1}
_RATIO: Final = re.compile(rf"(-?\d{{1,{MAX_DIGITS}}}) ?/ ?(\d{{1,{MAX_DIGITS}}})")
# In prose "1,3" may be a list, but one value has no other reading. "1,250" stays a thousand and more.
_DECIMAL_COMMA: Final = re.compile(r"\A([^\w.,]*+(?:\d++(?=,\d\d?\b)|\d{1,3}(?=,\d{4})|0)),(?=\d+[^\d,]*\Z)")


def read_value(text: str) -> Value | None:
    """The number, date, time or duration that the whole string spells, or None.

    Raises LimitError for a text or a number that is too long.
    """
    check_length(text)
    tokens = Tokens(_DECIMAL_COMMA.sub(r"\1.", text.strip().removeprefix("+")), hides_identifiers=False)
    if ratio := _RATIO.fullmatch(tokens.text):
        return checked_number(Fraction(int(ratio[1]), int(ratio[2]))) if int(ratio[2]) else None
    if tokens.count == 1 and tokens.words[0] in month_numbers():
        return Date(month=month_numbers()[tokens.words[0]])
    return _read_length_of_time(tokens) or _read_sole_mention(tokens)


def _read_length_of_time(tokens: Tokens) -> Duration | None:
    """A duration as it prints: "2 minutes 35 seconds", "-5 years 8 months"."""
    first = tokens.skip(0, "-")
    counts = tokens.words[first : tokens.count : 2]
    units = [word.removesuffix("s") for word in tokens.words[first + 1 : tokens.count : 2]]
    if not units or len(counts) != len(units) or len(set(units)) != len(units):
        return None
    if not all(count.isdecimal() and len(count) <= MAX_DIGITS for count in counts):
        return None
    for sizes in (SECONDS_IN, _MONTHS_IN):
        if sizes.keys() >= set(units):
            length = sum(int(count) * sizes[unit] for count, unit in zip(counts, units, strict=True))
            length = -length if first else length
            return Duration(seconds=length) if sizes is SECONDS_IN else Duration(months=length)
    return None


def _read_sole_mention(tokens: Tokens) -> Value | None:
    mentions = scan(tokens)
    if len(mentions) != 1 or mentions[0].first != 0 or mentions[0].is_period:
        return None
    mention = mentions[0]
    if (mention.after if is_currency(mention.unit) else mention.stop) != tokens.count:
        return None
    return checked_number(mention.value) if isinstance(mention.value, int | Fraction) else mention.value
