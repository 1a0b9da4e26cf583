"""Programs over scores such as 21-14, whose two sides belong together."""

from collections.abc import Iterator
from itertools import combinations, pairwise

from nspdsl.features.v1.terms import SCORE, Term
from nspdsl.language.rewriting import call
from nspdsl.search.goal import Cue, Found, Goal

_SCORE_WIDTH = 4
_MOST_SCORES = 30


def scores(goal: Goal) -> Iterator[Found]:
    """A score's margin, total or side, and the points between two scores."""
    if SCORE not in goal.units:
        return
    context = goal.context
    sides = [term for term in context.terms if term.unit == SCORE and not term.in_question]
    found = [pair for pair in pairwise(sides) if pair[1].start - pair[0].start <= _SCORE_WIDTH][
        -_MOST_SCORES:
    ]
    in_period = [
        pair
        for pair in found
        if not context.asked_quarters or context.asked_quarters & context.quarters_at(pair[0].start)
    ]
    # Points only mount, so the highest score of a period is the one at its end.
    closing = max(in_period, key=_total, default=None)
    is_gap = goal.has(Cue.GAP) or goal.has(Cue.COMPARISON)
    for pair in found:
        score = goal.agreement(pair) + 1.5 * (pair is closing)
        high, low = sorted(pair, key=lambda term: -term.value)
        if goal.is_met(high.value - low.value):
            yield Found(call("diff", high.node, low.node), score + 2 * is_gap - 1)
        if goal.is_met(_total(pair)):
            yield Found(call("add", high.node, low.node), score - 2 * is_gap)
        yield from (Found(side.node, score - 2 * is_gap - 0.3) for side in pair if goal.is_met(side.value))
    for both in combinations(found, 2) if context.asked_quarters else ():
        earlier, later = sorted(both, key=_total)
        score = goal.agreement(later) + 1.5 * (later is closing) - (earlier in in_period) - 2 * is_gap - 1
        if goal.is_met(_total(later) - _total(earlier)):
            sums = (call("add", one.node, other.node) for one, other in (later, earlier))
            yield Found(call("diff", *sums), score)


def _total(pair: tuple[Term, Term]) -> float:
    return pair[0].value + pair[1].value
