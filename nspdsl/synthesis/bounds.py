"""The E- and C-programs for a quantity and a claim about it, when either may be only a bound."""

from __future__ import annotations

from dataclasses import dataclass

from nspdsl.claims.rewriting import call, negate
from nspdsl.language import Node, parse


@dataclass(frozen=True, slots=True)
class Bound:
    above: bool
    strict: bool

    @property
    def operator(self) -> str:
        return (">" if self.above else "<") + ("" if self.strict else "=")


# A wording that is listed twice is drawn twice as often.
WORDINGS = {
    Bound(above=True, strict=True): ["more than", "more than", "more than", "over", "over", "in excess of"],
    Bound(above=False, strict=True): ["less than", "less than", "less than", "fewer than", "under", "below"],
    Bound(above=True, strict=False): ["at least", "at least", "at least", "no fewer than", "no less than"],
    Bound(above=False, strict=False): ["at most", "no more than", "up to", "not more than"],
}
HEDGES = [
    "about",
    "about",
    "about",
    "roughly",
    "roughly",
    "around",
    "approximately",
    "nearly",
    "almost",
    "close to",
    "some",
]


def programs_for(
    quantity: Node, claimed: Node, known: Bound | None, stated: Bound | None, equality: str = "="
) -> tuple[Node, Node]:
    """`known` says that the premise only bounds the quantity, and `stated` that the claim does."""
    if known is None:
        entailed = call(stated.operator if stated else equality, quantity, claimed)
        return entailed, negate(entailed)
    never = parse("1=0")
    if stated and stated.above == known.above:
        return call(Bound(known.above, stated.strict and not known.strict).operator, quantity, claimed), never
    can_touch = not known.strict and not (stated and stated.strict)
    return never, call(Bound(known.above, can_touch).operator, quantity, claimed)
