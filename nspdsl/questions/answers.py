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
    def places(self) -> int:
        """How many decimals a number was written with."""
        found = re.search(r"\.(\d+)", self.spans[0])
        return len(found[1]) if found else 0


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
    # "Second" and "half" answer "which" as often as "how many".
    value = read_value(text) if re.search(r"\d", text) else None
    return Fraction(value) if isinstance(value, int | Fraction) else None
