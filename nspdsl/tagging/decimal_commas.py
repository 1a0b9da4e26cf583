"""Reads numbers as most of Europe writes them: "1.249,90", "1 249,90", "2,5 kg"."""

import re
from typing import Final

from nspdsl.tagging.currencies import currency_before, scaled_currency_at
from nspdsl.tagging.months import month_numbers
from nspdsl.tagging.tokens import Tokens, word_set
from nspdsl.tagging.units import is_currency_sign, simple_unit_at

_NUMBER: Final = re.compile(
    r"""(?<!\d[.,]) (?:
        (?P<evident> [1-9]\d{0,2} (?: (?:\.\d{3}){1,5},\d{1,3} | (?:\.\d{3}){2} | (?:[ ]\d{3}){1,4},\d\d? )
                   | (?<![\[(]) (?: 0,\d{2,9} | \d{1,3},0\d ) )
      | (?P<grouped> [1-9]\d{0,2}\.\d{3} (?![ ]?%) )
      | (?P<whole> \d{1,9} ),(?P<decimals> \d\d? | (?<=\b\d,)\d{4} )
    ) (?![.,]?\d)""",
    re.VERBOSE,
)
_SECOND_NUMBER: Final = re.compile(r"[ ]?(?:-|to|[x×±]|\+/-)[ ]?\d{1,9}(?:,\d\d?)?(?![.,]?\d)")
_SCALES: Final = word_set("thousand million billion trillion mio mrd mn bn k")
_OPENS_A_LIST: Final = word_set("[ notes pages sites items steps sections figures tables rooms days weeks")
_TO_PLAIN: Final = str.maketrans(",", ".", ". ")


def read_decimal_comma(tokens: Tokens, index: int) -> tuple[str, int] | None:
    """The digits at the token with a decimal point and no groups, and the offset of their end.

    "3,4" may be a list, so it needs a currency, a unit, or other such numbers in its text.
    """
    match = _NUMBER.match(tokens.text, tokens.starts[index])
    if match is None:
        return None
    if match["grouped"]:
        is_meant = tokens.conventions.has_decimal_commas
    else:
        is_meant = bool(match["evident"]) or _is_decimal(tokens, index, match)
    return (match[0].translate(_TO_PLAIN), match.end()) if is_meant else None


def _is_decimal(tokens: Tokens, index: int, match: re.Match[str]) -> bool:
    if tokens.words[index + 3] == "%" or currency_before(tokens, index):
        return True
    if tokens.words[index - 1] in month_numbers() or tokens.words[index - 1] in _OPENS_A_LIST:
        return False  # "on May 3,12 km from the coast"
    if tokens.conventions.has_decimal_commas:
        return True
    if _is_measured(tokens, index, match.end()):
        return not tokens.is_year(index) or is_currency_sign(tokens.words[index + 3])
    is_whole_text = tokens.count <= 5 and tokens.text.strip().strip("-()") == match[0]
    return is_whole_text and int(match["decimals"]) != int(match["whole"]) + 1  # "12,13" lists two notes


def _is_measured(tokens: Tokens, index: int, end: int) -> bool:
    """Whether a currency comes before the number, or a unit after it or after the range that it opens."""
    if currency_before(tokens, index - 1 if tokens.words[index - 1] in ("-", "(") else index):
        return True
    second = _SECOND_NUMBER.match(tokens.text, end)
    stop = tokens.index_from(index, second.end() if second else end)
    stop = tokens.skip(stop, ")") if tokens.words[index - 1] == "(" else stop
    stop = (
        tokens.skip(stop, "m")
        if tokens.is_glued(stop + 1) and is_currency_sign(tokens.words[stop + 1])
        else stop
    )
    return tokens.words[stop] in _SCALES or bool(
        simple_unit_at(tokens, stop) or scaled_currency_at(tokens, stop)
    )
