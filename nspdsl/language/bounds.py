"""The E- and C-programs for a quantity and a claim about it, when either may be only a bound."""

from dataclasses import dataclass

from nspdsl.language import Literal, Node
from nspdsl.language.rewriting import call, negate

NEVER = call("=", Literal(1), Literal(0))


@dataclass(frozen=True, slots=True)
class Bound:
    above: bool
    strict: bool

    @property
    def operator(self) -> str:
        return (">" if self.above else "<") + ("" if self.strict else "=")


BOUNDS = {
    "over": Bound(above=True, strict=True),
    "under": Bound(above=False, strict=True),
    "at least": Bound(above=True, strict=False),
    "up to": Bound(above=False, strict=False),
}


def programs_for(
    quantity: Node, claimed: Node, known: Bound | None, stated: Bound | None, equality: str = "="
) -> tuple[Node, Node]:
    """`known` says that the premise only bounds the quantity, and `stated` that the claim does."""
    if known is None:
        entailed = call(stated.operator if stated else equality, quantity, claimed)
        return entailed, negate(entailed)
    if stated and stated.above == known.above:
        return call(Bound(known.above, stated.strict and not known.strict).operator, quantity, claimed), NEVER
    can_touch = not known.strict and not (stated and stated.strict)
    return NEVER, call(Bound(known.above, can_touch).operator, quantity, claimed)
