"""Finds where a program adds or compares amounts in different units."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

from nspdsl.language import Call, Literal, Node, Symbol, walk
from nspdsl.tagging import Tag
from nspdsl.tagging.units import is_currency

COMPARISONS = frozenset({"=", "!=", "<", "<=", ">", ">=", "approx", "rounds"})

_LIKE_TERMS = {"add", "diff", "sub", "avg", "max", "min", "abs", "argmax", "argmin", "kv"}
_SMALL_CHANGE = {"cent", "penny"}
_MONEY_WORDS = {"pound", "franc", "peso", *_SMALL_CHANGE}
# Prose uses the first of each for the others.
_LOOSE_NAMES = {
    "pound": {"GBP"},
    "franc": {"CHF"},
    "peso": {"MXN", "PHP"},
    "penny": {"cent"},
    "point": {"percent"},
    "ton": {"tonne"},
    "degree": {"degree Celsius", "degree Fahrenheit"},
    "mile": {"mile per hour"},
    "kilometre": {"kilometre per hour"},
}


class _Units(NamedTuple):
    """The units that a value may be in. Of a product or a quotient only the money is followed."""

    names: frozenset[str]
    only_money: bool = False


def units_agree(one: str | None, other: str | None) -> bool:
    if one is None or other is None:
        return True
    return one == other or other in _LOOSE_NAMES.get(one, ()) or one in _LOOSE_NAMES.get(other, ())


def unit_clash(program: Node, tags: Mapping[str, Tag]) -> tuple[str, str] | None:
    """Two units that the program treats as one."""
    for node in walk(program):
        if isinstance(node, Call) and node.name in COMPARISONS | _LIKE_TERMS:
            for pair in combinations((_units(argument, tags) for argument in node.arguments), 2):
                only_money = any(units.only_money for units in pair)
                left, right = (_money(units.names) if only_money else units.names for units in pair)
                if left and right and not any(units_agree(one, other) for one in left for other in right):
                    return min(left), min(right)
    return None


def _units(node: Node, tags: Mapping[str, Tag]) -> _Units:
    if isinstance(node, Symbol):
        return _Units(frozenset(filter(None, [tags[node.name].unit])))
    if not isinstance(node, Call) or node.name not in {*_LIKE_TERMS, "mul", "div"}:
        return _Units(frozenset())
    parts = [_units(argument, tags) for argument in node.arguments]
    names = frozenset(name for part in parts for name in part.names)
    if node.name in _LIKE_TERMS:
        return _Units(names, any(part.only_money for part in parts))
    is_ratio = node.name == "div" and _money(parts[1].names)
    # Scaling by a constant turns dollars into cents, or cents into dollars.
    is_converted = Literal(100) in node.arguments and (node.name == "mul" or names & _SMALL_CHANGE)
    return _Units(frozenset() if is_ratio or is_converted else _money(names), only_money=True)


def _money(names: frozenset[str]) -> frozenset[str]:
    return frozenset(name for name in names if is_currency(name) or name in _MONEY_WORDS)
