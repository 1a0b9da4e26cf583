"""Tells a rate from a ratio: 12 hours over 4 days is 3 hours a day, though it is an eighth of that time."""

from collections.abc import Collection

from nspdsl.language import Call, Language, Literal, Node, compile, unparse, walk
from nspdsl.language.rewriting import call, rewritten, symbols_in
from nspdsl.language.spelled import UNIT_NAMES, read_unit
from nspdsl.language.units import converted, is_same_unit, units_agree
from nspdsl.tagging import Prepared


def unit_of(program: Node, prepared: Prepared, language: Language | None = None) -> str | None:
    return compile(unparse(program), language=language).explain(prepared).unit


def in_unit(amount: Node, unit: str) -> Call:
    """A call of `convert`, with the unit spelled as a constrained decoder can write it."""
    return call(
        "convert", amount, Literal(next((name for name in UNIT_NAMES if read_unit(name) == unit), unit))
    )


def bare(amount: Node, unit: str | None) -> Node:
    """The number without its unit."""
    return call("div", amount, in_unit(Literal(1), unit)) if unit else amount


def rate(amount: Node, divisor: Node, unit: str | None) -> Node:
    return call("div", amount, bare(divisor, unit))


def as_rate(
    program: Node, wanted: Collection[str], prepared: Prepared, language: Language | None = None
) -> Node:
    """Where a result is `wanted` in the smaller of a quotient's two units, the divisor is only counted.

    A ratio has no unit, so the program can't have meant one. A decoder can't know this, as it sees no units.
    """

    def count_divisor(node: Call) -> Node:
        if node.name != "div" or not all(map(symbols_in, node.arguments)):
            return node
        unit, per = (unit_of(argument, prepared, language) for argument in node.arguments)
        if not (unit and per and _is_smaller(unit, per) and any(_is_smaller(each, per) for each in wanted)):
            return node
        # With the factor in it, the program has made the rate itself.
        if Literal(converted(1, per, unit)) in walk(program):
            return node
        return rate(node.arguments[0], node.arguments[1], per)

    return rewritten(program, count_divisor) if wanted else program


def _is_smaller(unit: str, other: str) -> bool:
    return units_agree(unit, other) and not is_same_unit(unit, other) and converted(1, unit, other) < 1
