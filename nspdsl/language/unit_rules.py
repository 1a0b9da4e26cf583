"""What each kind of function does with the units of its arguments.

A rule gets a function over plain values, and its arguments as terms. It converts those, calls the function,
and gives the result its unit.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from nspdsl.language import units
from nspdsl.language.arithmetic import within_limit
from nspdsl.language.failures import NoValueError
from nspdsl.language.spelled import read_unit
from nspdsl.language.unit_table import CALENDAR, CLOCK, PERCENT, TEMPERATURE
from nspdsl.printing import format_quantity, shorten
from nspdsl.values import Duration, Pair


class Operand(NamedTuple):
    """A value on its way through a program. A pair has its number's unit."""

    value: Any
    unit: str | None = None
    # No symbol went into it.
    is_literal: bool = False
    # A gap between two amounts, which for temperatures converts without an offset.
    is_change: bool = False
    # Bare, but no pure number: dollars an hour times hours is not in hours.
    is_compound: bool = False
    # Divided by a bare figure, which may have been in the same unit.
    may_be_ratio: bool = False
    # The unit of a quotient that is shown bare, for `convert` to start from.
    rate: str | None = None


_Function: TypeAlias = Callable[..., Any]
UnitRule: TypeAlias = Callable[[_Function, Sequence[Operand]], Operand]


def applied(rule: UnitRule, function: _Function, terms: Sequence[Operand]) -> Operand:
    """A call's result, with what it inherits from its arguments."""
    result = rule(function, terms)
    return result._replace(
        value=within_limit(result.value) if type(result.value) in (int, Fraction) else result.value,
        is_literal=all(term.is_literal for term in terms),
        is_compound=result.unit is None and any(term.is_compound for term in (result, *terms)),
    )


def bare(function: _Function, terms: Sequence[Operand]) -> Operand:
    """The function sees the numbers as they are, and its result has no unit."""
    return Operand(function(*(term.value for term in terms)))


def alike(function: _Function, terms: Sequence[Operand]) -> Operand:
    """The terms and the result are in the unit of the first term that has one."""
    is_change = any(term.is_change for term in terms)
    values, unit = _in_one_unit(terms, [is_change] * len(terms))
    return Operand(function(*values), unit, is_change=is_change)


def compared(function: _Function, terms: Sequence[Operand]) -> Operand:
    return Operand(alike(function, terms).value)


def compared_as_claimed(function: _Function, terms: Sequence[Operand]) -> Operand:
    """In the second term's unit, in which its last digit has a meaning."""
    return compared(lambda claimed, value: function(value, claimed), terms[::-1])


def ranked(function: _Function, terms: Sequence[Operand]) -> Operand:
    """The first term is a rank, and the rest are alike. A label has no unit."""
    result = alike(lambda *values: function(terms[0].value, *values), terms[1:])
    return Operand(result.value) if isinstance(result.value, str) else result


def in_percent(function: _Function, terms: Sequence[Operand]) -> Operand:
    return Operand(alike(function, terms).value, PERCENT)


def summed(function: _Function, terms: Sequence[Operand]) -> Operand:
    values, unit = _in_one_unit(terms, [term.is_change for term in terms])
    levels = [term.unit for term in terms if term.unit and not term.is_change]
    if unit and TEMPERATURE in units.kinds_of(unit) and len({*levels} - {"degree"}) > 1:
        scales = " and ".join(sorted({*levels} - {"degree"}))
        raise NoValueError(f"{scales} can't be added: either may be a temperature or a change in one")
    return Operand(function(*values), unit, is_change=not levels)


def subtracted(function: _Function, terms: Sequence[Operand]) -> Operand:
    first, second = terms
    values, unit = _in_one_unit(terms, [first.is_change, first.is_change or second.is_change])
    is_change = first.is_change or (second.unit is not None and not second.is_change)
    return Operand(function(*values), unit, is_change=is_change)


def as_first(function: _Function, terms: Sequence[Operand]) -> Operand:
    return terms[0]._replace(value=bare(function, terms).value)


def as_last(function: _Function, terms: Sequence[Operand]) -> Operand:
    return terms[-1]._replace(value=bare(function, terms).value)


def multiplied(function: _Function, terms: Sequence[Operand]) -> Operand:
    amount, factor = terms if terms[0].unit else terms[::-1]
    return _scaled(bare(function, terms).value, amount, factor, 1)


def divided(function: _Function, terms: Sequence[Operand]) -> Operand:
    amount, divisor = terms
    if amount.unit and divisor.unit and units.units_agree(amount.unit, divisor.unit):
        return compared(function, terms)
    quotient = _scaled(bare(function, terms).value, amount, divisor, -1)
    return (
        quotient._replace(rate=f"{amount.unit} per {divisor.unit}")
        if amount.unit and divisor.unit
        else quotient
    )


def with_lengths(function: _Function, terms: Sequence[Operand]) -> Operand:
    """Each length of time goes to the function as a duration."""
    return Operand(
        function(*(_duration(term.value, term.unit) if term.unit else term.value for term in terms))
    )


def to_named_unit(function: _Function, terms: Sequence[Operand]) -> Operand:
    amount, name = terms
    target = read_unit(name.value)
    if target is None:
        raise NoValueError(f'"{shorten(name.value)}" is no known unit')
    if isinstance(amount.value, Duration):
        amount = _length(amount.value, target)
    if amount.rate and units.units_agree(amount.rate, target):
        amount = amount._replace(unit=amount.rate)
    value = units.converted(amount.value, amount.unit or target, target, amount.is_change)
    # "Degrees" and "pounds" say less than the amount's own unit.
    unit = units.common_unit([target, amount.unit or target])
    return Operand(function(value, name.value), unit, is_change=amount.is_change)


def _in_one_unit(terms: Sequence[Operand], changes: Sequence[bool]) -> tuple[list[Any], str | None]:
    named = [term.unit for term in terms if term.unit]
    if not named:
        return [term.value for term in terms], None
    unit = units.common_unit(named)

    def value_of(term: Operand, is_change: bool) -> Any:
        if term.unit is None or term.unit == unit:
            return term.value
        if isinstance(term.value, Pair):
            return Pair(term.value.label, value_of(term._replace(value=term.value.value), is_change))
        return within_limit(units.converted(term.value, term.unit, unit, is_change))

    return list(map(value_of, terms, changes)), unit


def _scaled(result: Any, amount: Operand, factor: Operand, power: int) -> Operand:
    """A bare factor leaves the unit as it is, unless the program is converting by hand."""
    if amount.unit is None or factor.unit is not None or factor.is_compound:
        return Operand(result, is_compound=amount.unit is not None or factor.unit is not None)
    if not factor.is_literal:
        return Operand(result, amount.unit, is_change=amount.is_change, may_be_ratio=power < 0)
    multiplier = Fraction(factor.value) ** power
    if amount.may_be_ratio and multiplier == 100:
        return Operand(result)
    if units.is_conversion_factor(amount.unit, multiplier):
        return Operand(result, is_compound=not units.units_agree(amount.unit, PERCENT))
    return Operand(result, amount.unit, is_change=amount.is_change)


def _duration(amount: Any, unit: str) -> Duration:
    kinds = units.kinds_of(unit)
    if CLOCK not in kinds and CALENDAR not in kinds:
        raise NoValueError(f"{shorten(format_quantity(amount, unit))} is no length of time")
    finest = "second" if CLOCK in kinds else "month"
    length = units.converted(amount, unit, finest)
    if not isinstance(length, int):
        raise NoValueError(f"{shorten(format_quantity(amount, unit))} is no whole number of {finest}s")
    return Duration(seconds=length) if finest == "second" else Duration(months=length)


def _length(duration: Duration, target: str) -> Operand:
    """The duration by the measure that it has of the target's kind."""
    if CALENDAR not in units.kinds_of(target):
        length = Operand(duration.seconds, "second")
    elif duration.months is None and target != "month":
        length = Operand(duration.years, "year")
    else:
        length = Operand(duration.months, "month")
    if length.value is None:
        raise NoValueError(f"the length of {duration} in {target}s is unknown")
    return length
