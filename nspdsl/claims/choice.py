"""Runs a writer's drafts for a claim, and picks the label with the most weight."""

from __future__ import annotations

from dataclasses import dataclass, field

from nspdsl.claims.cases import Case
from nspdsl.claims.execution import DraftResult, execute_draft
from nspdsl.claims.repairs.faults import count_faults
from nspdsl.claims.repairs.qualifiers import qualified
from nspdsl.claims.repairs.units import with_implied_units
from nspdsl.language import Language, Node, unparse
from nspdsl.values import Type
from nspdsl.writers import Drafts
from nspdsl.writers.choice import Vote, Votes, run_drafts


@dataclass(frozen=True, slots=True)
class ClaimDrafts:
    """A claim, with a vote for the label of each of its valid drafts."""

    case: Case
    votes: Votes[DraftResult] = field(default_factory=Votes)

    @classmethod
    def of(cls, case: Case, drafts: Drafts, language: Language | None = None) -> ClaimDrafts:
        local = case.excerpt.local

        def execute(written: list[Node], probability: float) -> Vote[DraftResult]:
            trees = qualified(with_implied_units(written, local, language), local, language)
            result = execute_draft(case, unparse(trees[0]), unparse(trees[1]), probability, language)
            faults = bool(result.clash) + count_faults(trees, case, language)
            return Vote(result, result.label, probability, faults)

        return cls(case, run_drafts(drafts, local, [Type.BOOLEAN] * 2, execute, language))

    def abstention(self) -> DraftResult:
        return execute_draft(self.case, "NULL", "NULL", self.votes.null_probability)

    def choose(self, match_odds: float) -> tuple[DraftResult, float]:
        """The best result with the winning label, and that label's share of the drafts other than NULL.

        Arithmetic seldom hits a claimed figure by chance, so a draft that does counts `match_odds` times.
        """

        def weigh(vote: Vote[DraftResult]) -> float:
            return vote.weight * (match_odds if vote.result.gives_the_figure else 1)

        result, weight = self.votes.choose(weigh, weigh) or (self.abstention(), 0.0)
        return result, weight / max(1 - self.votes.null_probability, 1e-6)
