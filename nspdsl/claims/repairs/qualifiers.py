"""Sets a draft's comparison to what the tags' qualifiers, such as "more than", demand."""

import re
from fractions import Fraction

from nspdsl.claims.rewording import NEGATION
from nspdsl.language import Call, Language, Literal, Node, Symbol, run, unparse, walk
from nspdsl.language.bindings import with_units
from nspdsl.language.bounds import BOUNDS, NEVER, ORDERINGS, Bound, programs_for
from nspdsl.language.rewriting import call, negate, symbols_in
from nspdsl.language.syntax import COMPARISONS
from nspdsl.language.units import is_same_unit, units_agree
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.qualifiers import qualifier_start
from nspdsl.tagging.years import is_bare_year
from nspdsl.values import Quantity, Type
from nspdsl.writers.rates import unit_of

_DETERMINER = re.compile(r"\b(?:the|these|those|all|its|their|his|her|our)\s+$", re.IGNORECASE)
_CLAUSE_BREAK = re.compile(r"[.;!?] |, (?:and|but) ")
_PASSES = re.compile(
    r"\b(?:tops|topped|exceed(?:s|ed)?|surpass(?:es|ed)?|br(?:eaks|oke) through"
    r"|pass(?:es|ed) the|passes)\s+$",
    re.IGNORECASE,
)
_LOOK_BACK = 12
_RATES = {"mul", "div"}
_PERIODS = {"second", "minute", "hour", "day", "week", "month", "year", "decade", "century"}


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
    if comparison is None:
        return (NEVER, NEVER) if _orders_a_bound(programs, tags) else programs
    operator, quantity, claimed = comparison
    figure, (premise, claim) = tags[claimed.name], prepared.sources
    bounded = [
        tags[symbol]
        for symbol in symbols_in(quantity)
        if symbol[0] == "M" and tags[symbol].qualifier in BOUNDS
    ]
    # The decoder's own comparison stands where words that the tagger doesn't read may turn it around.
    is_negated = _is_negated(figure, claim) or any(_is_negated(tag, premise) for tag in bounded)
    if operator == "!=" or figure.type is not Type.NUMBER or is_negated:
        return programs
    stated = BOUNDS.get(figure.qualifier or "")
    is_passed = figure.qualifier is None and _PASSES.search(claim[: figure.start]) is not None
    if is_passed and (operator not in ORDERINGS or programs[0] == NEVER):
        stated = BOUNDS["over"]
    elif programs[0] != NEVER and (figure.qualifier is None or _may_be_a_span(figure, claim, quantity)):
        stated = ORDERINGS.get(operator)
    if NEVER not in programs:
        bounded = [tag for tag in bounded if not _may_be_a_span(tag, premise, quantity)]
    bounds = [bound for tag in bounded if (bound := _bound_on(quantity, tag, prepared, language))]
    if len({bound.above for bound in bounds}) > 1 or (NEVER in programs and not bounds):
        return programs
    known = Bound(bounds[0].above, any(bound.strict for bound in bounds)) if bounds else None
    equality = "approx" if figure.qualifier == "about" else operator if operator.isalpha() else "="
    if is_a_share(figure) and isinstance(quantity, Symbol) and tags[quantity.name].unit == "percent":
        quantity, equality = call("div", quantity, Literal(100)), "approx"
    elif equality == "=" and _is_converted(quantity, figure, prepared, language):
        equality = "rounds"
    entailed, contradicted = programs_for(quantity, claimed, known, stated, equality)
    if known is None and stated is None:
        source = tags[quantity.name] if isinstance(quantity, Symbol) else None
        # A tenth of a year's number is two centuries.
        if equality == "approx" and is_bare_year(figure, claim) and source and is_bare_year(source, premise):
            entailed = call("=", quantity, claimed)
        # "About 500" can't show that it was 503, or that it wasn't.
        elif equality == "=" and source and source.qualifier == "about" and source.value != figure.value:
            contradicted = negate(call("approx", claimed, quantity))
    return _with_count(entailed, quantity, claimed, prepared), contradicted


def is_a_share(tag: Tag) -> bool:
    """Whether it is a part of a whole in words, such as "half" or "two-thirds"."""
    return isinstance(tag.value, Fraction) and 0 < tag.value < 1 and not tag.unit and tag.text[0].isalpha()


def _is_converted(quantity: Node, figure: Tag, prepared: Prepared, language: Language | None) -> bool:
    """Whether the claim is in another unit, where it can seldom be exact: 5 km is 3.1 miles."""
    unit = figure.unit and unit_of(quantity, prepared, language)
    return bool(
        unit and figure.unit and units_agree(unit, figure.unit) and not is_same_unit(unit, figure.unit)
    )


def _orders_a_bound(programs: tuple[Node, Node], tags: dict[str, Tag]) -> bool:
    """Whether the programs treat "more than 200" as just 200, in a comparison too tangled to put right."""
    orderings = (node for node in walk(programs[0]) if isinstance(node, Call) and node.name in ORDERINGS)
    used = (symbol for node in orderings for symbol in symbols_in(node) if symbol[0] == "M")
    return NEVER not in programs and any(tags[symbol].qualifier in BOUNDS for symbol in used)


def _is_negated(tag: Tag, source: str) -> bool:
    clause = _CLAUSE_BREAK.split(source[: qualifier_start(source, tag.start)])[-1]
    return NEGATION.search(clause) is not None


def _may_be_a_span(tag: Tag, source: str, quantity: Node) -> bool:
    """A figure such as "over 6 months", or "spread over 4 sites" in a rate, is as often a span as a bound."""
    is_rate = tag.symbol[0] == "M" and any(
        isinstance(node, Call) and node.name in _RATES for node in walk(quantity)
    )
    return source[: tag.start].rstrip().lower().endswith("over") and (is_rate or tag.unit in _PERIODS)


def _bound_on(quantity: Node, tag: Tag, prepared: Prepared, language: Language | None) -> Bound | None:
    """The bound that a bounded figure of the premise puts on the quantity."""
    if not isinstance(tag.value, int | Fraction):
        return None
    bound, source = BOUNDS[tag.qualifier or ""], unparse(quantity)
    bindings, more = with_units(prepared, symbols_in(quantity)), tag.value + Fraction(1, 1000)
    nudged = bindings | {tag.symbol: Quantity(more, tag.unit) if tag.unit else more}
    before, after = (run(source, values, language=language) for values in (bindings, nudged))
    if isinstance(before, int | Fraction) and isinstance(after, int | Fraction) and before != after:
        return Bound(bound.above == (after > before), bound.strict)
    return None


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
