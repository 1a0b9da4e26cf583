"""Reads a number together with its sign, currency, abbreviated scale and unit."""

from fractions import Fraction
from typing import Final

from nspdsl.tagging.cardinals import CARDINALS, apply_scales, read_cardinal
from nspdsl.tagging.currencies import currency_before, scaled_currency_at
from nspdsl.tagging.durations import counts_seconds
from nspdsl.tagging.fractions import add_fraction, read_fraction, read_trailing_half
from nspdsl.tagging.idioms import is_figure_of_speech, is_part_of_a_name
from nspdsl.tagging.mentions import Mention, ParsedNumber
from nspdsl.tagging.signs import is_accounting_negative, is_minus, leaves_scale_outside
from nspdsl.tagging.tokens import Tokens, word_set
from nspdsl.tagging.units import PERCENT, is_currency, is_currency_sign, unit_at

_SCALE_ABBREVIATIONS: Final = (
    dict.fromkeys(("mn", "mln", "mil", "mio"), 10**6)
    | dict.fromkeys(("bn", "bln", "bil", "mrd"), 10**9)
    | dict.fromkeys(("tn", "tln", "trn"), 10**12)
)
_SCALE_LETTERS: Final = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9, "t": 10**12}
# With other money "CR" is a credit.
_SCALES_OF_RUPEES: Final = {"l": 10**5, "lpa": 10**5, "cr": 10**7, "crs": 10**7}
_COUNTED_IN_LAKHS: Final = word_set("INR PKR NPR LKR BDT")
_COUNTED_IN_MILLIONS: Final = word_set(
    "people viewers users customers subscribers visitors passengers residents voters votes workers jobs "
    "homes households children adults refugees shares copies units cars vehicles doses cases tourists fans"
)
_STATED_IN_MILLIONS: Final = word_set("revenue revenues turnover profit profits ebitda earnings population")
_ENDS_AN_AMOUNT: Final = word_set(". , ; ) from to in and against last this") | {""}
_CALENDAR_UNITS: Final = word_set("day week month year")
# Not "working" or "business", whose days can't be added to a date.
_QUALIFIES_A_PERIOD: Final = word_set("calendar consecutive clear full whole complete successive")
_KEYS_WITH_A_UNIT: Final = word_set("ms secs seconds mins minutes hours days bytes kb mb gb kg km percent")


def read_amount(tokens: Tokens, index: int, previous: Mention | None) -> Mention | None:
    """The amount whose number starts at the token. It takes no token of the mention before it."""
    parsed = _read_number(tokens, index)
    if parsed is None:
        return _read_one_and_a_half(tokens, index)
    mention = Mention(index, parsed.stop, parsed.value, scale=parsed.scale, is_ordinal=parsed.is_ordinal)
    if not parsed.is_ordinal:
        is_negative = _take_prefixes(tokens, mention, previous)
        if mention.scale == 1:
            _take_scale(tokens, mention, previous)
        _take_unit(tokens, mention)
        value = parsed.value * (mention.scale // parsed.scale)
        has_a_measure = mention.unit and not is_currency(mention.unit)
        if has_a_measure and mention.scale == 1 and (stop := read_trailing_half(tokens, mention.after)):
            value, mention.stop, mention.trailing = value + Fraction(1, 2), stop, 0
        mention.value = -value if is_negative else value
    if is_part_of_a_name(tokens, mention) or is_figure_of_speech(tokens, mention):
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


def _read_one_and_a_half(tokens: Tokens, index: int) -> Mention | None:
    """A phrase such as "an hour and a half"."""
    unit = unit_at(tokens, index + 1) if tokens.words[index] in ("a", "an") else None
    stop = read_trailing_half(tokens, unit.edge) if unit else None
    return Mention(index, stop, Fraction(3, 2), unit.name) if unit and stop else None


def _take_prefixes(tokens: Tokens, mention: Mention, previous: Mention | None) -> bool:
    """Widens the mention over "$", "-$", "$-" or the brackets of "$(5)", and tells whether it is negative."""
    floor = previous.after if previous else 0
    is_bracketed = is_accounting_negative(tokens, mention.first, _skip_scale(tokens, mention.stop), floor)
    if is_bracketed:
        mention.first -= 1
    first = mention.first
    has_sign = tokens.words[first - 1] == "-" and tokens.is_glued(first)
    currency = currency_before(tokens, first - 1 if has_sign else first)
    # "USD-5" is a label and its amount as often as it is a debt.
    is_label = has_sign and tokens.is_glued(first - 1) and not is_currency_sign(tokens.words[first - 2])
    if currency is not None and currency.edge >= floor and not is_label:
        mention.first, mention.unit = currency.edge, currency.name
        mention.scale = currency.scale if mention.scale == 1 else mention.scale
        if has_sign:
            return True
        if not is_bracketed and leaves_scale_outside(tokens, mention.first, mention.stop, floor):
            mention.first, is_bracketed = mention.first - 1, True
    if is_bracketed:
        if mention.scale == 1:
            _take_scale(tokens, mention, previous)
        mention.stop = _skip_scale(tokens, mention.stop) + 1
        return True
    is_negative = mention.first > floor and is_minus(tokens, mention.first - 1, previous)
    if is_negative:
        mention.first -= 1
    return is_negative


def _skip_scale(tokens: Tokens, index: int) -> int:
    word = tokens.words[index]
    return index + 1 if word in _SCALE_ABBREVIATIONS or word in _SCALE_LETTERS else index


def _take_scale(tokens: Tokens, mention: Mention, previous: Mention | None) -> None:
    """Widens the mention over the scale in "5bn", "45 MEUR" or "$(5) million"."""
    index = mention.stop
    word, last = tokens.words[index], tokens.words[index - 1]
    if last == ")" and (scaled := apply_scales(tokens, ParsedNumber(1, index))).scale > 1:
        mention.stop, mention.scale = scaled.stop, scaled.scale
        return
    if not (last[-1].isdecimal() or last == ")"):
        return
    if currency := scaled_currency_at(tokens, index):
        # "2023 £m" heads a column, and in "12 DKKm 88" the code is the next number's.
        is_next = tokens.is_digits(currency.edge) and tokens.gap(currency.edge) == 1
        if mention.unit is None and not tokens.is_year(mention.first) and not is_next:
            mention.stop, mention.scale, mention.unit = currency.edge, currency.scale, currency.name
        return
    unit = mention.unit or _currency_of_range(tokens, mention, previous)
    factor = _SCALE_ABBREVIATIONS.get(word, 1)
    if word in _SCALES_OF_RUPEES and unit in _COUNTED_IN_LAKHS:
        factor = _SCALES_OF_RUPEES[word]
    elif word in _SCALE_LETTERS and _is_scale_letter(tokens, mention, unit):
        factor = _SCALE_LETTERS[word]
    if factor > 1:
        has_dot = word in ("mio", "mrd") and tokens.words[index + 1] == "." and unit_at(tokens, index + 2)
        mention.stop, mention.scale = index + (2 if has_dot else 1), factor


def _currency_of_range(tokens: Tokens, mention: Mention, previous: Mention | None) -> str | None:
    """The currency that the 5 of "£4-5m" has from the 4."""
    if previous is None or previous.stop + 1 != mention.first or not is_currency(previous.unit):
        return None
    return previous.unit if tokens.words[previous.stop] in ("-", "to") else None


def _is_scale_letter(tokens: Tokens, mention: Mention, unit: str | None) -> bool:
    """Tells "£5m" and "5m people" from "5m wide", and "10k" from "300 K"."""
    index = mention.stop
    letter, is_glued = tokens.written(index), tokens.is_glued(index)
    if tokens.is_digits(index + 1) and tokens.is_glued(index + 1):
        return False
    if is_currency(unit) or tokens.words[index - 1] == ")":
        return is_glued or not tokens.links(index + 1, ("-", "&"))  # "a $10 T-shirt"
    following = unit_at(tokens, index + 1)
    is_owner = (
        tokens.words[index + 2] in ("'", "’") and tokens.words[index + 3] == "s"
    )  # "800 m children's race"
    is_counted = (tokens.words[index + 1] in _COUNTED_IN_MILLIONS and not is_owner) or following is not None
    if letter == "k" or (letter == "K" and is_glued):
        return mention.value != 401  # the pension plan
    if letter == "M":
        return is_glued or is_counted
    if letter in ("b", "B"):
        return is_glued and (is_counted or tokens.words[index - 2] == ".")
    is_stated = is_glued and not _STATED_IN_MILLIONS.isdisjoint(tokens.words[max(index - 14, 0) : index])
    return letter == "m" and (is_counted or (is_stated and tokens.words[index + 1] in _ENDS_AN_AMOUNT))


def _take_unit(tokens: Tokens, mention: Mention) -> None:
    """Records the unit after the number. Signs, percent words and attached units join the span."""
    stop = mention.stop
    start = tokens.skip_hyphen(stop)
    word = tokens.words[stop]
    if tokens.is_glued(stop) and word in ("s", "x") and not tokens.is_digits(stop + 1):  # "1990s", "3x"
        if word == "s" and mention.unit is None and counts_seconds(tokens, mention):
            mention.unit = "second"
        mention.stop += 1
        return
    is_fraction = (
        isinstance(mention.value, Fraction) and mention.scale == 1 and tokens.words[stop - 1].isalpha()
    )
    if is_fraction and tokens.words[tokens.skip(stop, "of")] in ("a", "an"):  # "half an hour"
        start = tokens.skip(stop, "of") + 1
    unit = unit_at(tokens, start)
    if unit and tokens.words[unit.edge] == "=" and tokens.is_glued(unit.edge) and not tokens.is_glued(start):
        unit = None  # the next key of "status=200 bytes=5120"
    if unit is None:
        mention.unit = mention.unit or _unit_further_off(tokens, mention)
        return
    if _is_a_year(tokens, mention, start):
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


def _unit_further_off(tokens: Tokens, mention: Mention) -> str | None:
    """That of both figures in "thirty (30) days", of "30 calendar days", and of "bytes=5120"."""
    words, first, start = tokens.words, mention.first, mention.stop
    if words[first - 1] == "=" and tokens.is_glued(first - 1):
        key = unit_at(tokens, first - 2)
        return key.name if key and words[first - 2] in _KEYS_WITH_A_UNIT else None
    if words[start] == ")" and words[first - 1] == "(" and words[first - 2] in CARDINALS:
        start += 1
    elif words[start - 1] in CARDINALS and words[start] == "(" and tokens.is_digits(start + 1):
        start += 3 if words[start + 2] == ")" else 0
    is_qualified = words[start] in _QUALIFIES_A_PERIOD
    unit = unit_at(tokens, start + is_qualified) if start + is_qualified > mention.stop else None
    if unit is None or (is_qualified and (unit.name not in _CALENDAR_UNITS or tokens.is_year(first))):
        return None
    return unit.name


def _is_a_year(tokens: Tokens, mention: Mention, unit: int) -> bool:
    """Whether the number dates the word after it and measures nothing: "the 2018 Cup", "in 2010 dollars"."""
    if mention.stop != mention.first + 1 or not tokens.is_year(mention.first):
        return False
    word, before = tokens.written(unit), tokens.words[mention.first - 1]
    if word in ("$", "£", "%"):  # the headers "2019 $" and "2019 % change"
        return not tokens.is_glued(unit)
    is_name = word.istitle() and len(word) > 2
    return is_name or word == "second" or (word == "dollars" and before in ("in", "constant"))
