"""Values as people read them and as JSON holds them."""

import sys
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Final

from nspdsl.values import Null, Number, Pair, Value

SIGNIFICANT_DIGITS: Final = 12

# Contexts of our own, so that the caller's decimal settings change nothing.
_EXACT: Final = Context(prec=MAX_PREC)
_ROUNDED: Final = Context(prec=SIGNIFICANT_DIGITS, rounding=ROUND_HALF_UP)


def decimal_places(number: Number) -> int | None:
    """How many digits follow the point when the number is written out, or None if they never end."""
    rest = number.denominator
    twos = (rest & -rest).bit_length() - 1
    rest >>= twos
    fives = 0
    while rest % 5 == 0:
        rest //= 5
        fives += 1
    return max(twos, fives) if rest == 1 else None


def format_number(number: Number) -> str:
    """Whole numbers without a point, terminating decimals exactly, others to 12 significant digits."""
    places = decimal_places(number)
    if places is None:
        decimal = _ROUNDED.normalize(_ROUNDED.divide(number.numerator, number.denominator))
    else:
        decimal = _EXACT.scaleb(Decimal(number.numerator * 10**places // number.denominator), -places)
    return f"{decimal:f}"


def format_value(value: Value | Null) -> str:
    """The printed form of a value: `29`, `true`, `3 March 1942`, `NULL`."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | Fraction):
        return format_number(value)
    if isinstance(value, Pair):
        return f"{value.label}: {format_value(value.value)}"
    return str(value)


def to_json(value: Value | Null) -> int | float | bool | str | None:
    """A value for `json.dumps`: a number, a boolean, None for NULL, or else the printed form."""
    if isinstance(value, Null):
        return None
    if isinstance(value, int):
        return value
    if isinstance(value, Fraction):
        is_whole_or_past_floats = value.denominator == 1 or abs(value) > sys.float_info.max
        return round(value) if is_whole_or_past_floats else float(value)
    return format_value(value)


def shorten(text: str, width: int = 40) -> str:
    """Text on one line and cut to a width, to quote in a message."""
    clipped = text if len(text) <= width else text[: width - 3] + "..."
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in clipped)
