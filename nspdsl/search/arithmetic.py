"""Programs of one to three terms."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, permutations

from nspdsl.features.v1.terms import SCORE, YEAR, Term
from nspdsl.language import Literal
from nspdsl.language.rewriting import call
from nspdsl.search.goal import Cue, Found, Goal

_HUNDRED, _ONE = Literal(100), Literal(1)
_MOST_IN_PAIRS = 80
_MOST_IN_TRIPLES = 24
_MOST_IN_MIXED_TRIPLES = 7


def single_terms(goal: Goal) -> Iterator[Found]:
    for term in goal.context.terms:
        if goal.is_met(term.value):
            yield Found(
                term.node, goal.agreement([term]) + 1 - 3 * goal.has(Cue.COMPARISON) - (term.unit == SCORE)
            )
        if term.unit == "percent" and goal.is_met(100 - term.value):
            yield Found(
                call("diff", _HUNDRED, term.node), goal.agreement([term]) + 3 * goal.has(Cue.REST) - 1
            )


def pairs(goal: Goal) -> Iterator[Found]:
    gap = 1.0 * goal.has(Cue.COMPARISON) + (goal.has(Cue.GAP) or goal.has(Cue.REST)) - 1.5
    for one, other in permutations(_likeliest(goal, _MOST_IN_PAIRS), 2):
        x, y, both = one.value, other.value, (one.node, other.node)
        agreement = partial(_agreement, goal, one, other)
        if goal.is_met(x - y):
            yield Found(call("diff", *both), agreement() + gap)
        if one.unit == other.unit == YEAR and x >= y and goal.is_met(x - y + 1):
            yield Found(call("add", call("diff", *both), _ONE), agreement() + gap - 1.5)
        if goal.is_met(x + y):
            yield Found(call("add", *both), agreement() + _sum(goal))
        if goal.has(Cue.MEAN) and goal.is_met((x + y) / 2):
            yield Found(call("avg", *both), agreement())
        if one.unit == other.unit == "percent" and goal.is_met(100 - x - y):
            program = call("diff", _HUNDRED, call("add", *both))
            yield Found(program, agreement() + 3 * goal.has(Cue.REST) - 2.5)
        if YEAR not in (one.unit, other.unit):
            yield from _products(goal, one, other)


def triples(goal: Goal) -> Iterator[Found]:
    gap = 1.0 * goal.has(Cue.COMPARISON) + goal.has(Cue.GAP) + goal.has(Cue.SUM) - 4.5
    terms = [term for term in _likeliest(goal, _MOST_IN_TRIPLES) if term.unit not in (YEAR, SCORE)]
    for one, other in combinations(terms, 2):
        total, both = one.value + other.value, call("add", one.node, other.node)
        for third in (term for term in terms if term is not one and term is not other):
            for value, program, prior in (
                (total + third.value, ("add", both, third.node), _sum(goal) - 1),
                (total - third.value, ("diff", both, third.node), gap),
                (third.value - total, ("diff", third.node, both), gap),
            ):
                if goal.is_met(value):
                    yield Found(call(*program), goal.agreement([one, other, third]) + prior)


def word_problems(goal: Goal) -> Iterator[Found]:
    """Two steps with a product or a quotient. Among many figures, some such program always fits by chance."""
    terms = goal.context.terms
    for first, second, third in permutations(terms if len(terms) <= _MOST_IN_MIXED_TRIPLES else (), 3):
        for inner, value in _steps(first.value, second.value):
            step = call(inner, first.node, second.node)
            for operands, outcomes in (
                ((step, third.node), _steps(value, third.value)),
                ((third.node, step), _steps(third.value, value)),
            ):
                for outer, result in outcomes:
                    if {inner, outer} & {"mul", "div"} and goal.is_met(result):
                        yield Found(call(outer, *operands), goal.agreement([first]) - 3)


def _products(goal: Goal, one: Term, other: Term) -> Iterator[Found]:
    x, y, both = one.value, other.value, (one.node, other.node)
    if 0 in (x, y) or y == 1:
        return
    options = [(x / y, call("div", *both), False), *([] if x == 1 else [(x * y, call("mul", *both), False)])]
    if "percent" in goal.units and one.unit == other.unit != "percent":
        options += [
            (100 * x / y, call("percent", *both), True),
            (100 * (x - y) / y, call("growth", *both), True),
            (100 * (y - x) / y, call("abs", call("growth", *both)), True),
        ]
    elif other.unit == "percent" != one.unit:
        options.append((x * y / 100, call("div", call("mul", *both), _HUNDRED), True))
    for value, program, is_percentage in options:
        if goal.is_met(value, divides=is_percentage):
            # The terms of a product are seldom in one unit, so each is judged alone.
            agreement = (goal.agreement([one]) + goal.agreement([other])) / 2
            crowding = min(len(goal.context.terms) / 4, 3)
            yield Found(program, agreement + 1.5 * goal.has(Cue.RATIO) - 1 - crowding)


def _agreement(goal: Goal, one: Term, other: Term) -> float:
    """Sides of different scores seldom go together, and those of one score have a search of their own."""
    return goal.agreement([one, other]) - 1.5 * (SCORE in (one.unit, other.unit))


def _steps(x: float, y: float) -> list[tuple[str, float]]:
    return [("add", x + y), ("diff", x - y), ("mul", x * y), *([("div", x / y)] if y else [])]


def _sum(goal: Goal) -> float:
    return 1.5 * goal.has(Cue.SUM) - 2 * goal.has(Cue.COMPARISON) - 1.5


def _likeliest(goal: Goal, most: int) -> list[Term]:
    return sorted(goal.context.terms, key=lambda term: -goal.agreement([term]))[:most]
