"""Programs see bare values. This finds where one adds or compares amounts in different units."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import combinations

from nspdsl.language import Call, Node, Symbol, walk
from nspdsl.tagging import Tag
from nspdsl.tagging.units import is_currency

_COMPARISONS = {"=", "!=", "<", "<=", ">", ">=", "approx", "rounds"}
_LIKE_TERMS = {"add", "diff", "sub", "avg", "max", "min", "abs"}
_SYNONYMS = [{"GBP", "pound"}, {"percent", "point"}, {"cent", "penny"}]


def unit_clash(program: Node, tags: Mapping[str, Tag]) -> tuple[str, str] | None:
    """Two units that the program treats as one."""
    for node in walk(program):
        if isinstance(node, Call) and node.name in _COMPARISONS | _LIKE_TERMS:
            known = filter(None, (_units(argument, tags) for argument in node.arguments))
            for left, right in combinations(known, 2):
                if not any(_agree(one, other) for one in left for other in right):
                    return min(left), min(right)
    return None


def _units(node: Node, tags: Mapping[str, Tag]) -> set[str]:
    """The units that the node's value may be in. None are known of a product, unless it is money."""
    if isinstance(node, Symbol):
        return set(filter(None, [tags[node.name].unit]))
    if not isinstance(node, Call):
        return set()
    units = {unit for argument in node.arguments for unit in _units(argument, tags)}
    if node.name in _LIKE_TERMS:
        return units
    if node.name not in {"mul", "div"}:
        return set()
    # Money over money is a count. Money that is scaled may be in cents, and stays clear of other currencies.
    is_ratio = node.name == "div" and any(map(is_currency, _units(node.arguments[1], tags)))
    money = set() if is_ratio else {unit for unit in units if is_currency(unit)}
    return money | {"cent"} if money else money


def _agree(one: str, other: str) -> bool:
    # One name may hold the other: a degree and a degree Celsius, a ton and a tonne.
    return one.startswith(other) or other.startswith(one) or {one, other} in _SYNONYMS
