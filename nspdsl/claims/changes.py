"""A change runs from the earlier figure to the later, and from a budget to its outcome, whichever a draft
puts first."""

import re
from fractions import Fraction
from typing import Final

from nspdsl.language import Call, Node, Symbol
from nspdsl.language.rewriting import call
from nspdsl.tagging import Tag
from nspdsl.tagging.document import Document

_FROM: Final = re.compile(r"\bfrom \Z")
_TO: Final = re.compile(r"\bto \Z")
_THEN_TO: Final = re.compile(r"(?: [a-z]+){0,3} to ")
_THEN_FROM: Final = re.compile(r"(?: [a-z]+){0,3},? (?:up |down )?from ")
_LOOK_BACK, _LABEL_REACH = 6, 40
_KEEPS_THE_SIGN: Final = {"convert", "round", "year", "month", "day", "hour", "minute", "second"}
_BEFORE_A_LABEL: Final = re.compile(r"[\n;]|[.,] |\d")


def is_a_change(quantity: Node) -> bool:
    while isinstance(quantity, Call) and quantity.name in _KEEPS_THE_SIGN:
        quantity = quantity.arguments[0]
    return isinstance(quantity, Call) and quantity.name in ("diff", "sub", "growth")


def in_time_order(quantity: Node, premise: Document) -> Node:
    """With the later figure first, if it is a change between two whose order the premise shows."""
    match quantity:
        case Call("convert" | "round" as name, (change, *rest)):
            return call(name, in_time_order(change, premise), *rest)
        case Call("diff" | "growth" as name, (Symbol() as one, Symbol() as other)):
            first, second = (premise.by_symbol.get(each.name) for each in (one, other))
            if first and second and _is_earlier(first, second, premise.text):
                return call(name, other, one)
    return quantity


def from_its_mark(quantity: Node, mark: str, premise: Document) -> Node | None:
    """The outcome less its `mark`, such as "budget", if the premise shows which of two figures that is."""
    match quantity:
        case Call("abs", (gap,)):
            return from_its_mark(gap, mark, premise)
        case Call("diff" | "growth" as name, (Symbol() as one, Symbol() as other)):
            marks = [
                _is_a_mark(premise.by_symbol.get(each.name), mark, premise.text) for each in (one, other)
            ]
            if sum(marks) == 1:
                return call(name, other, one) if marks[0] else call(name, one, other)
    return None


def the_other_way(direction: int, level: Tag, premise: Document) -> Node | None:
    """The comparison with the figure before, if it shows that the level came the opposite way."""
    earlier = [
        tag for tag in premise.tags if tag.unit == level.unit and _is_earlier(tag, level, premise.text)
    ]
    years = [tag.period.year or 0 if tag.period else 0 for tag in earlier]
    if not earlier or years.count(max(years)) > 1:
        return None
    before = earlier[years.index(max(years))]
    assert isinstance(before.value, int | Fraction) and isinstance(level.value, int | Fraction)
    if (level.value - before.value) * direction >= 0:
        return None
    return call("<" if direction > 0 else ">", Symbol(level.symbol), Symbol(before.symbol))


def _is_a_mark(tag: Tag | None, mark: str, text: str) -> bool:
    if tag is None:
        return False
    lead = _BEFORE_A_LABEL.split(text[max(tag.start - _LABEL_REACH, 0) : tag.start])[-1]
    # In "went over budget at $56", the figure is the outcome.
    named = re.compile(rf"(?<!over )(?<!under )(?<!above )(?<!below )\b{mark}(?:s|n?e?d)?\b", re.IGNORECASE)
    return bool(named.search(tag.cell or lead) or named.match(text, tag.end + 1))


def _is_earlier(one: Tag, other: Tag, text: str) -> bool:
    # A cost that is written as negative falls as its figure rises.
    if not all(isinstance(tag.value, int | Fraction) and tag.value > 0 for tag in (one, other)):
        return False
    if one.row or other.row:
        before, after = one.period, other.period
        return bool(
            one.row == other.row
            and before
            and after
            and before.year
            and after.year
            and before.year < after.year
        )
    first, second = sorted((one, other), key=lambda tag: tag.start)
    lead, link = (_FROM, _THEN_TO) if first is one else (_TO, _THEN_FROM)
    return bool(
        lead.search(text, max(first.start - _LOOK_BACK, 0), first.start)
        and link.fullmatch(text, first.end, second.start)
    )
