"""Atoms, literals and rules. A term that starts with "?" is a variable."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

Binding: TypeAlias = Mapping[str, str]


class Atom(NamedTuple):
    """`relation` is in the third person, such as "is red" or "runs through". `object` may be empty."""

    subject: str
    relation: str
    object: str = ""

    @property
    def terms(self) -> tuple[str, ...]:
        return (self.subject, self.object) if self.object else (self.subject,)

    @property
    def variables(self) -> list[str]:
        return [term for term in self.terms if is_variable(term)]

    def bound(self, binding: Binding) -> Atom:
        return Atom(
            binding.get(self.subject, self.subject), self.relation, binding.get(self.object, self.object)
        )


class SignedAtom(NamedTuple):
    """A negative condition holds if its atom is unproved. A negative conclusion is a fact of its own."""

    atom: Atom
    positive: bool = True

    def bound(self, binding: Binding) -> SignedAtom:
        return SignedAtom(self.atom.bound(binding), self.positive)

    def negated(self) -> SignedAtom:
        return SignedAtom(self.atom, not self.positive)


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A fact has no conditions. `text` is the sentence that it came from.

    `negation` is that sentence with the conclusion negated.
    """

    conditions: tuple[SignedAtom, ...]
    conclusion: SignedAtom
    text: str
    negation: str


def is_variable(term: str) -> bool:
    return term.startswith("?")
