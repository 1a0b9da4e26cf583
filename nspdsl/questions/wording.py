"""A program's value as the text of an answer."""

from __future__ import annotations

import math
import re
from fractions import Fraction

from nspdsl.printing import format_value
from nspdsl.tagging import read_value
from nspdsl.values import Value

_DEFAULT_PLACES = 2
_MOST_PLACES = 12
_PLACES = re.compile(
    r"\b(\w+)[ -](?:decimal(?:s|[ -]places?|[ -]points?|[ -]digits?)|decimal\b|d\.?p\b)", re.I
)
_NEAREST = re.compile(
    # "To the nearest town" asks for no rounding.
    r"(?:[,(.?] *to|\bround\w*\b[^.?]*?|^to) (?:the )?nearest (?:one[ -])?(\d[\d,.]*\d|\w+)"
    r"|\bnearest (whole|integer|percent|cent|dollar|(?:ten|hundred|thousand)(?:th)?|million)\b",
    re.IGNORECASE,
)
_STEPS = {
    "tenth": Fraction(1, 10),
    "hundredth": Fraction(1, 100),
    "thousandth": Fraction(1, 1000),
    "cent": Fraction(1, 100),
    "penny": Fraction(1, 100),
    "ten": Fraction(10),
    "hundred": Fraction(100),
    "thousand": Fraction(1000),
    "million": Fraction(10**6),
    "billion": Fraction(10**9),
}


def answer_text(value: Value, question: str) -> str:
    """A number is rounded as the question asks, or else to two decimals if its decimals never end."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, int | Fraction):
        return format_value(value)
    step = _step_asked(question)
    if step is None and not _terminates(Fraction(value)):
        step = Fraction(1, 10**_DEFAULT_PLACES)
        # A small value keeps two digits, so that it isn't given as 0.
        if abs(value) < step:
            while abs(value) < 10 * step:
                step /= 10
    if step is None:
        return format_value(value)
    rounded = math.floor(abs(value) / step + Fraction(1, 2)) * step
    return format_value(-rounded if value < 0 else rounded)


def _step_asked(question: str) -> Fraction | None:
    if (found := _PLACES.search(question)) and type(places := read_value(found[1])) is int:
        return Fraction(1, 10 ** min(places, _MOST_PLACES))
    if not (found := _NEAREST.search(question)):
        return None
    unit = (found[1] or found[2]).lower()
    if unit[0].isdigit() and isinstance(step := read_value(unit), int | Fraction) and step > 0:
        return Fraction(step)
    # The nearest whole number, dollar, mile and so on.
    return _STEPS.get(unit, Fraction(1))


def _terminates(value: Fraction) -> bool:
    return pow(10, value.denominator.bit_length(), value.denominator) == 0
