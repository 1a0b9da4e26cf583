"""A gold answer, from the forms in which files hold one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction

from nspdsl.errors import InputError
from nspdsl.tagging import read_value
from nspdsl.values import Date

_DIGITS = re.compile(r"\d*\.(\d+)|\d+")
_WITH_NOUN = re.compile(r"\A(.+) [a-z]+\.?\Z")
# "Second" and "the first half" answer "which".
_ORDINAL = re.compile(r"(?:first|second|third|\w+th|\d+(?:st|nd|rd))(?: \w+)?", re.IGNORECASE)


class AnswerType(StrEnum):
    NUMBER = "number"
    DATE = "date"
    SPAN = "span"
    SPANS = "spans"


@dataclass(frozen=True, slots=True)
class Answer:
    spans: tuple[str, ...]
    type: AnswerType

    @classmethod
    def read(cls, given: object) -> Answer | None:
        """From a text, a number, a list of them, or DROP's `number`, `date` and `spans`. None if blank."""
        if isinstance(given, Mapping):
            return _from_drop(given)
        spans = _texts(given)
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
        number, digits = self.number or Fraction(0), _DIGITS.search(self.spans[0].replace(",", ""))
        if digits is None or "/" in self.spans[0] or not (shown := Fraction(Decimal(digits[0]))):
            return Fraction(number.denominator == 1)
        return abs(number / shown) / Fraction(10) ** len(digits[1] or "")


def _from_drop(given: Mapping[str, object]) -> Answer | None:
    if given.keys().isdisjoint({"number", "date", "spans"}):
        raise InputError('an answer that is an object needs "number", "date" or "spans"')
    if number := _texts(given.get("number")):
        return Answer(number, AnswerType.NUMBER)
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
    return tuple(text for item in items if (text := str(item).strip()))


def _number_in(text: str) -> Fraction | None:
    """The number, if the text holds no more than that and its unit or noun."""
    if _ORDINAL.fullmatch(text):
        return None
    values = [read_value(text), *(read_value(found[1]) for found in _WITH_NOUN.finditer(text))]
    numbers = (Fraction(value) for value in values if isinstance(value, int | Fraction))
    return None if isinstance(values[0], Date) else next(numbers, None)
