"""Units and amounts with a unit, as people spell them. The tagger reads both, and is loaded on first use."""

from fractions import Fraction
from functools import lru_cache
from typing import Final

from nspdsl.errors import InputError
from nspdsl.language.units import kinds_of
from nspdsl.values import Quantity

# What a constrained decoder may write as `convert`'s unit, besides the words of its input.
UNIT_NAMES: Final = (
    *("seconds", "minutes", "hours", "days", "weeks", "months", "years"),
    *("mm", "cm", "m", "km", "inches", "feet", "yards", "miles", "acres", "hectares", "mph", "km/h"),
    *("mg", "g", "kg", "tonnes", "ounces", "pounds", "ml", "litres", "kW", "MW", "kWh", "MB", "GB", "TB"),
    *(
        "degrees Celsius",
        "degrees Fahrenheit",
        "percent",
        "basis points",
        "dollars",
        "euros",
        "cents",
        "pence",
    ),
)
_LONGEST: Final = 200


def read_quantity(text: str) -> Quantity | None:
    """The amount, if the whole string is one number with its unit: "5 km", "$5", "12.5%"."""
    return _read_quantity(text.strip().removeprefix("+")) if len(text) <= _LONGEST else None


def read_unit(name: str) -> str | None:
    """The tagger's name for a unit, from any of its spellings: "weeks", "km", "$"."""
    from nspdsl.tagging.currencies import ISO_CODES

    if kinds_of(name) or name in ISO_CODES:
        return name
    # The number must be the one that was put there: "million dollars" is no unit.
    readings = (read_quantity(text) for text in (f"2 {name}", f"2{name}", f"{name}2"))
    return next((reading.unit for reading in readings if reading and reading.amount == 2), None)


@lru_cache(maxsize=4096)
def _read_quantity(text: str) -> Quantity | None:
    from nspdsl.tagging.scanner import scan
    from nspdsl.tagging.tokens import Tokens

    tokens = Tokens(text)
    try:
        mentions = scan(tokens)
    except InputError:
        return None
    if len(mentions) != 1 or (mentions[0].first, mentions[0].after) != (0, tokens.count):
        return None
    value, unit = mentions[0].value, mentions[0].unit
    return Quantity(value, unit) if unit and isinstance(value, int | Fraction) else None
