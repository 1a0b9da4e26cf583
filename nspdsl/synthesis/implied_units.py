"""Gives a generated program the units that prose leaves out, where the claimed unit settles them."""

from collections.abc import Sequence

from nspdsl.language import Call, Language, Node, Symbol
from nspdsl.language.bounds import NEVER
from nspdsl.language.rewriting import call, rewritten
from nspdsl.language.syntax import COMPARISONS
from nspdsl.language.unit_table import CALENDAR, CLOCK
from nspdsl.language.units import kinds_of, units_agree
from nspdsl.tagging import Prepared
from nspdsl.writers.rates import as_rate, in_unit, unit_of


def with_implied_units(
    programs: Sequence[Node], prepared: Prepared, language: Language | None = None
) -> tuple[Node, Node]:
    """The E- and C-programs, with rates and areas in the place of ratios and lengths."""
    entailed, contradicted = programs
    comparison = _comparison_in(contradicted if entailed == NEVER else entailed)
    claimed = comparison and unit_of(comparison[2], prepared)
    if not (comparison and claimed):
        return entailed, contradicted
    is_clash = not units_agree(unit_of(comparison[1], prepared, language), claimed)

    def complete(node: Call) -> Node:
        units = [unit_of(each, prepared, language) for each in node.arguments] if node.name == "mul" else []
        if units.count(None) != 1 or not (implied := _implied(next(filter(None, units)), claimed)):
            return node
        factors = zip(node.arguments, units, strict=True)
        return call(
            "mul",
            *(
                each if unit or not isinstance(each, Symbol) else in_unit(each, implied)
                for each, unit in factors
            ),
        )

    entailed, contradicted = (
        as_rate(rewritten(each, complete) if is_clash else each, [claimed], prepared, language)
        for each in programs
    )
    return entailed, contradicted


def _comparison_in(condition: Node) -> tuple[str, Node, Symbol] | None:
    match condition:
        case Call(name, (quantity, Symbol(figure) as claimed)) if name in COMPARISONS and figure[0] == "N":
            return name, quantity, claimed
    return None


def _implied(other: str, claimed: str) -> str | None:
    """The unit of a bare factor: the 5 of "4 metres by 5", or the 14 of "14 an hour, for 3 hours"."""
    if "length" in kinds_of(other) and {"area", "volume"} & {*kinds_of(claimed)}:
        return other
    return claimed if {CLOCK, CALENDAR} & {*kinds_of(other)} else None
