"""The types of the language and the Python values that stand for them."""

from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import Final, NamedTuple, TypeAlias


class Type(StrEnum):
    NUMBER = "number"
    TEXT = "text"
    DATE = "date"
    TIME = "time"
    DURATION = "duration"
    BOOLEAN = "boolean"
    PAIR = "pair"


Number: TypeAlias = int | Fraction

SECONDS_IN: Final = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}

# Spelled out, because the standard library's month names follow the locale.
_MONTH_NAMES: Final = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


@dataclass(frozen=True, slots=True)
class Date:
    """A calendar date with None for each unknown field. BC years are negative, and there is no year 0."""

    year: int | None = None
    month: int | None = None
    day: int | None = None

    def __str__(self) -> str:
        parts = []
        if self.day is not None:
            parts.append(str(self.day) if self.month else f"day {self.day}")
        if self.month:
            parts.append(_MONTH_NAMES[self.month - 1])
        if self.year is not None:
            if self.year < 0:
                parts.append(f"{-self.year} BC")
            else:
                # Without its era, a short year would read as a day or as a recent year.
                parts.append(f"AD {self.year}" if self.year < 100 else str(self.year))
        return " ".join(parts) or "an unknown date"


@dataclass(frozen=True, slots=True)
class Time:
    """A time of day on the 24-hour clock, with None for seconds that weren't given.

    One from a stamp has its `date`, and its `offset` from UTC in minutes. They order it against other such.
    """

    hour: int
    minute: int = 0
    second: int | None = None
    date: Date | None = field(default=None, compare=False, repr=False)
    offset: int | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        clock = f"{self.hour:02}:{self.minute:02}"
        return clock if self.second is None else f"{clock}:{self.second:02}"


@dataclass(frozen=True, slots=True)
class Duration:
    """A signed length of time, in completed months and in seconds, with None for a measure that is unknown.

    Each measure is the whole length. `years` is set only where the months are unknown, as between two years.
    """

    months: int | None = None
    seconds: int | None = None
    years: int | None = None

    def __str__(self) -> str:
        if self.seconds is not None:
            return _spell_length(self.seconds, SECONDS_IN)
        if self.months is not None:
            return _spell_length(self.months, {"year": 12, "month": 1})
        if self.years is not None:
            return _spell_length(self.years, {"year": 1})
        return "an unknown duration"


def _spell_length(length: int, unit_sizes: dict[str, int]) -> str:
    parts: list[str] = []
    rest = abs(length)
    for unit, size in unit_sizes.items():
        count, rest = divmod(rest, size)
        if count or (size == 1 and not parts):
            parts.append(f"{count} {unit}" if count == 1 else f"{count} {unit}s")
    return ("-" if length < 0 else "") + " ".join(parts)


@dataclass(frozen=True, slots=True)
class Pair:
    label: str
    value: Number | Date | Time | Duration


class Quantity(NamedTuple):
    """A number with its unit, as the tagger names it. It binds as a number, and is never a result."""

    amount: Number
    unit: str


Value: TypeAlias = Number | str | bool | Date | Time | Duration | Pair

TYPE_OF_CLASS: Final[dict[type, Type]] = {
    bool: Type.BOOLEAN,
    int: Type.NUMBER,
    Fraction: Type.NUMBER,
    Quantity: Type.NUMBER,
    str: Type.TEXT,
    Date: Type.DATE,
    Time: Type.TIME,
    Duration: Type.DURATION,
    Pair: Type.PAIR,
}


def type_of(value: Value | Quantity) -> Type:
    """The language's type for a value."""
    return TYPE_OF_CLASS[type(value)]


@dataclass(frozen=True, slots=True)
class Null:
    """What an invalid program gives: why it has no value, and the culprit's offset in the program.

    `units` names two units that don't convert, if that is why.
    """

    reason: str
    position: int = 0
    units: tuple[str, ...] = field(default=(), repr=False, compare=False)

    def __bool__(self) -> bool:
        return False

    def __str__(self) -> str:
        return "NULL"


def is_on_calendar(date: Date) -> bool:
    """Whether some day of the Gregorian calendar has all of the date's known fields."""
    if date == Date() or date.year == 0 or (date.month is not None and not 1 <= date.month <= 12):
        return False
    return date.day is None or 1 <= date.day <= most_days(date.month, date.year)


def most_days(month: int | None, year: int | None) -> int:
    if month != 2:
        return 30 if month in (4, 6, 9, 11) else 31
    if year is None:
        return 29
    counted = year + 1 if year < 0 else year  # there is no year 0, so 1 BC is a leap year
    return 29 if counted % 4 == 0 and (counted % 100 != 0 or counted % 400 == 0) else 28


def magnitude(number: Number) -> Number:
    """`abs`, with a type that a checker can follow."""
    return -number if number < 0 else number
