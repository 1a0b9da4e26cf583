"""What a program is called with, as a mapping from its symbols to objects."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias, Union

from nspdsl.values import Null, Quantity

if TYPE_CHECKING:
    from nspdsl.tagging import Prepared

Bindings: TypeAlias = Union[Mapping[str, object], "Prepared", None]


def as_mapping(bindings: object, symbols: Iterable[str]) -> Mapping[str, object] | Null:
    if bindings is None:
        return {}
    if isinstance(bindings, Mapping):
        return bindings
    # Imported late: a program over numbers needs no tagger.
    from nspdsl.tagging import Prepared

    if isinstance(bindings, Prepared):
        return with_units(bindings, symbols)
    return Null(f"bindings map symbols to values, but got a value of type {type(bindings).__name__}")


def with_units(prepared: Prepared, symbols: Iterable[str]) -> dict[str, object]:
    """The input's bindings for these symbols, where a figure whose tag has a unit is a `Quantity`."""
    bound: dict[str, object] = {}
    for symbol in symbols:
        if (value := prepared.bindings.get(symbol)) is not None:
            unit = tag.unit if (tag := prepared.tag_of(symbol)) else None
            bound[symbol] = Quantity(value, unit) if unit and isinstance(value, int | Fraction) else value
    return bound
