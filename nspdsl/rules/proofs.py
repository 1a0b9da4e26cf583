"""What `prove` returns: a label, and a proof as a graph."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from nspdsl.viewable import Viewable

_DEEPEST_INDENT = 40


class Kind(StrEnum):
    FACT = "fact"
    RESULT = "result"
    # A negation that holds because its atom has no proof.
    ASSUMED = "assumed"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class ProofNode:
    """A result follows by its `rule` from its `premises`, which are the ids of other nodes.

    A failed node has the rule that came nearest to giving it, with the condition that fails for its premise.
    """

    id: int
    text: str
    negation: str
    kind: Kind
    depth: int
    rule: str | None = None
    premises: tuple[int, ...] = ()
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Conclusion(Viewable):
    """`proof` has each node after its premises. Its last is the claim, or the claim's negation."""

    label: bool
    proof: tuple[ProofNode, ...]
    context: str = field(default="", repr=False, compare=False)
    claim: str = field(default="", repr=False, compare=False)

    @property
    def depth(self) -> int:
        return self.proof[-1].depth

    @property
    def is_proved(self) -> bool:
        """False if the label rests only on the closed-world assumption."""
        return self.proof[-1].kind is not Kind.FAILED

    def to_json(self) -> dict[str, Any]:
        outcome = {"label": self.label, "depth": self.depth, "proved": self.is_proved}
        return outcome | {"proof": [asdict(node) for node in self.proof], "expert": "prover"}

    def tree(self) -> Iterator[str]:
        """The proof's lines. A result that is used twice is derived once."""
        return (f"{lead}{text}  [{note}]" for lead, text, note, _ in self.outline())

    def outline(self) -> Iterator[tuple[str, str, str, ProofNode | None]]:
        """Each line's branches, its text, what kind of step it is, and its node unless it is a rule."""
        pending, shown = [(self.proof[-1], "", "")], set()
        while pending:
            node, lead, indent = pending.pop()
            is_repeated = node.id in shown and bool(node.premises)
            shown.add(node.id)
            yield lead, node.text, "see above" if is_repeated else node.reason or node.kind, node
            if node.rule and not is_repeated:
                indent = indent[-3 * _DEEPEST_INDENT :]
                yield f"{indent}├─ ", node.rule, "rule", None
                for place, premise in enumerate(reversed(node.premises)):
                    branch, trunk = ("├─ ", "│  ") if place else ("└─ ", "   ")
                    pending.append((self.proof[premise], indent + branch, indent + trunk))
