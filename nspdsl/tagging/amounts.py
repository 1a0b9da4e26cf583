"""Reads a number together with its sign, currency, abbreviated scale and unit."""

from fractions import Fraction
from typing import Final

from nspdsl.tagging.cardinals import CARDINALS, read_cardinal
from nspdsl.tagging.fractions import add_fraction, read_fraction
from nspdsl.tagging.idioms import is_figure_of_speech
from nspdsl.tagging.mentions import Mention, ParsedNumber
from nspdsl.tagging.tokens import Tokens, word_set
from nspdsl.tagging.units import PERCENT, currency_before, is_currency, is_currency_sign, unit_at

_SCALE_ABBREVIATIONS: Final = (
    dict.fromkeys(("mn", "mln", "mil"), 10**6)
    | dict.fromkeys(("bn", "bln", "bil"), 10**9)
    | dict.fromkeys(("tn", "tln", "trn"), 10**12)
)
_SCALE_LETTERS: Final = {"k": 10**3, "m": 10**6, "mm": 10**6, "cr": 10**7, "b": 10**9, "t": 10**12}
_COUNTED_IN_MILLIONS: Final = word_set(
    "people viewers users customers subscribers visitors passengers residents voters votes workers jobs "
    "homes households children adults refugees shares copies units cars vehicles doses cases tourists fans"
)
_RUNS_INTO_DIGITS: Final = word_set("of in the and to from about by for with was were")
_OTHER_SUFFIXES: Final = word_set("x ish c f l t v w cc hp hz khz mhz ghz kv pp rpm")
_OPENS_A_SIGN: Final = word_set("( [ { = : , ; ~ ≈ < > / \" “ '")
_LEADS_TO_A_SIGN_WORD: Final = word_set(
    "is are was were be to from at of between and about around below above reached hit equals ( ."
)
_NOT_BEFORE_A_SIGN_WORD: Final = word_set("or total sum number price cost amount x n tested test tests")
_CALENDAR_UNITS: Final = word_set("day week month year")


def read_amount(tokens: Tokens, index: int, floor: int) -> Mention | None:
    """The amount whose number starts at the token. Tokens before `floor` belong to an earlier mention."""
    parsed = _read_number(tokens, index)
    if parsed is None:
        return None
    mention = Mention(index, parsed.stop, parsed.value, scale=parsed.scale, is_ordinal=parsed.is_ordinal)
    if not parsed.is_ordinal:
        is_negative = _take_prefixes(tokens, mention, floor)
        factor = _take_scale_abbreviation(tokens, mention) if parsed.scale == 1 else 1
        mention.value = parsed.value * (-factor if is_negative else factor)
        _take_unit(tokens, mention)
    if _is_part_of_a_name(tokens, mention) or is_figure_of_speech(tokens, mention):
        return None
    return mention


def read_next_period(tokens: Tokens, index: int) -> Mention | None:
    """A phrase such as "the next year", as 1 of that unit."""
    unit = tokens.words[index + 1]
    if tokens.words[index] in ("next", "following") and tokens.words[index - 1] == "the":
        return Mention(index, index + 2, 1, unit) if unit in _CALENDAR_UNITS else None
    return None


def _read_number(tokens: Tokens, index: int) -> ParsedNumber | None:
    parsed = read_fraction(tokens, index) or _read_mixed(tokens, index, joins_and=True)
    if parsed and tokens.words[index - 1] == "between" and "and" in tokens.words[index : parsed.stop]:
        needs_its_and = "and" not in tokens.words[parsed.stop : parsed.stop + 2]
        return _read_mixed(tokens, index, joins_and=False) if needs_its_and else parsed
    return parsed


def _read_mixed(tokens: Tokens, index: int, *, joins_and: bool) -> ParsedNumber | None:
    whole = read_cardinal(tokens, index, joins_and=joins_and)
    return add_fraction(tokens, index, whole, joins_and=joins_and) if whole else None


def _take_prefixes(tokens: Tokens, mention: Mention, floor: int) -> bool:
    """Widens the mention over "$", "-$" or "$-", and tells whether it is negative."""
    first = mention.first
    sign_inside = tokens.links(first - 1, ("-",)) and is_currency_sign(tokens.words[first - 2])
    currency = currency_before(tokens, first - 1 if sign_inside else first)
    if currency is not None and currency.edge >= floor:
        mention.first, mention.unit = currency.edge, currency.name
        if sign_inside:
            return True
    sign = mention.first - 1
    if sign < floor:
        return False
    is_negative = _is_minus(tokens, sign, floor)
    if is_negative:
        mention.first = sign
    return is_negative


def _is_minus(tokens: Tokens, index: int, floor: int) -> bool:
    """Tells a minus from the dash of a score, a range or a name, and from a subtraction."""
    word, before = tokens.words[index], tokens.words[index - 1]
    if word in ("minus", "negative"):
        return before in _LEADS_TO_A_SIGN_WORD or (floor == 0 and before not in _NOT_BEFORE_A_SIGN_WORD)
    following = tokens.words[index + 1]
    if word != "-" or not tokens.is_glued(index + 1) or following in CARDINALS or following in ("a", "half"):
        return False
    if tokens.is_glued(index):
        return before in _OPENS_A_SIGN
    follows_a_mention = index == floor and floor > 0
    return not follows_a_mention or tokens.written(index) == "−"


def _take_scale_abbreviation(tokens: Tokens, mention: Mention) -> int:
    """Widens the mention over the "bn" of "5bn", and gives its factor."""
    index = mention.stop
    word = tokens.words[index]
    factor = _SCALE_ABBREVIATIONS.get(word, 1)
    if word in _SCALE_LETTERS and _is_scale_letter(tokens, mention):
        factor = _SCALE_LETTERS[word]
    if factor == 1 or not tokens.words[index - 1][-1].isdecimal():
        return 1
    mention.stop, mention.scale = index + 1, factor
    return factor


def _is_scale_letter(tokens: Tokens, mention: Mention) -> bool:
    """Tells "£5m" and "5m people" from "5m wide", and "10k" from "300 K"."""
    index = mention.stop
    letter, is_glued = tokens.written(index), tokens.is_glued(index)
    if tokens.is_digits(index + 1) and tokens.is_glued(index + 1):
        return False
    if is_currency(mention.unit):
        return is_glued or not tokens.links(index + 1, ("-", "&"))  # "a $10 T-shirt"
    following = unit_at(tokens, index + 1)
    is_counted = tokens.words[index + 1] in _COUNTED_IN_MILLIONS or following is not None
    if letter == "k" or (letter == "K" and is_glued):
        return mention.value != 401  # the pension plan
    if letter == "M":
        return is_glued or is_counted
    if letter in ("b", "B"):
        return is_glued and (is_counted or tokens.words[index - 2] == ".")
    return letter == "m" and is_counted


def _take_unit(tokens: Tokens, mention: Mention) -> None:
    """Records the unit after the number. Signs, percent words and attached units join the span."""
    stop = mention.stop
    start = tokens.skip_hyphen(stop)
    word = tokens.words[stop]
    if tokens.is_glued(stop) and word in ("s", "x") and not tokens.is_digits(stop + 1):  # "1990s", "3x"
        mention.stop += 1
        return
    is_fraction = isinstance(mention.value, Fraction) and tokens.words[stop - 1].isalpha()
    if is_fraction and tokens.words[tokens.skip(stop, "of")] in ("a", "an"):  # "half an hour"
        start = tokens.skip(stop, "of") + 1
    unit = unit_at(tokens, start)
    if unit is None or _is_a_year(tokens, mention, start):
        return
    is_attached = tokens.is_glued(stop) or word == "-" or is_currency_sign(word)
    if mention.unit is None or (mention.unit == "USD" and is_currency(unit.name)):  # "$5 CAD"
        mention.unit = unit.name
    elif unit.name != mention.unit:
        return
    if is_attached or unit.name == PERCENT:
        mention.stop = unit.edge
    else:
        mention.trailing = unit.edge - stop


def _is_a_year(tokens: Tokens, mention: Mention, unit: int) -> bool:
    """Whether the number dates the word after it and measures nothing: "the 2018 Cup", "in 2010 dollars"."""
    digits, before = tokens.words[mention.first], tokens.words[mention.first - 1]
    if mention.stop != mention.first + 1 or len(digits) != 4 or digits[:2] not in ("18", "19", "20"):
        return False
    word = tokens.written(unit)
    return word.istitle() or word == "second" or (word == "dollars" and before in ("in", "constant"))


def _is_part_of_a_name(tokens: Tokens, mention: Mention) -> bool:
    """True for the digits of "B52", "@N1", "49ers" and "3D", and for the "one" of "one2one"."""
    first, stop = mention.first, mention.stop
    before, following = tokens.words[first - 1], tokens.words[stop]
    if tokens.words[first].isalpha() and tokens.is_glued(first) and before.isdecimal():
        return True
    if tokens.is_glued(first) and (before.isalpha() or before == "_") and tokens.words[first][0].isalnum():
        follows_a_number = tokens.is_glued(first - 1) and tokens.is_digits(first - 2)
        if not (
            before in _RUNS_INTO_DIGITS
            or (follows_a_number and (before == "x" or unit_at(tokens, first - 1)))
        ):
            return True
    if not tokens.is_glued(stop) or not tokens.words[stop - 1][-1].isalnum():
        return False
    if following.isdecimal():
        return mention.unit is None
    is_word = following in _OTHER_SUFFIXES or following in _RUNS_INTO_DIGITS or len(following) > 3
    return following == "_" or (following.isalpha() and not is_word and mention.unit is None)
