"""Which units go together, and the exact factors between them."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, Final

from nspdsl.language.failures import UnitClashError
from nspdsl.language.unit_table import CUSTOMARY_FACTORS, KINDS, TEMPERATURE, VAGUE_NAMES, Size
from nspdsl.values import Number

_PER: Final = " per "
_LONGEST_RATE: Final = 3
_NEAR_ENOUGH: Final = Fraction(1, 100)
_SMALL_FACTORS: Final = frozenset(Fraction(whole) ** power for whole in range(1, 10) for power in (1, -1))


@lru_cache(maxsize=1024)
def _sizes(unit: str) -> dict[str, tuple[Size, ...]]:
    """The unit's size in each kind that it may be of. For a rate, that is followed by its divisors'."""
    listed: dict[str, tuple[Size, ...]] = {kind: (own[unit],) for kind, own in KINDS.items() if unit in own}
    above, per, below = unit.rpartition(_PER)
    if listed or not per or unit.count(_PER) >= _LONGEST_RATE:
        return listed
    # A part that converts to nothing is a kind of its own, so that IU a litre go with IU a millilitre.
    return {
        kind + _PER + divisor_kind: (*size, *divisor)
        for kind, size in (_sizes(above) or {above: (1,)}).items()
        for divisor_kind, divisor in (_sizes(below) or {below: (1,)}).items()
    }


def kinds_of(unit: str) -> tuple[str, ...]:
    """What the unit may measure. It is empty for one that converts to no other."""
    return tuple(_sizes(unit))


def units_agree(one: str | None, other: str | None) -> bool:
    """Whether amounts in the two can be added or compared. None is a bare number's unit."""
    return one is None or other is None or one == other or bool({*kinds_of(one)} & {*kinds_of(other)})


def is_same_unit(one: str, other: str) -> bool:
    """Whether the two are names of one unit, as "pound" is of GBP."""
    sizes = ((size, _sizes(other)[kind]) for kind, size in _sizes(one).items() if kind in _sizes(other))
    return one == other or any(ours == theirs or (None,) in (ours, theirs) for ours, theirs in sizes)


def common_unit(units: Iterable[str]) -> str:
    """The first, under its exact name if another has that. Raises `UnitClashError` unless all agree."""
    first, *others = distinct = list(dict.fromkeys(units))
    kinds = {*kinds_of(first)}
    for index, other in enumerate(others, 1):
        kinds &= {*kinds_of(other)}
        if not kinds:
            culprit = next((unit for unit in distinct[:index] if not units_agree(unit, other)), first)
            raise UnitClashError(culprit, other)
    if first in VAGUE_NAMES:
        return next((other for other in others if is_same_unit(first, other)), first)
    return first


def converted(amount: Number, unit: str, target: str, is_change: bool = False) -> Number:
    """The amount in the target unit. A change of temperature has no offset. Raises `UnitClashError`."""
    if is_same_unit(unit, target):
        return amount
    kind = next((kind for kind in kinds_of(unit) if kind in kinds_of(target)), None)
    if kind is None:
        raise UnitClashError(unit, target)
    (step, zero), (target_step, target_zero) = _scale(*_sizes(unit)[kind]), _scale(*_sizes(target)[kind])
    exact = (amount * step + (0 if is_change else zero - target_zero)) / target_step
    return exact.numerator if exact.denominator == 1 else exact


def is_conversion_factor(unit: str, factor: Fraction) -> bool:
    """Whether multiplying by the factor takes an amount from this unit to another."""
    # A temperature is converted in several steps, and is hardly ever scaled for another reason.
    if TEMPERATURE in kinds_of(unit):
        return True
    if any(abs(factor / usual - 1) <= _NEAR_ENOUGH for usual in _customary_factors().get(unit, ())):
        return True
    above, per, below = unit.partition(_PER)
    if (
        per
        and factor
        and _PER not in below
        and (is_conversion_factor(above, factor) or is_conversion_factor(below, 1 / factor))
    ):
        return True
    return any(
        converted(1, unit, other) == factor != 1
        for kind, own in _sizes(unit).items()
        for other, size in KINDS.get(kind, {}).items()
        if factor not in _SMALL_FACTORS or not any(isinstance(each, str) for each in (size, *own))
    )


@cache
def _customary_factors() -> dict[str, list[Fraction]]:
    factors: dict[str, list[Fraction]] = {}
    for larger, factor, smaller in re.findall(r"([a-z ]+) ([\d.]+) ([a-z ]+)", CUSTOMARY_FACTORS):
        factors.setdefault(larger.strip(), []).append(Fraction(factor))
        factors.setdefault(smaller, []).append(1 / Fraction(factor))
    return factors


@cache
def _scale(size: Size, *divisors: Size) -> tuple[Fraction, Fraction]:
    """What one step of the unit is, and where its zero lies, in its kind's base unit."""
    if divisors:
        return _scale(size, *divisors[:-1])[0] / _scale(divisors[-1])[0], Fraction(0)
    if not isinstance(size, str):
        return Fraction(size or 1), Fraction(0)
    quantity = _registry().Quantity
    # Pint won't parse a unit with an offset as a product with 1.
    step = quantity(size) if "*" in size else quantity(1, size)
    zero, one = (
        Fraction(quantity(Fraction(count * step.magnitude), step.units).to_root_units().magnitude)
        for count in (0, 1)
    )
    return one - zero, zero


@cache
def _registry() -> Any:
    # Imported late: it takes longer to load than all the rest of the interpreter.
    from pint import UnitRegistry

    return UnitRegistry(non_int_type=Fraction)
