"""A computed answer with its unit, as a person would write it."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import zip_longest

from nspdsl.language import Call, Explanation, Language, compile
from nspdsl.language.unit_table import CALENDAR, CLOCK, PERCENT, SPEED
from nspdsl.language.units import is_same_unit, kinds_of, units_agree
from nspdsl.printing import format_quantity
from nspdsl.questions.response import Candidate
from nspdsl.tagging import Prepared
from nspdsl.tagging.units import is_currency, units_named

_PLAIN = re.compile(r"-?\d+(?:\.\d+)?")
_A_COUNT = re.compile(r"\bhow many\b", re.IGNORECASE)
_A_SPACE = re.compile(r"\b(?:area|square|volume|cubic)\b", re.IGNORECASE)


def units_asked(prepared: Prepared) -> set[str]:
    """The units that the question may want its answer in: those that belong to none of its figures."""
    named = units_named(prepared.sources[1])
    return (
        {PERCENT} if PERCENT in named else named - {tag.unit for tag in prepared.tags if tag.symbol[0] == "Q"}
    )


def worded(candidate: Candidate, prepared: Prepared, language: Language | None = None) -> Candidate:
    """The candidate with its unit in its answer, where the reader needs that. `bare_answer` is unchanged."""
    if len(candidate.answer) == 1 and candidate.unit and candidate.program:
        explanation = compile(candidate.program, language=language).explain(prepared)
        if not _needs_unit(explanation, candidate.unit, prepared.sources[1]):
            return candidate
    # A slice that wasn't rewritten is as the passage has it.
    elif candidate.program is None and all(
        text == prepared.sources[source == "question"][start:end]
        for text, (source, start, end) in zip(candidate.answer, candidate.offsets, strict=False)
    ):
        return candidate
    texts = tuple(
        format_quantity(Fraction(text) * candidate.scale, amount.unit, candidate.scale)
        if amount and amount.unit and _PLAIN.fullmatch(text)
        else text
        for text, amount in zip_longest(candidate.answer, candidate.amounts)
    )
    return replace(candidate, answer=texts, numbers=candidate.answer)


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
