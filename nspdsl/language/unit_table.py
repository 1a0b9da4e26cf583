"""The units that convert, by the tagger's names. Any other, such as most currencies, equals only itself.

Left out on purpose are the ton, barrel, cup, spoon, fluid ounce, calorie and horsepower. Their sizes differ
from place to place, and pint would pick one.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import Final, TypeAlias

from nspdsl.values import SECONDS_IN, Number

PERCENT: Final = "percent"
# Weeks and less are one kind, and months and more another, since a month has no fixed length.
CLOCK: Final = "clock time"
CALENDAR: Final = "calendar time"
SPEED: Final = f"length per {CLOCK}"
TEMPERATURE: Final = "temperature"

# A number, a unit for pint to read, or None for "whichever the other terms are in".
Size: TypeAlias = Number | str | None

_HUNDREDTH: Final = Fraction(1, 100)
_METRES: Final = "millimetre centimetre metre kilometre"


def _in_pint(names: str) -> dict[str, Size]:
    """Units that pint knows by these very names."""
    return {name: name.replace("-", "_") for name in names.split()}


# A name under several kinds is loose, and the other terms settle it. A rate follows from its two parts.
KINDS: Final[Mapping[str, Mapping[str, Size]]] = {
    "length": _in_pint(f"nanometre micrometre {_METRES} inch foot yard mile") | {"nautical mile": "nmi"},
    # Pint's acre is the US survey's.
    "area": {"hectare": "hectare", "acre": "4840 * yard ** 2"}
    | {f"square {name}": f"{name} ** 2" for name in f"{_METRES} inch foot yard mile".split()},
    "volume": _in_pint("femtolitre microlitre millilitre centilitre decilitre litre hectolitre")
    | {f"cubic {name}": f"{name} ** 3" for name in ("centimetre", "metre", "foot")},
    # These ratios hold in both the US and the imperial system.
    "liquid measure": {"pint": 1, "quart": 2, "gallon": 8},
    "mass": _in_pint("picogram nanogram microgram milligram gram kilogram ounce pound")
    | _in_pint("tonne kilotonne megatonne gigatonne"),
    CLOCK: {**SECONDS_IN, **_in_pint("nanosecond microsecond millisecond week")},
    CALENDAR: {"month": 1, "year": 12, "decade": 120, "century": 1200},
    SPEED: {"knot": "knot", "mile per hour": "mph", "kilometre per hour": "kph"},
    # Prose leaves "an hour" out of a speed.
    "miles an hour": {"mile per hour": 1, "mile": None},
    "kilometres an hour": {"kilometre per hour": 1, "kilometre": None},
    TEMPERATURE: {"degree Celsius": "degC", "degree Fahrenheit": "degF", "kelvin": "kelvin", "degree": None},
    "power": _in_pint("milliwatt watt kilowatt megawatt gigawatt terawatt"),
    "energy": _in_pint("joule kilojoule megajoule gigajoule kilocalorie")
    | _in_pint("watt-hour kilowatt-hour megawatt-hour gigawatt-hour terawatt-hour"),
    "heat": {"British thermal unit": 1, "therm": 100_000},
    "voltage": _in_pint("millivolt volt kilovolt"),
    "current": _in_pint("milliampere ampere"),
    "charge": _in_pint("milliampere-hour ampere-hour"),
    "frequency": _in_pint("hertz kilohertz megahertz gigahertz"),
    "pressure": _in_pint("pascal hectopascal kilopascal megapascal millibar bar")
    | {"millimetre of mercury": "mmHg", "pound per square inch": "psi"},
    "substance": _in_pint("picomole nanomole micromole millimole mole"),
    "potency": {"milli-international unit": 1, "international unit": 1000},
    "data": _in_pint("byte kilobyte megabyte gigabyte terabyte petabyte kilobit megabit gigabit")
    | _in_pint("kibibyte mebibyte gibibyte tebibyte"),
    "share": {
        PERCENT: 1,
        "point": 1,
        "basis point": _HUNDREDTH,
        "part per million": Fraction(1, 10**4),
        "part per billion": Fraction(1, 10**7),
    },
    **{
        code: {code: 1, "cent": _HUNDREDTH}
        for code in ("USD", "EUR", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "ZAR", "KES")
    },
    "GBP": {"GBP": 1, "pound": 1, "penny": _HUNDREDTH},
    "EGP": {"EGP": 1, "pound": 1},
    **{code: {code: 1, "franc": 1} for code in ("CHF", "XOF", "XAF", "RWF")},
    **{code: {code: 1, "peso": 1} for code in ("MXN", "PHP", "ARS", "CLP")},
}
# In a result, these give way to the exact name that another term has.
VAGUE_NAMES: Final = frozenset({"pound", "franc", "peso", "point", "degree"})

# Factors that people convert with by hand and that the sizes don't give, from the larger unit to the smaller.
# The whole ones under 10 are all here, so that doubling an amount needn't load pint.
CUSTOMARY_FACTORS: Final = """
    year 365 day; year 52 week; month 30 day; month 31 day; month 4 week; week 7 day; yard 3 foot;
    square yard 9 square foot; mile 1.6 kilometre; metre 3.28 foot; foot 30.5 centimetre; kilogram 2.2 pound;
    pound 454 gram; ounce 28.3 gram; ton 2000 pound; ton 2240 pound; ton 1000 kilogram; gallon 3.8 litre;
    gallon 4.55 litre; gallon 16 cup; quart 4 cup; pint 2 cup; cup 8 ounce; cup 8 fluid ounce;
    cup 16 tablespoon; tablespoon 3 teaspoon; kilobyte 1024 byte; megabyte 1024 kilobyte;
    gigabyte 1024 megabyte; terabyte 1024 gigabyte; kilobyte 8 kilobit; megabyte 8 megabit;
    gigabyte 8 gigabit; whole 100 percent; whole 100 point; whole 10000 basis point
"""
