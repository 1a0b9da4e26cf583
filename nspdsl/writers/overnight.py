"""A shift from 22:00 to 06:30 ends on the next day, which times without dates don't show."""

from fractions import Fraction
from typing import Final

from nspdsl.language import Call, Literal, Node, Symbol, run, unparse, walk
from nspdsl.language.chronology import compare_times
from nspdsl.language.rewriting import call, rewritten
from nspdsl.tagging import Prepared
from nspdsl.values import Time

_HALF_A_DAY: Final = 12 * 3600


def past_midnight(program: Node, prepared: Prepared) -> Node:
    """Adds a day to a gap whose end is written after its start, and is half a day or more before it."""
    # A gap without a sign doesn't say which time is its end.
    if any(isinstance(node, Call) and node.name == "abs" for node in walk(program)):
        return program

    def rewrite(node: Call) -> Node:
        match node:
            case Call("convert", (Call("diff", (Symbol() as end, Symbol() as start)), Literal() as unit)):
                if _is_overnight(start.name, end.name, prepared):
                    day = run(unparse(call("convert", call("convert", Literal(24), Literal("hours")), unit)))
                    return call("add", node, Literal(day)) if isinstance(day, int | Fraction) else node
        return node

    match program:
        case Call("diff", (Symbol() as end, Symbol() as start)) if _is_overnight(
            start.name, end.name, prepared
        ):
            program = call("convert", program, Literal("minutes"))
    return rewritten(program, rewrite)


def _is_overnight(start: str, end: str, prepared: Prepared) -> bool:
    first, last = prepared.tag_of(start), prepared.tag_of(end)
    if not (first and last and isinstance(first.value, Time) and isinstance(last.value, Time)):
        return False
    is_dated = first.value.date and last.value.date and first.value.date != last.value.date
    is_in_order = start[0] == end[0] and first.start < last.start
    return is_in_order and not is_dated and compare_times(first.value, last.value) >= _HALF_A_DAY
