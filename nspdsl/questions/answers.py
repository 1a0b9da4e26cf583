"""A gold answer, from the forms in which files hold one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction

from nspdsl.errors import InputError
from nspdsl.language.spelled import read_quantity
from nspdsl.printing import format_number
from nspdsl.tagging import read_value
from nspdsl.values import Date

_NUMERAL = re.compile(r"\d+(?:[.,'’\s]\d+)*")
_ENGLISH_NUMERAL = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?")
_POWER_OF_TEN = re.compile(r"10*|0\.0*1")
# What pandas, Python and spreadsheets write where there is no value.
_MISSING = re.compile(r"NaN|nan|-?inf|-?Infinity|<NA>|#(?:N/A|DIV/0!|NUM!|REF!|VALUE!|NAME\?)")
_WITH_NOUN = re.compile(r"\A(.+) [a-z]+\.?\Z")
# "Second" and "the first half" answer "which".
_ORDINAL = re.compile(r"(?:first|second|third|\w+th|\d+(?:st|nd|rd))(?: \w+)?", re.IGNORECASE)


class AnswerType(StrEnum):
    NUMBER = "number"
    DATE = "date"
    SPAN = "span"
    SPANS = "spans"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class Answer:
    """It has no spans where the passage doesn't settle the question."""

    spans: tuple[str, ...]
    type: AnswerType

    @classmethod
    def read(cls, given: object) -> Answer | None:
        """From a text, a number, a list of them, or DROP's `number`, `date` and `spans`. None if blank."""
        if isinstance(given, Mapping):
            return _from_drop(given)
        spans = tuple(map(_in_english_digits, _texts(given)))
        if len(spans) != 1:
            return cls(spans, AnswerType.SPANS) if spans else None
        if _number_in(spans[0]) is not None:
            return cls(spans, AnswerType.NUMBER)
        return cls(spans, AnswerType.DATE if isinstance(read_value(spans[0]), Date) else AnswerType.SPAN)

    @property
    def number(self) -> Fraction | None:
        return _number_in(self.spans[0]) if len(self.spans) == 1 else None

    @property
    def step(self) -> Fraction:
        """What a number's last digit is worth: 0.01 in 2.50, 100,000 in 4.1 million, 0 in a fraction."""
        number, numerals = self.number or Fraction(0), _NUMERAL.findall(self.spans[0])
        if numerals and "/" not in self.spans[0]:
            if not number:
                return Fraction(1, 10 ** len(numerals[0].partition(".")[2]))
            if (digits := _digits(numerals[0])) and _is_power_of_ten(step := abs(number) / digits):
                return step
        # The digits are only a part of the number, as in 2½ or 2 dozen.
        return Fraction(number.denominator == 1)


NO_ANSWER = Answer((), AnswerType.NONE)


def _from_drop(given: Mapping[str, object]) -> Answer | None:
    if given.keys().isdisjoint({"number", "date", "spans"}):
        raise InputError('an answer that is an object needs "number", "date" or "spans"')
    if number := _texts(given.get("number")):
        return Answer(tuple(map(_in_english_digits, number)), AnswerType.NUMBER)
    if spans := _texts(given.get("spans")):
        return Answer(spans, AnswerType.SPAN if len(spans) == 1 else AnswerType.SPANS)
    date = given.get("date")
    parts = _texts(
        [date.get(part) for part in ("day", "month", "year")] if isinstance(date, Mapping) else date
    )
    return Answer((" ".join(parts),), AnswerType.DATE) if parts else None


def _texts(given: object) -> tuple[str, ...]:
    items = [item for item in (given if isinstance(given, list) else [given]) if item is not None]
    if any(type(item) not in (str, int, float, Decimal) for item in items):
        raise InputError("an answer must be a text, a number or a list of them")
    return tuple(text for item in items if (text := str(item).strip()) and not _MISSING.fullmatch(text))


def _in_english_digits(text: str) -> str:
    """3285 for "3 285" and 37.50 for "37,50", since scores compare an answer's text."""
    found = _NUMERAL.search(text)
    if found is None or _ENGLISH_NUMERAL.fullmatch(found[0]) or (number := _number_in(text)) is None:
        return text
    digits = _digits(found[0])
    value = read_value(found[0])
    if not (
        digits and isinstance(value, int | Fraction) and _is_power_of_ten(step := Fraction(value, digits))
    ):
        return text
    whole, decimals = divmod(digits, step.denominator)
    places = len(str(step.denominator)) - 1
    numeral = f"{whole}.{decimals:0{places}}" if places else str(whole)
    respelt = text.replace(found[0], numeral, 1)
    return respelt if _number_in(respelt) == number else text


def _digits(numeral: str) -> int:
    return int(Decimal(re.sub(r"\D", "", numeral)))


def _is_power_of_ten(number: Fraction) -> bool:
    return bool(_POWER_OF_TEN.fullmatch(format_number(number)))


def _number_in(text: str) -> Fraction | None:
    """The number, if the text holds no more than that and its unit or noun."""
    if _ORDINAL.fullmatch(text):
        return None
    values = [read_value(text), *(read_value(found[1]) for found in _WITH_NOUN.finditer(text))]
    values += [quantity.amount] if (quantity := read_quantity(text)) else []
    numbers = (Fraction(value) for value in values if isinstance(value, int | Fraction))
    return None if isinstance(values[0], Date) else next(numbers, None)
