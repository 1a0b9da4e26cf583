"""Values as people read them and as JSON holds them."""

import re
import sys
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Final

from nspdsl.values import Null, Number, Pair, Value

SIGNIFICANT_DIGITS: Final = 12

# Contexts of our own, so that the caller's decimal settings change nothing.
_EXACT: Final = Context(prec=MAX_PREC)
_ROUNDED: Final = Context(prec=SIGNIFICANT_DIGITS, rounding=ROUND_HALF_UP)
# What a terminal would obey: control characters, and the marks that reorder a line.
_CONTROLS: Final = re.compile("\r(?!\n)|[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

SCALE_WORDS: Final = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_MOST_PLACES_WITH_SCALE: Final = 3
_CURRENCY_SIGNS: Final = {"USD": "$", "GBP": "£", "EUR": "€", "JPY": "¥", "INR": "₹", "CRC": "₡"}
_UNIT_SYMBOLS: Final = {
    "millimetre": "mm", "centimetre": "cm", "kilometre": "km", "milligram": "mg", "gram": "g",
    "kilogram": "kg", "millilitre": "ml", "millisecond": "ms", "mile per hour": "mph",
    "kilometre per hour": "km/h", "degree Celsius": "°C", "degree Fahrenheit": "°F", "kilowatt": "kW",
    "megawatt": "MW", "gigawatt": "GW", "kilowatt-hour": "kWh", "kilobyte": "kB", "megabyte": "MB",
    "gigabyte": "GB", "terabyte": "TB", "megawatt-hour": "MWh", "gigawatt-hour": "GWh",
    "terawatt-hour": "TWh", "ampere-hour": "Ah", "milliampere-hour": "mAh", "hertz": "Hz", "kilohertz": "kHz",
    "megahertz": "MHz", "gigahertz": "GHz", "millimetre of mercury": "mmHg", "pound per square inch": "psi",
    "horsepower": "hp", "kilocalorie": "kcal", "bar": "bar", "lux": "lux", "international unit": "IU",
    "milli-international unit": "mIU", "kilobit per second": "kbps", "megabit per second": "Mbps",
    "gigabit per second": "Gbps", "femtolitre": "fL", "picogram": "pg", "pascal": "Pa", "kilonewton": "kN",
    "millisievert": "mSv", "mole": "mol",
}  # fmt: skip
_PLURALS: Final = {"foot": "feet", "inch": "inches", "century": "centuries", "penny": "pence"}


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


def format_quantity(number: Number, unit: str, scale: int = 1) -> str:
    """An amount as a person would write it, with every digit: `$12.6 million`, `8.4%`, `3 weeks`.

    `scale` asks for that scale word. Otherwise there is one only where it is exact and short.
    """
    size, sign = abs(Fraction(number)), "-" if number < 0 else ""
    if unit == "percent":
        return f"{format_number(number)}%"
    if scale == 1:
        scale = max((each for each in SCALE_WORDS.values() if 10**6 <= each <= size), default=1)
        scale = 1 if size * 10**_MOST_PLACES_WITH_SCALE % scale else scale
    whole, point, decimals = format_number(size / scale).partition(".")
    is_currency = len(unit) == 3 and unit.isupper()
    if is_currency and decimals and scale == 1:
        decimals = decimals.ljust(2, "0")
    word = next((f" {word}" for word, each in SCALE_WORDS.items() if each == scale), "")
    figure = f"{int(whole):,}{point}{decimals}{word}"
    if is_currency:
        return f"{sign}{_CURRENCY_SIGNS.get(unit, unit + ' ')}{figure}"
    return f"{sign}{figure} {_UNIT_SYMBOLS.get(unit) or (unit if size == 1 else _plural(unit))}"


def _plural(unit: str) -> str:
    head, per, rest = unit.partition(" per ")
    start, blank, noun = head.rpartition(" ")
    return start + blank + _PLURALS.get(noun, noun + "s" if noun.islower() else noun) + per + rest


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


def escape_controls(text: str) -> str:
    """Text that a terminal shows and doesn't obey. Line breaks and tabs stay."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def print_message(text: str) -> None:
    """Prints to standard error, with control characters escaped."""
    print(escape_controls(text), file=sys.stderr, flush=True)
