"""The ways in which people write a quantity."""

from __future__ import annotations

import random
from dataclasses import dataclass
from fractions import Fraction

from nspdsl.printing import format_value

_SMALL = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
]  # fmt: skip
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SCALES = {10**12: ("trillion", "tn"), 10**9: ("billion", "bn"), 10**6: ("million", "m")}
_CURRENCY_WORDS = {"$": "dollars", "£": "pounds", "€": "euros"}


@dataclass(frozen=True, slots=True)
class Style:
    """One writer's habits, kept through a text."""

    words_below: int = 0
    point_zero: bool = False
    separators: bool = True
    scale_words: bool = True
    short_scales: bool = False
    currency_words: bool = False
    percent: str = "%"

    @classmethod
    def draw(cls, rng: random.Random) -> Style:
        if rng.random() < 0.05:
            return cls(point_zero=True, separators=False, scale_words=False)
        return cls(
            words_below=rng.choice([0, 0, 0, 10, 10, 13, 21, 1000]),
            separators=rng.random() < 0.9,
            scale_words=rng.random() < 0.8,
            short_scales=rng.random() < 0.15,
            currency_words=rng.random() < 0.15,
            percent=rng.choice(["%", "%", "%", " percent", " percent", " per cent"]),
        )

    def is_scaled(self, value: Fraction) -> bool:
        return self.scale_words and value >= 10**6 and len(str(int(value)).rstrip("0")) <= 3

    def write(self, value: Fraction, currency: str = "", percent: bool = False) -> str:
        if percent:
            return self._numeral(value, words=self.percent != "%") + self.percent
        if currency and self.currency_words:
            return f"{self._numeral(value, words=True, money=True)} {_CURRENCY_WORDS[currency]}"
        return currency + self._numeral(value, words=not currency, money=bool(currency))

    def _numeral(self, value: Fraction, *, words: bool, money: bool = False) -> str:
        if self.is_scaled(value):
            scale = next(scale for scale in _SCALES if value >= scale)
            name, short = _SCALES[scale]
            return format_value(value / scale) + (short if self.short_scales and not words else f" {name}")
        whole, _, decimals = format_value(value).partition(".")
        if words and not decimals and 1 < value < self.words_below and (value < 100 or value % 10 == 0):
            return _in_words(int(value))
        if decimals and money:
            decimals = decimals.ljust(2, "0")
        if self.separators and not looks_like_year(value):
            whole = f"{int(whole):,}"
        return f"{whole}.{decimals or 0}" if decimals or self.point_zero else whole


def looks_like_year(value: Fraction) -> bool:
    return 1500 < value < 2050 and value.denominator == 1 and value % 50 != 0


def _in_words(number: int) -> str:
    if number < 20:
        return _SMALL[number]
    if number < 100:
        return _TENS[number // 10 - 2] + (f"-{_SMALL[number % 10]}" if number % 10 else "")
    return f"{_SMALL[number // 100]} hundred" + (f" and {_in_words(number % 100)}" if number % 100 else "")
