"""Powers and roots of exact numbers."""

from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context
from fractions import Fraction
from typing import Final

from nspdsl.language.arithmetic import TOO_MANY_DIGITS, UPPER_BOUND, divide
from nspdsl.language.failures import NoValueError
from nspdsl.limits import MAX_DIGITS
from nspdsl.values import Number

_DIGITS: Final = 15
_WORKING_DIGITS: Final = 40


def power(base: Number, exponent: Number) -> Number:
    """Exact if that is a ratio within the digit limit, and else to 15 significant digits."""
    if base == 0:
        return divide(1, 0) if exponent < 0 else int(exponent == 0)
    if base < 0:
        if exponent.denominator % 2 == 0:
            raise NoValueError("an even root of a negative number isn't real")
        return (-1 if exponent.numerator % 2 else 1) * power(-base, exponent)
    above, below = _root(base.numerator, exponent.denominator), _root(base.denominator, exponent.denominator)
    # The size is judged first, since a power that is far too long takes hours to work out.
    if above and below and (max(above, below).bit_length() - 1) * abs(exponent.numerator) < 4 * MAX_DIGITS:
        exact = Fraction(above, below) ** exponent.numerator
        if max(exact.numerator, exact.denominator) < UPPER_BOUND:
            return exact
    return _approximate_power(base, exponent)


def _root(number: int, degree: int) -> int | None:
    """The whole root of a positive number, if it has one."""
    if degree == 1 or number == 1:
        return number
    if degree >= number.bit_length():
        return None
    root = 1 << -(-number.bit_length() // degree)
    while (nearer := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = nearer
    return root if root**degree == number else None


def _approximate_power(base: Number, exponent: Number) -> Number:
    working = _context(_WORKING_DIGITS)
    excess = working.divide(base.numerator - base.denominator, base.denominator)
    # So near to 1, the logarithm is the excess to every working digit.
    if excess.adjusted() < -_WORKING_DIGITS:
        logarithm = excess
    else:
        logarithm = working.ln(_context(2 * _WORKING_DIGITS).divide(base.numerator, base.denominator))
    logarithm = working.multiply(logarithm, working.divide(exponent.numerator, exponent.denominator))
    if logarithm.copy_abs() > 3 * MAX_DIGITS:
        raise NoValueError(f"the number has {TOO_MANY_DIGITS}")
    return Fraction(_context(_DIGITS).plus(working.exp(logarithm)))


def _context(digits: int) -> Context:
    return Context(prec=digits, rounding=ROUND_HALF_UP, Emin=MIN_EMIN, Emax=MAX_EMAX)
