"""Picks among a decoder's drafts for a claim, by their probability and by what running them shows."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from nspdsl.claims.bounds import ORDERINGS
from nspdsl.claims.evidence import Case
from nspdsl.claims.faults import count_faults
from nspdsl.claims.findings import Finding, weigh
from nspdsl.claims.labels import Label
from nspdsl.claims.qualifying import qualified
from nspdsl.decoding import Drafts
from nspdsl.language import Call, Language, parse, unparse, walk

# What is left of a draft's probability when it shows a mark of a decoder's guess.
_IMPLAUSIBLE = 0.1
_EQUALITIES = {"=", "approx", "rounds"}


@dataclass(frozen=True, slots=True)
class Candidate:
    """`matches` says that the programs compute the very figure that is claimed."""

    finding: Finding
    weight: float
    matches: bool


@dataclass(frozen=True, slots=True)
class Candidates:
    case: Case
    null_probability: float = 1.0
    items: tuple[Candidate, ...] = ()

    @classmethod
    def of(cls, case: Case, drafts: Drafts, language: Language | None = None) -> Candidates:
        items = []
        for draft in drafts.drafts:
            trees = qualified((parse(draft.programs[0]), parse(draft.programs[1])), case.local, language)
            finding = weigh(case, unparse(trees[0]), unparse(trees[1]), draft.probability, language)
            weight = draft.probability * _IMPLAUSIBLE ** count_faults(trees, case, language)
            tests = {node.name for node in walk(trees[0]) if isinstance(node, Call)}
            is_equality = bool(tests & _EQUALITIES) and tests.isdisjoint({"not", "!=", *ORDERINGS})
            items.append(Candidate(finding, weight, is_equality and finding.label is Label.ENTAILMENT))
        return cls(case, drafts.null_probability, tuple(items))

    def abstention(self) -> Finding:
        return weigh(self.case, "NULL", "NULL", self.null_probability)

    def choose(self, match_odds: float) -> tuple[Finding, float]:
        """The best finding with the label that has the most weight, and that label's share of the non-NULL.

        Arithmetic seldom hits a claimed figure by chance, so a match counts `match_odds` times.
        """
        if not self.items:
            return self.abstention(), 0.0
        votes: dict[Label | None, list[tuple[float, Candidate]]] = defaultdict(list)
        for item in self.items:
            votes[item.finding.label].append((item.weight * (match_odds if item.matches else 1), item))
        winners = max(votes.values(), key=lambda voters: sum(weight for weight, _ in voters))
        best = max(winners, key=lambda voter: voter[0])[1]
        return best.finding, sum(item.weight for _, item in winners) / max(1 - self.null_probability, 1e-6)
