"""Programs that only the interpreter can judge: conversions, mixed units, and shifted dates."""

from collections.abc import Iterator
from itertools import permutations, product
from typing import Final

from nspdsl.language import Node, Symbol
from nspdsl.language.rewriting import call
from nspdsl.language.unit_table import CALENDAR, CLOCK
from nspdsl.language.units import kinds_of, units_agree
from nspdsl.questions.wording import units_asked
from nspdsl.search.goal import Found, Goal
from nspdsl.values import Type
from nspdsl.writers.rates import in_unit

_MOST_TERMS: Final = 10


def measures(goal: Goal) -> Iterator[Found]:
    context = goal.context
    near = {tag: sum(context.nearness(tag.start, tag.end).values()) for tag in context.prepared.tags}
    tags = sorted(near, key=lambda tag: -near[tag] - (tag.symbol[0] == "Q"))
    measured = [tag for tag in tags if tag.unit and tag.unit != "percent"][:_MOST_TERMS]
    moments = [tag for tag in tags if tag.type in (Type.DATE, Type.TIME)][:_MOST_TERMS]
    wanted = units_asked(context.prepared)
    amounts: list[tuple[Node, str | None, float]] = [
        (Symbol(tag.symbol), tag.unit, near[tag]) for tag in measured
    ]
    for one, other in permutations(measured, 2):
        if one.unit != other.unit and units_agree(one.unit, other.unit):
            for name in "add", "diff", "div":
                program: Node = call(name, Symbol(one.symbol), Symbol(other.symbol))
                fit = (near[one] + near[other]) / 2 - 1
                amounts.append((program, one.unit, fit))
                yield Found(program, fit)
    for (program, unit, fit), target in product(amounts, sorted(wanted)):
        if unit != target and units_agree(unit, target):
            yield Found(in_unit(program, target), fit)
    for (later, earlier), target in product(permutations(moments, 2), sorted(wanted & {"week", "hour"})):
        gap = call("diff", Symbol(later.symbol), Symbol(earlier.symbol))
        yield Found(in_unit(gap, target), (near[later] + near[earlier]) / 2 - 1)
    lengths = [tag for tag in measured if {CALENDAR, CLOCK} & {*kinds_of(tag.unit or "")}]
    for moment, length, name in product(moments, lengths, ("add", "diff")):
        yield Found(
            call(name, Symbol(moment.symbol), Symbol(length.symbol)), (near[moment] + near[length]) / 2 - 1
        )
