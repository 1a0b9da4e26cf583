"""Whom each clause of a context is true of: the prover's working, as labels for a classifier to learn from.

A claim's label says only whether the last rule fired. These say which condition failed, and for whom.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from nspdsl.errors import InputError
from nspdsl.rules.english import MODALS, Lexicon, without_s
from nspdsl.rules.grounding import ground, match
from nspdsl.rules.logic import Atom, Rule
from nspdsl.rules.parser import read_rules
from nspdsl.rules.semantics import well_founded


class Clause(NamedTuple):
    """`at` is where its verb, adjective or noun begins, in the text with single spaces."""

    at: int
    subjects: frozenset[str]


class Clauses:
    """A fact or a conclusion has the subjects that it gives its property to, so a negated one has none.

    A condition or a claim has those that its property is proved of, whether or not it is negated.
    """

    def __init__(self, context: str) -> None:
        """Raises InputError for a context outside the grammar."""
        self._context, self._lexicon = " ".join(context.split()), Lexicon()
        self._rules = read_rules(context, self._lexicon)
        instances = ground(self._rules, list(self.names))
        model = well_founded(instances)
        self._proved = {literal.atom for literal in model.derivations if literal.positive}
        possible = self._proved | model.undefined
        self._given: dict[Rule, set[str]] = defaultdict(set)
        for rule, conditions, conclusion in instances:
            met = (atom in self._proved if holds else atom not in possible for atom, holds in conditions)
            if conclusion.positive and all(met):
                self._given[rule].add(conclusion.atom.subject)

    @property
    def names(self) -> dict[str, str]:
        """How the context writes each entity."""
        return self._lexicon.entities

    def of_context(self) -> Iterator[Clause]:
        end = 0
        for sentence, group in groupby(self._rules, lambda rule: rule.text):
            if (start := self._context.find(sentence, end)) >= 0:
                end, rules = start + len(sentence), list(group)
                # A sentence with several conclusions is as many rules, with the same conditions.
                clauses = [(atom, self._proved_of(atom)) for atom, _ in rules[0].conditions]
                clauses += {rule.conclusion.atom: frozenset(self._given[rule]) for rule in rules}.items()
                yield from self._placed(sentence, clauses, start)

    def of_claim(self, claim: str) -> list[Clause]:
        """There are none for a rule, or for a claim outside the grammar."""
        sentence = " ".join(claim.split()).removesuffix("?")
        try:
            rules = read_rules(sentence, self._lexicon.copy())
        except InputError:
            return []
        atoms = [rule.conclusion.atom for rule in rules if not rule.conditions]
        return self._placed(sentence, [(atom, self._proved_of(atom)) for atom in atoms])

    def _proved_of(self, pattern: Atom) -> frozenset[str]:
        return frozenset(atom.subject for atom in self._proved if match(pattern, atom, {}) is not None)

    def _placed(
        self, sentence: str, clauses: Sequence[tuple[Atom, frozenset[str]]], start: int = 0
    ) -> list[Clause]:
        """None of them, if a word is irregular or out of order: a label in the wrong place would mislead."""
        for name in self.names.values():
            sentence = _whole(re.escape(name)).sub(lambda found: " " * len(found[0]), sentence)
        placed, end = [], 0
        for atom, subjects in clauses:
            if not (found := self._forms(atom.relation).search(sentence, end)):
                return []
            placed.append(Clause(start + found.start(), subjects))
            end = found.end()
        return placed

    def _forms(self, relation: str) -> re.Pattern[str]:
        words = relation.split()
        if kind := self._lexicon.kinds.get(relation):
            forms = words[-1], kind.split()[-1]
        else:
            word = words[:2][-1] if words[0] in {"is", *MODALS} else words[0]
            forms = word, without_s(word)
        return _whole(f"(?:{'|'.join(map(re.escape, forms))})(?:e?s)?")


def _whole(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b{pattern}\b", re.IGNORECASE)
