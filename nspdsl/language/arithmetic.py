"""Exact numbers: the digit limit, tolerant equality, and rounding as prose does it."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Final

from nspdsl.language.failures import NoValueError
from nspdsl.limits import MAX_DIGITS
from nspdsl.printing import decimal_places
from nspdsl.values import Number

TOO_MANY_DIGITS: Final = f"more than the limit of {MAX_DIGITS:,} digits"
UPPER_BOUND: Final[int] = 10**MAX_DIGITS
LOWER_BOUND: Final = -UPPER_BOUND

_INVERSE_TOLERANCE: Final = 1_000_000


def within_limit(number: Number) -> Number:
    """The number, as an int if it is whole. Raises `NoValueError` past the digit limit."""
    numerator, denominator = number.numerator, number.denominator
    if LOWER_BOUND < numerator < UPPER_BOUND and denominator < UPPER_BOUND:
        return numerator if denominator == 1 else number
    raise NoValueError(f"the number has {TOO_MANY_DIGITS}")


def total(terms: Iterable[Number]) -> Number:
    result: Number = 0
    for term in terms:
        result += term
        # Denominators multiply, so a long sum has to stop as soon as it passes the limit.
        if result.denominator >= UPPER_BOUND:
            raise NoValueError(f"the number has {TOO_MANY_DIGITS}")
    return result


def divide(dividend: Number, divisor: Number) -> Number:
    if not divisor:
        raise NoValueError("division by zero")
    if type(dividend) is int and type(divisor) is int and dividend % divisor == 0:
        return dividend // divisor
    return Fraction(dividend, divisor)


def rounded(number: Number, places: Number) -> Number:
    """To that many decimal places, with a half going away from zero."""
    if places.denominator > 1:
        raise NoValueError("the places to round to must be a whole number")
    # Farther out, rounding changes no more within the digit limit.
    step = Fraction(10) ** -int(max(-4 * MAX_DIGITS, min(places, 4 * MAX_DIGITS)))
    return (2 * abs(Fraction(number)) + step) // (2 * step) * (-step if number < 0 else step)


def compare_numbers(left: Number, right: Number) -> int:
    """Negative, zero or positive. Zero when they differ by less than 1e-6 × min(1, the larger magnitude)."""
    return compare_ratios(left.numerator, left.denominator, right.numerator, right.denominator)


def compare_ratios(left: int, below_left: int, right: int, below_right: int) -> int:
    # Over a common denominator all of this is integer arithmetic, many times as fast as Fraction's.
    one, a, b = below_left * below_right, left * below_right, right * below_left
    gap = abs(a - b) * _INVERSE_TOLERANCE
    return 0 if gap < one and gap < max(abs(a), abs(b)) else a - b


def rounds_to(value: Number, claimed: Number) -> bool:
    """Whether the value rounds to the claim at the claim's last non-zero digit, and lies within 10% of it."""
    if claimed == 0:
        return value == 0
    if claimed < 0:
        value, claimed = -value, -claimed
    step, excess = _last_place(claimed), value - claimed
    return -step <= 2 * excess < step and -claimed <= 10 * excess <= claimed


def rounds_exactly_to(value: Number, claimed: Number) -> bool:
    """Like `rounds_to`, but a whole claim's final zeros count: 22 doesn't round to 20."""
    if claimed.denominator > 1 or claimed == 0:
        return rounds_to(value, claimed)
    if claimed < 0:
        value, claimed = -value, -claimed
    excess = value - claimed
    return -1 <= 2 * excess < 1 and -claimed <= 10 * excess <= claimed


def _last_place(number: Number) -> Number:
    places = decimal_places(number)
    if places is None:
        # Two thirds has no last digit: it is a claim to the nearest third.
        return Fraction(1, number.denominator)
    if places:
        return Fraction(1, 10**places)
    step = 1
    while number % (10 * step) == 0:
        step *= 10
    return step
