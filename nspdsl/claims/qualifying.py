"""Programs see bare values. This makes a draft's comparison agree with the tags' qualifiers."""

from __future__ import annotations

import re
from fractions import Fraction

from nspdsl.claims.bounds import BOUNDS, NEVER, Bound, programs_for
from nspdsl.claims.rewording import NEGATION
from nspdsl.claims.rewriting import call, symbols_in
from nspdsl.claims.units import COMPARISONS
from nspdsl.language import Call, Language, Node, Symbol, run, unparse
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.qualifiers import qualifier_start
from nspdsl.values import Type

_DETERMINER = re.compile(r"\b(?:the|these|those|all|its|their|his|her|our)\s+$", re.IGNORECASE)
_LOOK_BACK = 12


def comparison_in(programs: tuple[Node, Node]) -> tuple[str, Node, Symbol] | None:
    """The operator, the quantity and the claimed figure, if the programs come down to one comparison."""
    match programs[1] if programs[0] == NEVER else programs[0]:
        case Call(name, (quantity, Symbol(figure) as claimed)) if name in COMPARISONS and figure[0] == "N":
            return name, quantity, claimed
    return None


def qualified(
    programs: tuple[Node, Node], prepared: Prepared, language: Language | None
) -> tuple[Node, Node]:
    """The draft's quantity and figure, compared as "more than" or "about" in either text demands."""
    comparison = comparison_in(programs)
    tags = {tag.symbol: tag for tag in prepared.tags}
    if comparison is None or comparison[0] == "!=" or tags[comparison[2].name].type is not Type.NUMBER:
        return programs
    operator, quantity, claimed = comparison
    figure, claim = tags[claimed.name], prepared.sources[1]
    # The decoder's own comparison stands where words that the tagger doesn't read may turn it around.
    if NEGATION.search(claim[: qualifier_start(claim, figure.start)]):
        return programs
    stated = BOUNDS.get(figure.qualifier or "")
    if figure.qualifier is None and programs[0] != NEVER:
        stated = next((bound for bound in BOUNDS.values() if bound.operator == operator), None)
    bounds = _premise_bounds(quantity, prepared, tags, NEVER in programs, language)
    if len({bound.above for bound in bounds}) > 1 or (NEVER in programs and not bounds):
        return programs
    known = Bound(bounds[0].above, any(bound.strict for bound in bounds)) if bounds else None
    equality = "approx" if figure.qualifier == "about" else operator if operator.isalpha() else "="
    entailed, contradicted = programs_for(quantity, claimed, known, stated, equality)
    return _with_count(entailed, quantity, claimed, prepared), contradicted


def _premise_bounds(
    quantity: Node, prepared: Prepared, tags: dict[str, Tag], decoder_saw_one: bool, language: Language | None
) -> list[Bound]:
    """The bound that each bounded figure of the premise puts on the quantity."""
    bounds = []
    source = unparse(quantity)
    for tag in (tags[symbol] for symbol in symbols_in(quantity) if symbol[0] == "M"):
        bound = BOUNDS.get(tag.qualifier or "")
        if bound is None or not isinstance(tag.value, int | Fraction):
            continue
        # "Over 6 months" is as often a span as a bound.
        is_bare_over = prepared.sources[0][: tag.start].rstrip().lower().endswith("over")
        if is_bare_over and isinstance(quantity, Call) and not decoder_saw_one:
            continue
        nudged = prepared.bindings | {tag.symbol: tag.value + Fraction(1, 1000)}
        before, after = (run(source, values, language=language) for values in (prepared.bindings, nudged))
        if isinstance(before, int | Fraction) and isinstance(after, int | Fraction) and before != after:
            bounds.append(Bound(bound.above == (after > before), bound.strict))
    return bounds


def _with_count(entailed: Node, quantity: Node, claimed: Symbol, prepared: Prepared) -> Node:
    """In "the two shops took $600", the two is checked by counting the terms of the sum."""
    if entailed == NEVER or not (isinstance(quantity, Call) and quantity.name in {"add", "avg", "diff"}):
        return entailed
    used = {claimed.name, *symbols_in(quantity)}
    for tag in prepared.tags:
        is_a_count = tag.symbol[0] == "N" and tag.value == len(quantity.arguments) and tag.unit is None
        before = prepared.sources[1][max(tag.start - _LOOK_BACK, 0) : tag.start]
        if is_a_count and tag.symbol not in used and _DETERMINER.search(before):
            return call("&", entailed, call("=", call("count", *quantity.arguments), Symbol(tag.symbol)))
    return entailed
