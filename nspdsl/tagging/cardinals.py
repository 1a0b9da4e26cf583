"""Reads cardinals and ordinals, in words or digits, with their scale words."""

from fractions import Fraction
from typing import Final

from nspdsl.tagging.context import is_plural_noun
from nspdsl.tagging.currencies import currency_before
from nspdsl.tagging.mentions import ParsedNumber
from nspdsl.tagging.numerals import read_numeral
from nspdsl.tagging.tokens import Tokens, word_set


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * position for position, word in enumerate(words.split())}


DIGIT_WORDS: Final = _numbered("zero one two three four five six seven eight nine", 0) | {
    "nought": 0,
    "naught": 0,
}
CARDINALS: Final = (
    DIGIT_WORDS
    | _numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
    | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
    | {"fourty": 40}
)
ORDINALS: Final = (
    _numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1)
    | _numbered("thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth", 13)
    | _numbered("twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 20, 10)
    | {"nineth": 9}
)
SCALES: Final = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "lakh": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "billion": 10**9,
    "trillion": 10**12,
    "quadrillion": 10**15,
}
ORDINAL_SCALES: Final = {f"{word}th": scale for word, scale in SCALES.items() if scale != 12}
ORDINAL_SUFFIXES: Final = word_set("st nd rd th")
DENOMINATORS: Final = {"half": 2, "quarter": 4} | {
    word: value for word, value in (ORDINALS | ORDINAL_SCALES).items() if value > 2
}

_SCALES_AFTER_A_NUMBER: Final = (
    SCALES | {f"{word}s": scale for word, scale in SCALES.items()} | ORDINAL_SCALES
) | dict.fromkeys(("lac", "lacs"), SCALES["lakh"])
_VAGUE: Final = word_set("several few many more couple of multi odd")


def read_cardinal(tokens: Tokens, index: int, *, joins_and: bool = True) -> ParsedNumber | None:
    """The longest number at the token. Without `joins_and`, "two hundred and ten" stops at the "and"."""
    if year := _read_spoken_year(tokens, index):
        return year
    head = _read_head(tokens, index)
    if head is None or head.is_ordinal:
        return head
    in_digits = tokens.words[index][-1].isdecimal()
    whole = _read_scales(tokens, head, ceiling=None, in_digits=in_digits, joins_and=joins_and)
    if in_digits or whole.is_ordinal or tokens.reads(index - 1, "at", "one", "point"):
        return whole
    return _read_spoken_decimals(tokens, whole)


def apply_scales(tokens: Tokens, parsed: ParsedNumber) -> ParsedNumber:
    """The reading times the scale words that follow it: "million", "hundred thousand"."""
    largest = 1
    while True:
        index = tokens.skip_hyphen(parsed.stop)
        scale = SCALES.get(tokens.words[index], 0)
        if scale <= largest:
            return parsed
        parsed, largest = ParsedNumber(parsed.value * scale, index + 1, parsed.scale * scale), scale


def read_below_hundred(tokens: Tokens, index: int) -> ParsedNumber | None:
    """A cardinal or ordinal under 100, in words."""
    word = tokens.words[index]
    if word in ORDINALS:
        return ParsedNumber(ORDINALS[word], index + 1, is_ordinal=True)
    value = CARDINALS.get(word)
    if value is None:
        return None
    if value >= 20:
        last = tokens.skip_hyphen(index + 1)
        if DIGIT_WORDS.get(tokens.words[last]):
            return ParsedNumber(value + DIGIT_WORDS[tokens.words[last]], last + 1)
        if ORDINALS.get(tokens.words[last], 10) < 10 and _ends_an_ordinal(tokens, index, last):
            return ParsedNumber(value + ORDINALS[tokens.words[last]], last + 1, is_ordinal=True)
    return ParsedNumber(value, index + 1)


def _ends_an_ordinal(tokens: Tokens, first: int, last: int) -> bool:
    """False for "a thirty-second advert", "twenty first-half points" and "twenty first downs"."""
    if tokens.words[last] == "second" and tokens.words[first - 1] == "a":
        return False
    return tokens.words[last - 1] == "-" or tokens.words[last + 1] not in ("-", "downs", "half", "quarter")


def _read_spoken_year(tokens: Tokens, index: int) -> ParsedNumber | None:
    """A year in two halves, such as "nineteen eighty-four", but not "twenty ten-dollar bills"."""
    century = CARDINALS.get(tokens.words[index], 0)
    if not 17 <= century <= 20:
        return None
    if tokens.words[index + 1] in ("oh", "zero") and DIGIT_WORDS.get(tokens.words[index + 2]):
        return ParsedNumber(century * 100 + DIGIT_WORDS[tokens.words[index + 2]], index + 3)
    rest = read_below_hundred(tokens, index + 1)
    if rest is None or rest.is_ordinal or rest.value < 10:
        return None
    following = tokens.words[rest.stop]
    if following == "-" or following in SCALES or is_plural_noun(tokens, rest.stop):
        return None
    return ParsedNumber(century * 100 + rest.value, rest.stop)


def _read_head(tokens: Tokens, index: int) -> ParsedNumber | None:
    """What a number starts with, before any scale word."""
    word = tokens.words[index]
    if numeral := read_numeral(tokens, index):
        stop = numeral.stop
        if tokens.words[stop] in ORDINAL_SUFFIXES and tokens.is_glued(stop):
            return ParsedNumber(numeral.value, stop + 1, is_ordinal=True)
        return numeral
    if word == "a":
        return ParsedNumber(1, index + 1) if tokens.words[index + 1] in SCALES else None
    if word in SCALES or word in ORDINAL_SCALES:
        before = tokens.words[index - 2 if tokens.words[index - 1] == "-" else index - 1]
        is_count = before not in _VAGUE and before not in SCALES and not _heads_a_column(tokens, index)
        return ParsedNumber(1, index) if is_count else None
    return read_below_hundred(tokens, index)


def _heads_a_column(tokens: Tokens, index: int) -> bool:
    """Whether a scale word with no number gives the scale of others: "£ million", "(in thousand)"."""
    return tokens.words[index - 1] in ("in", "(") or currency_before(tokens, index) is not None


def _read_scales(
    tokens: Tokens, parsed: ParsedNumber, *, ceiling: int | None, in_digits: bool, joins_and: bool
) -> ParsedNumber:
    """Takes ever larger scale words under the ceiling, each with the smaller number that trails it."""
    largest = 1
    while not parsed.is_ordinal:
        index = tokens.skip_hyphen(parsed.stop)
        word = tokens.words[index]
        scale = _SCALES_AFTER_A_NUMBER.get(word, 0)
        if scale <= largest or (ceiling is not None and scale >= ceiling):
            break
        largest = scale
        parsed = ParsedNumber(parsed.value * scale, index + 1, parsed.scale * scale, word in ORDINAL_SCALES)
        if not parsed.is_ordinal and (rest := _read_rest(tokens, index + 1, scale, in_digits, joins_and)):
            parsed = ParsedNumber(parsed.value + rest.value, rest.stop, parsed.scale, rest.is_ordinal)
    return parsed


def _read_rest(
    tokens: Tokens, index: int, scale: int, in_digits: bool, joins_and: bool
) -> ParsedNumber | None:
    """The "and twenty" of "a hundred and twenty", unless it is a number in its own right."""
    link = tokens.words[index]
    first = index + 1 if link in (",", "-") or (link == "and" and joins_and) else index
    word = tokens.words[first]
    if scale < 100 or not (word in CARDINALS or word in ORDINALS or (in_digits and word.isdecimal())):
        return None
    head = _read_head(tokens, first)
    if head is None:
        return None
    rest = _read_scales(tokens, head, ceiling=scale, in_digits=in_digits, joins_and=joins_and)
    following = tokens.words[tokens.skip_hyphen(rest.stop)]
    next_scale = SCALES.get(following, 0)
    if not 0 < rest.value < scale or rest.value.denominator != 1:
        return None
    if next_scale == scale or (next_scale and scale > 100):  # "two hundred and three hundred"
        return None
    if link == "and" and (following == "half" or (following[-1:] == "s" and following[:-1] in DENOMINATORS)):
        return None
    if rest.scale > 1:
        return None if in_digits and link in ("and", ",", "-") and scale > 1000 else rest
    # With no scale of its own it is often another number: "5 million two years ago".
    if in_digits:
        return rest if link == "and" and scale == 100 else None
    if word in ("first", "second") and link != "and":
        return None
    return rest if link == "and" or (link != "," and scale <= 1000) else None


def _read_spoken_decimals(tokens: Tokens, whole: ParsedNumber) -> ParsedNumber:
    """Adds the "point zero five" after a number."""
    if tokens.words[whole.stop] != "point":
        return whole
    digits, index = "", whole.stop + 1
    while len(digits) < 20 and (part := read_below_hundred(tokens, index)) and not part.is_ordinal:
        digits, index = digits + str(part.value), part.stop
    if not digits:
        return whole
    return apply_scales(tokens, ParsedNumber(whole.value + Fraction(int(digits), 10 ** len(digits)), index))
