"""A program's value as the text of an answer."""

import math
import re
from fractions import Fraction

from nspdsl.printing import decimal_places, format_value
from nspdsl.tagging import read_value
from nspdsl.values import Value

_DEFAULT_PLACES = 2
_MOST_PLACES = 12
_PLACES = re.compile(
    r"\b(\w+)[ -](?:decimals?|d\.?p)\b|\bround\w* (?:\w+ ){0,3}to (\w+) (?:places?|digits?)\b", re.IGNORECASE
)
_NEAREST = re.compile(r"\bnearest (?:an? )?([$£€]?\d[\d,.]*+\w*+(?!-)|[a-z-]+)(?: ([a-z]+))?", re.IGNORECASE)
_WHOLE = re.compile(
    r"(?:whole|integer|unit|percent\w*|point|dollar|pound|euro|year|month|week|day|hour|minute|second|yard"
    r"|mile|foot|inch|(?:kilo|centi)?(?:met(?:er|re)|gram)|lit(?:er|re)|kg|km|cm|person)"
)
_PARTS = {
    **dict.fromkeys(["tenth", "10th"], Fraction(1, 10)),
    **dict.fromkeys(["hundredth", "100th", "cent", "penny"], Fraction(1, 100)),
    **dict.fromkeys(["thousandth", "1000th"], Fraction(1, 1000)),
    "ten-thousandth": Fraction(1, 10_000),
    "half": Fraction(1, 2),
    "quarter": Fraction(1, 4),
}
_SCALE = re.compile(
    r"\b(?:how many (?:more |fewer |less |total )?(thousand|million|billion)s?"
    r"|(?<![a-z]ed )in (thousand|million|billion)s)\b",
    re.IGNORECASE,
)
_A_RATIO = re.compile(r"\b(?:what|many) (?:percent|per cent|share|fraction|ratio|times)", re.IGNORECASE)
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}


def scale_asked(question: str) -> int:
    """A million for "how many million" or "in millions", and 1 for a question that names no scale."""
    found = None if _A_RATIO.search(question) else _SCALE.search(question)
    if found is None or (
        found[2] and re.match(r" of (?!dollars|euros|pounds|tons|tonnes)", question[found.end() :])
    ):
        return 1
    return _SCALES[(found[1] or found[2]).lower()]


def answer_text(value: Value, question: str, scale: int = 1) -> str:
    """A number, in that scale, is rounded as the question asks, or else to two decimals if they never end."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, int | Fraction):
        return format_value(value)
    return _number_text(Fraction(value, scale), step_asked(question))


def _number_text(value: Fraction, step: Fraction | None) -> str:
    if step is None and decimal_places(value) is None:
        step = Fraction(1, 10**_DEFAULT_PLACES)
        # A small value keeps two digits, so that it isn't given as 0.
        if abs(value) < step:
            while abs(value) < 10 * step:
                step /= 10
    if step is None:
        return format_value(value)
    rounded = math.floor(abs(value) / step + Fraction(1, 2)) * step
    return format_value(-rounded if value < 0 else rounded)


def step_asked(question: str) -> Fraction | None:
    """What the question rounds to: 100 for "the nearest hundred"."""
    if (found := _PLACES.search(question)) and type(places := read_value(found[1] or found[2])) is int:
        return Fraction(1, 10 ** min(places, _MOST_PLACES))
    if not (found := _NEAREST.search(question)):
        return None
    first, second = found[1].lower().rstrip(".,"), (found[2] or "").lower()
    for words in f"{first}-{second}", first:
        if part := _PARTS.get(words.removeprefix("one-").removesuffix("s")):
            return part
    if first == "one" and second not in {"hundred", *_SCALES} and "round" not in question.lower():
        return None
    amounts = (read_value(f"one {first}"),) if first in {"hundred", *_SCALES} else ()
    if second in {"hundred", *_SCALES}:
        amounts = (read_value(f"{first} {second}"),)
    step = next(iter(amounts), None if "-" in first else read_value(first))
    if not isinstance(step, int | Fraction) or step <= 0:
        # "The nearest town" asks for no rounding.
        return Fraction(1) if _WHOLE.fullmatch(first) else None
    scale = scale_asked(question)
    return Fraction(step, 100 if second in ("cents", "pence") else scale if step >= scale else 1)
