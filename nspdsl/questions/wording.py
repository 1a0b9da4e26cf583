"""A computed answer with its unit, as a person would write it."""

import re
from dataclasses import replace
from fractions import Fraction

from nspdsl.language import Call, Explanation, Language, compile
from nspdsl.language.unit_table import CALENDAR, CLOCK, PERCENT, SPEED
from nspdsl.language.units import is_same_unit, kinds_of, units_agree
from nspdsl.printing import format_quantity
from nspdsl.questions.response import Candidate
from nspdsl.tagging import Prepared
from nspdsl.tagging.tokens import Tokens
from nspdsl.tagging.units import is_currency, unit_at

_A_COUNT = re.compile(r"\bhow many\b", re.IGNORECASE)
_A_SPACE = re.compile(r"\b(?:area|square|volume|cubic)\b", re.IGNORECASE)


def units_named(question: str) -> set[str]:
    """The units that stand anywhere in the question."""
    tokens, named, index = Tokens(question), set(), 0
    while index < tokens.count:
        unit = unit_at(tokens, index)
        named |= {unit.name} if unit else set()
        index = unit.edge if unit else index + 1
    return named


def units_asked(prepared: Prepared) -> set[str]:
    """The units that the question may want its answer in: those that belong to none of its figures."""
    named = units_named(prepared.sources[1])
    return (
        {PERCENT} if PERCENT in named else named - {tag.unit for tag in prepared.tags if tag.symbol[0] == "Q"}
    )


def worded(candidate: Candidate, prepared: Prepared, language: Language | None = None) -> Candidate:
    """The candidate with its unit in its answer, where the reader needs that. `bare_answer` is unchanged."""
    if candidate.unit is None or candidate.program is None:
        return candidate
    explanation = compile(candidate.program, language=language).explain(prepared)
    if not _needs_unit(explanation, candidate.unit, prepared.sources[1]):
        return candidate
    [number] = candidate.answer
    text = format_quantity(Fraction(number) * candidate.scale, candidate.unit, candidate.scale)
    return replace(candidate, answer=(text,), number=number)


def _needs_unit(explanation: Explanation, unit: str, question: str) -> bool:
    steps = explanation.steps
    if any(isinstance(step.node, Call) and step.node.name == "convert" for step in steps):
        return True
    named = {each for each in units_named(question) if units_agree(each, unit)}
    used = {step.unit for step in steps if step.unit and units_agree(step.unit, unit)}
    if any(not is_same_unit(each, unit) for each in named | used):
        return True
    if unit == PERCENT and re.search(r"\bpoints?\b", question, re.IGNORECASE):
        return False
    if named:
        return unit == PERCENT or is_currency(unit)
    if any(step.unit is None and isinstance(step.value, int | Fraction) for step in steps):
        # The bare figure may be a rate, a year or a second side: 8 a day for 5 days, or 4 metres by 5.
        kinds = {*kinds_of(unit)}
        if kinds & {CLOCK, CALENDAR, SPEED} or ("length" in kinds and _A_SPACE.search(question)):
            return False
    # "How many tickets" names what it counts, whatever the figures were in.
    return _A_COUNT.search(question) is None
