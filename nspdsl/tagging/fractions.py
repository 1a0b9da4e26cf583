"""Reads fractions and mixed numbers: "half", "two-thirds", "3/4", "¾", "two and a half"."""

import unicodedata
from fractions import Fraction
from typing import Final

from nspdsl.tagging.cardinals import (
    DENOMINATORS,
    ORDINAL_SUFFIXES,
    ORDINALS,
    SCALES,
    apply_scales,
    read_below_hundred,
    read_cardinal,
)
from nspdsl.tagging.context import VERBS, is_content_word
from nspdsl.tagging.currencies import currency_before
from nspdsl.tagging.mentions import ParsedNumber
from nspdsl.tagging.qualifiers import qualifier_before
from nspdsl.tagging.tokens import VULGAR_FRACTIONS, Tokens, word_set
from nspdsl.tagging.units import unit_at

VULGAR: Final = {
    sign: Fraction(unicodedata.normalize("NFKD", sign).replace("⁄", "/")) for sign in VULGAR_FRACTIONS
}

# After these, a half or a quarter is a period of a game or a year.
_PICKS_A_PERIOD: Final = (
    frozenset(ORDINALS)
    | ORDINAL_SUFFIXES
    | word_set("last final latter later opening closing next previous past early each either this per fiscal")
)
_PLACES_A_HALF: Final = word_set(
    "the his her their its own northern southern eastern western upper lower top bottom front back scoreless"
)
_DESCRIBES_A_PERIOD: Final = word_set("weak strong record solid difficult challenging tough quiet prior")
_HALF_COMPOUNDS: Final = word_set("time back way brother sister life yearly")
_SHARE_WORDS: Final = VERBS | word_set("of more less fewer higher lower as")
_NOT_FRACTIONS: Final = frozenset({(9, 11), (24, 7)})
_MOST_TERM_DIGITS: Final = 9


def read_fraction(tokens: Tokens, index: int) -> ParsedNumber | None:
    """The fraction at the token, with any scale: "half a million" is 500000."""
    fraction = _read_written(tokens, index) or _read_spelled(tokens, index) or _read_bare(tokens, index)
    if fraction is None:
        return None
    article = tokens.skip_hyphen(tokens.skip(fraction.stop, "of"))
    if tokens.words[article] == "a" and tokens.words[tokens.skip_hyphen(article + 1)] in SCALES:
        fraction = ParsedNumber(fraction.value, article + 1)
    return apply_scales(tokens, fraction)


def add_fraction(tokens: Tokens, first: int, whole: ParsedNumber, *, joins_and: bool) -> ParsedNumber:
    """The whole number that starts at `first`, plus the fraction that makes it a mixed number, if any."""
    if whole.is_ordinal or whole.value.denominator != 1 or (whole.scale == 1 and whole.value >= 1000):
        return whole
    index = tokens.skip_hyphen(whole.stop)
    # No price is "£84 and a half", though one may be "£2 and a half million".
    is_a_price = currency_before(tokens, first) and whole.scale == 1 and tokens.words[index + 3] not in SCALES
    if tokens.words[index] == "and" and joins_and and not is_a_price:
        index = tokens.skip_hyphen(index + 1)
        part = _read_written(tokens, index) or _read_spelled(tokens, index, is_mixed=True)
    elif tokens.is_digits(first) and whole.scale == 1 and _is_on_one_line(tokens, first, index):
        part = _read_written(tokens, index)
    else:
        return whole
    if part is None or part.value >= 1:
        return whole
    if whole.scale == 1:
        return apply_scales(tokens, ParsedNumber(whole.value + part.value, part.stop))
    scaled = apply_scales(tokens, part)
    if scaled.scale >= whole.scale:
        return whole
    # "A million and a half" adds half a million, but "a hundred and a half" adds a half.
    factor = whole.scale if scaled.scale == 1 and whole.scale != 100 else 1
    return ParsedNumber(whole.value + scaled.value * factor, scaled.stop, whole.scale)


def read_trailing_half(tokens: Tokens, index: int) -> int | None:
    """The end of an "and a half" at the token, unless it halves something else: "and a half mile"."""
    stop = index + 3
    if not tokens.reads(index, "and", "a", "half") or tokens.words[stop] in ("-", "a", "an"):
        return None
    return None if _is_measured(tokens, stop) or _starts_a_compound(tokens, stop) else stop


def _is_on_one_line(tokens: Tokens, first: int, last: int) -> bool:
    return "\n" not in tokens.text[tokens.ends[first] : tokens.starts[last]]


def _read_written(tokens: Tokens, index: int) -> ParsedNumber | None:
    """A fraction in digits, but not a date, a season (1941/42) or a pair of readings (120/80)."""
    top, bottom = tokens.words[index], tokens.words[index + 2]
    if top in VULGAR:
        return ParsedNumber(VULGAR[top], index + 1)
    if not tokens.links_digits(index + 1, ("/",)) or max(len(top), len(bottom)) > _MOST_TERM_DIGITS:
        return None
    if tokens.links_digits(index - 1, ("/", ".")) or tokens.links_digits(index + 3, ("/", ".")):
        return None
    numerator, denominator = int(top), int(bottom)
    if (
        denominator == 0
        or bottom[0] == "0"
        or (top[0] == "0" and len(top) > 1)
        or numerator >= 1000
        or (numerator, denominator) in _NOT_FRACTIONS
    ):
        return None
    if numerator >= denominator and denominator > 16:
        return None
    stop = index + 3
    if tokens.links_digits(stop, (",",)) and len(tokens.words[stop + 1]) == 3:  # "1/10,000"
        denominator, stop = denominator * 1000 + int(tokens.words[stop + 1]), stop + 2
    if tokens.is_glued(stop) and tokens.words[stop].removesuffix("s") in ("st", "nd", "rd", "th"):
        stop += 1
    return ParsedNumber(Fraction(numerator, denominator), stop)


def _read_spelled(tokens: Tokens, index: int, *, is_mixed: bool = False) -> ParsedNumber | None:
    """A numerator and a denominator in words."""
    if not tokens.words[index].isalpha():
        return None
    has_article = tokens.words[index] in ("a", "an") and tokens.words[index + 1] not in SCALES
    top = ParsedNumber(1, index + 1) if has_article else read_below_hundred(tokens, index)
    if top is None or tokens.words[top.stop] in SCALES:
        top = read_cardinal(tokens, index)
    if top is None or top.is_ordinal:
        return None
    start = tokens.skip_hyphen(top.stop)
    is_hyphenated = start > top.stop
    bottom = _read_denominator(tokens, start)
    if bottom is None:
        return None
    name = tokens.words[bottom.stop - 1]
    if top.value > 1 and not name.endswith("s") and not (is_hyphenated and top.value < bottom.value < 100):
        return None
    fraction = ParsedNumber(Fraction(top.value, bottom.value), bottom.stop)
    if is_hyphenated:
        return fraction
    if name == "half":
        return fraction if is_mixed or not _starts_a_compound(tokens, bottom.stop) else None
    if name.startswith("quarter"):
        is_meant = top.value in (1, 3) and (is_mixed or _is_quarter_a_share(tokens, index, bottom.stop))
    elif has_article:
        is_meant = _is_a_share(tokens, index, bottom.stop) or (is_mixed and _is_measured(tokens, bottom.stop))
    else:
        is_meant = tokens.words[bottom.stop] not in ("-", "quarter", "down", "place", "round")
    return fraction if is_meant else None


def _read_denominator(tokens: Tokens, index: int) -> ParsedNumber | None:
    word = tokens.words[index].removesuffix("s")
    if word in DENOMINATORS:
        return ParsedNumber(DENOMINATORS[word], index + 1)
    tens = read_below_hundred(tokens, index)
    if tens is None or tens.value < 20:
        return None
    if tens.is_ordinal:
        return tens
    last = tokens.skip_hyphen(tens.stop)
    ones = ORDINALS.get(tokens.words[last].removesuffix("s"), 10)
    # "Two thirty-seconds" is rarer than a length of time.
    return (
        ParsedNumber(tens.value + ones, last + 1)
        if ones < 10 and ones != 2 and tens.value % 10 == 0
        else None
    )


def _read_bare(tokens: Tokens, index: int) -> ParsedNumber | None:
    """A half or a quarter with no numerator."""
    word, before = tokens.words[index], tokens.words[index - 1]
    if word not in ("half", "quarter"):
        return None
    if before == "-":
        before = tokens.words[index - 2]
    if before in _PICKS_A_PERIOD:
        return None
    following = tokens.skip_hyphen(index + 1)
    is_scaled = tokens.words[following] in SCALES
    if word == "quarter":
        is_measured = following > index + 1 and _is_measured(tokens, following)
        return ParsedNumber(Fraction(1, 4), index + 1) if is_scaled or is_measured else None
    is_described = before in _DESCRIBES_A_PERIOD and not _is_measured(tokens, following)
    if is_described or _starts_a_compound(tokens, index + 1):
        return None
    if not is_scaled and following == index + 1 and (before in _PLACES_A_HALF or before == "at"):
        is_price = before == "at" and is_content_word(tokens, following)
        return (
            ParsedNumber(Fraction(1, 2), index + 1)
            if is_price or tokens.reads(index - 1, "at", "half", "the")
            else None
        )
    return ParsedNumber(Fraction(1, 2), index + 1)


def _starts_a_compound(tokens: Tokens, index: int) -> bool:
    """Whether the "half" before the token is part of a word such as "half-time" or "half-hearted"."""
    if tokens.links(index, ("-",)):
        return tokens.words[index + 1] not in ("a", "an") and not _is_measured(tokens, index + 1)
    return tokens.words[index] in _HALF_COMPOUNDS


def _is_measured(tokens: Tokens, index: int) -> bool:
    index = tokens.skip_hyphen(index)
    return tokens.words[index] in SCALES or unit_at(tokens, index) is not None


def _is_a_share(tokens: Tokens, first: int, stop: int) -> bool:
    """Tells "a third of them" and "fell by a third" from "a third goal" and "added a third in May"."""
    following = tokens.words[stop]
    if following in _SHARE_WORDS or following == "the":
        return True
    if is_content_word(tokens, stop) or following == "-":
        return qualifier_before(tokens, first) == "about" and following != "-"
    return tokens.words[first - 1] in ("", "by", "and", "is", "to") or bool(qualifier_before(tokens, first))


def _is_quarter_a_share(tokens: Tokens, first: int, stop: int) -> bool:
    """Tells a share from coins and from periods of a game or a year."""
    before, following = tokens.words[first - 1], tokens.words[stop]
    if before in _PICKS_A_PERIOD or tokens.words[stop + 1] in ("play", "football", "growth"):
        return False
    if following in _SHARE_WORDS or _is_measured(tokens, stop) or before == "by":
        return True
    return not (before or following) or qualifier_before(tokens, first) is not None
