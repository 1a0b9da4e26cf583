"""The bounds that a claim states, and those that its source puts on a quantity."""

import re
from collections.abc import Set
from fractions import Fraction
from typing import Final

from nspdsl.claims.gaps import Gap
from nspdsl.language import Language, Node, run, unparse
from nspdsl.language.bindings import with_units
from nspdsl.language.bounds import BOUNDS, Bound
from nspdsl.language.rewriting import symbols_in
from nspdsl.language.unit_table import CALENDAR, CLOCK
from nspdsl.language.units import kinds_of
from nspdsl.tagging import Prepared, Tag
from nspdsl.values import Quantity

_PASSES: Final = re.compile(
    r"\b(?:tops?|topped|exceed(?:s|ed)?|surpass(?:es|ed)?"
    r"|br(?:eaks|oke) through|pass(?:es|ed) the|passes|north of"
    r"|(?:shoots|shot|surge[sd]|soar(?:s|ed)|climb(?:s|ed)|rises|rose) past)\s+\Z",
    re.IGNORECASE,
)
_A_LIMIT: Final = re.compile(
    r"\b(?:limit\w*|cap|capped|max\w*|ceiling|top|highest|allow\w*|permit\w*|entitle\w*|cover\w*|insure\w*"
    r"|capacity|can|may|as (?:long|much|many|high|far) as)\b",
    re.IGNORECASE,
)
_NUDGE: Final = Fraction(1, 1000)


def stated_bound(figure: Tag, claim: str, *, is_computed: bool, is_met_exactly: bool) -> Bound | None:
    if figure.qualifier is None:
        # Copied from the source, "within 30 days" states a term, which must be the same.
        if is_computed and _follows(figure, claim, "within"):
            return BOUNDS["up to"]
        return BOUNDS["over"] if _PASSES.search(claim, max(figure.start - 20, 0), figure.start) else None
    # "Over 64 hectares" and "hand over 40%" state no bound, if that is the very figure.
    return None if is_met_exactly and _follows(figure, claim, "over") else BOUNDS.get(figure.qualifier)


def known_bound(
    quantity: Node, functions: Set[str], prepared: Prepared, language: Language | None
) -> Bound | None:
    """The bound that the premise's bounded figures put on the quantity."""
    program, symbols, bounds = unparse(quantity), symbols_in(quantity), []
    for tag in filter(None, (prepared.tag_of(symbol) for symbol in symbols if symbol[0] == "M")):
        bound = BOUNDS.get(tag.qualifier or "")
        if not (bound and isinstance(tag.value, int | Fraction)):
            continue
        if _is_a_span(tag, prepared.sources[0], functions):
            continue
        bindings, more = with_units(prepared, symbols), tag.value + _NUDGE
        nudged = bindings | {tag.symbol: Quantity(more, tag.unit) if tag.unit else more}
        before, after = (run(program, each, language=language) for each in (bindings, nudged))
        if isinstance(before, int | Fraction) and isinstance(after, int | Fraction) and before != after:
            bounds.append(Bound(bound.above == (after > before), bound.strict))
    is_agreed = len({bound.above for bound in bounds}) == 1
    return Bound(bounds[0].above, any(bound.strict for bound in bounds)) if is_agreed else None


def restates_a_limit(gap: Gap, claim: str, source: Tag, known: Bound | None) -> bool:
    """As "carries up to 540" does, which a limit of 450 refutes, though 450 is up to 540."""
    if gap.figure.qualifier != "up to" or not _follows(gap.figure, claim, "up to"):
        return False
    return known == BOUNDS["up to"] if known else bool(source.row) or is_of_a_limit(gap)


def is_of_a_limit(gap: Gap) -> bool:
    return _A_LIMIT.search(gap.question) is not None


def _is_a_span(tag: Tag, source: str, functions: Set[str]) -> bool:
    """A figure such as "over 6 months", or "spread over 4 sites" in a rate, is as often a span as a bound."""
    is_a_period = bool({CALENDAR, CLOCK} & {*kinds_of(tag.unit)}) if tag.unit else False
    return _follows(tag, source, "over") and bool(functions & {"mul", "div"} or (is_a_period and functions))


def _follows(tag: Tag, source: str, words: str) -> bool:
    return source[max(tag.start - len(words) - 2, 0) : tag.start].rstrip().lower().endswith(words)
