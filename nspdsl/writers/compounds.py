"""A measure in several parts, such as "3 min 24 sec", is converted whole."""

import re
from fractions import Fraction

from nspdsl.language import Call, Literal, Node, Symbol
from nspdsl.language.rewriting import call, rewritten, symbols_in
from nspdsl.language.unit_table import CLOCK
from nspdsl.language.units import converted, kinds_of, units_agree
from nspdsl.tagging import Prepared

_IN_A_MEASURE = re.compile(r" ?(?!(?:and|or|to|vs|by|x) )[A-Za-z]* ?")
_IN_A_TIME = re.compile(rf"{_IN_A_MEASURE.pattern}(?:, | and )?")


def with_whole_measures(program: Node, prepared: Prepared) -> Node:
    """Adds the later parts to a first one that is converted, unless the program uses them itself."""
    used = set(symbols_in(program))

    def rewrite(node: Call) -> Node:
        match node:
            case Call("convert", (Symbol() as first, Literal() as unit)):
                rest = _later_parts(first.name, prepared)
                if rest and used.isdisjoint(rest):
                    return call("convert", call("add", first, *map(Symbol, rest)), unit)
        return node

    return rewritten(program, rewrite)


def _later_parts(symbol: str, prepared: Prepared) -> list[str]:
    if not symbol[1:].isdecimal():
        return []
    part, rest = prepared.tag_of(symbol), prepared.tag_of(f"{symbol[0]}{int(symbol[1:]) + 1}")
    if not (part and rest and part.unit and rest.unit and units_agree(part.unit, rest.unit)):
        return []
    text = prepared.sources[prepared.prefixes.index(symbol[0])]
    # "5 km and 800 m" are as often two lengths.
    link = _IN_A_TIME if CLOCK in kinds_of(part.unit) else _IN_A_MEASURE
    is_joined = link.fullmatch(text, part.end, rest.start)
    is_a_remainder = (
        isinstance(rest.value, int | Fraction) and 0 < converted(rest.value, rest.unit, part.unit) < 1
    )
    return (
        [rest.symbol, *_later_parts(rest.symbol, prepared)]
        if is_a_remainder and is_joined and part.unit != rest.unit
        else []
    )
