"""Reads numbers written in digits: 1,250, 4.1, .5, 1 200 000, 1e3, 1.3×10^6, 2^10."""

import re
from fractions import Fraction
from typing import Final

from nspdsl.errors import LimitError
from nspdsl.limits import MAX_DIGITS
from nspdsl.tagging.decimal_commas import read_decimal_comma
from nspdsl.tagging.mentions import ParsedNumber
from nspdsl.tagging.months import month_numbers
from nspdsl.tagging.tokens import SUPERSCRIPTS, Tokens, word_set
from nspdsl.values import Number

_NUMERAL: Final = re.compile(
    r"""
      (?: [1-9]\d{0,2} (?:,\d{3}(?!\d))++
        | [1-9]\d{0,2} (?:'\d{3}(?!\d))++  # Swiss grouping
        | (?<!\d,) [1-9]\d? (?:,\d\d){1,6} ,\d{3} (?!,?\d)  # Indian grouping
        | (?P<spaced> (?<!\b\d[ ]) (?<!\b\d\d[ ]) (?<!\b\d\d\d[ ])  # not within a list
                      (?:(?<!\d[-:/.,]) | (?<=\d[ ]\d{3}-))
                      [1-9]\d{0,2} (?:[ ]\d{3}){1,4} (?![ ]\d{3}\b|[,/:]?\d|-?[^\W\d]) )
        | \d++ )
      (?: \.\d++ (?!\.\d) )?
    | \.\d+
    """,
    re.VERBOSE,
)
_RAISED: Final = rf"⁻?[{SUPERSCRIPTS}]+"
_TIMES_TEN: Final = re.compile(rf"[eE]([-+]?\d++)(?!\w)|[ ]?[x×*][ ]?10(?:\^([-+]?\d+)|({_RAISED}))")
# A superscript on any other base is more likely a footnote.
_POWER: Final = re.compile(rf"\^([-+]?\d++)(?!\.\d)|(?<=\b10)({_RAISED})")
_LOWERED: Final = str.maketrans("⁻" + SUPERSCRIPTS, "-0123456789")
_LABELS: Final = word_set("week day round page chapter section article number no table figure game level")
_SMALLEST_TOO_LONG: Final[int] = 10**MAX_DIGITS
_TOO_LONG: Final = f"a number in the text passes the limit of {MAX_DIGITS:,} digits"
_GROUP_MARKS: Final = str.maketrans("", "", ", '")


class PowerLimitError(LimitError):
    """A power, which ends at the character offset `end`, has too many digits."""

    def __init__(self, end: int) -> None:
        super().__init__(_TOO_LONG)
        self.end = end


def read_numeral(tokens: Tokens, index: int) -> ParsedNumber | None:
    """The number whose digits start at the token."""
    word = tokens.words[index]
    match = _NUMERAL.match(tokens.text, tokens.starts[index]) if word[-1:].isdecimal() else None
    if match is None:
        return None
    if _stands_alone(tokens, index, match):
        return ParsedNumber(_parse_decimal(word), index + 1)
    digits, end = read_decimal_comma(tokens, index) or (match[0].translate(_GROUP_MARKS), match.end())
    value = _parse_decimal(digits)
    if exponent := _TIMES_TEN.match(tokens.text, end):
        value, end = _times_power(value, 10, exponent), exponent.end()
    elif value and (exponent := _POWER.match(tokens.text, end)):
        value, end = _times_power(1, value, exponent), exponent.end()
    return ParsedNumber(value, tokens.index_from(index, end))


def checked_number(value: Number) -> Number:
    """The value, as an int when it is whole. Raises LimitError when it has too many digits."""
    if _is_too_long(value):
        raise LimitError(_TOO_LONG)
    return value.numerator if value.denominator == 1 else value


def _stands_alone(tokens: Tokens, index: int, match: re.Match[str]) -> bool:
    """Whether digits that look like the start of a longer number aren't: "1.2.3", "on March 3 400 ships"."""
    if tokens.links_digits(index - 1, (".",)):
        return True
    before = tokens.words[index - 1]
    return bool(match["spaced"]) and (before in _LABELS or before in month_numbers())


def _parse_decimal(digits: str) -> Number:
    whole, _, decimals = digits.partition(".")
    if len(whole) + len(decimals) > MAX_DIGITS:
        raise LimitError(_TOO_LONG)
    return Fraction(int(whole + decimals), 10 ** len(decimals)) if decimals else int(whole)


def _times_power(factor: Number, base: Number, exponent: re.Match[str]) -> Number:
    """Refuses a result that is far too long before working it out."""
    digits = next(filter(None, exponent.groups())).translate(_LOWERED)
    bits = max(base.numerator, base.denominator).bit_length()
    if len(digits) > MAX_DIGITS or bits * abs(int(digits)) > 8 * MAX_DIGITS:
        raise PowerLimitError(exponent.end())
    value = factor * Fraction(base) ** int(digits)
    if _is_too_long(value):
        raise PowerLimitError(exponent.end())
    return checked_number(value)


def _is_too_long(value: Number) -> bool:
    return abs(value.numerator) >= _SMALLEST_TOO_LONG or value.denominator > _SMALLEST_TOO_LONG
