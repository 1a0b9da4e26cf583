"""The types of the language and the Python values that stand for them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import TypeAlias


class Type(StrEnum):
    NUMBER = "number"
    TEXT = "text"
    DATE = "date"
    TIME = "time"
    DURATION = "duration"
    BOOLEAN = "boolean"
    PAIR = "pair"


Number: TypeAlias = int | Fraction


@dataclass(frozen=True, slots=True)
class Date:
    """A calendar date with None for each unknown field. BC years are negative, and there is no year 0."""

    year: int | None = None
    month: int | None = None
    day: int | None = None


@dataclass(frozen=True, slots=True)
class Time:
    """A time of day on the 24-hour clock, with None for seconds that weren't given."""

    hour: int
    minute: int = 0
    second: int | None = None


@dataclass(frozen=True, slots=True)
class Duration:
    """A signed length of time, in completed months and in seconds, with None for a measure that is unknown."""

    months: int | None = None
    seconds: int | None = None


@dataclass(frozen=True, slots=True)
class Pair:
    label: str
    value: Number | Date | Time | Duration


Value: TypeAlias = Number | str | bool | Date | Time | Duration | Pair
