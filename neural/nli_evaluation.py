"""Scoring a verifier on labelled pairs, with each expert alone beside it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from nspdsl.claims.findings import Finding
from nspdsl.claims.judging import Probabilities
from nspdsl.claims.scoring import breakdown, hits, lacks_contradictions, percent
from nspdsl.claims.verdict import Policy, Verdict
from nspdsl.data.nli import NliExample
from nspdsl.progress import Progress

from .verifier import Verifier

_CHUNK = 128
_NEUTRAL_ODDS = [2.0**power for power in range(13)]


@dataclass
class Evaluation:
    """A verifier's work on labelled pairs. `two_way` merges contradiction into neutral."""

    verifier: Verifier
    examples: Sequence[NliExample]
    two_way: bool
    findings: list[list[Finding]] = field(default_factory=list)
    answers: dict[tuple[str, str], Probabilities] = field(default_factory=dict)

    @classmethod
    def run(
        cls, verifier: Verifier, examples: Sequence[NliExample], two_way: bool | None = None
    ) -> Evaluation:
        gold = [example.label for example in examples]
        evaluation = cls(verifier, examples, lacks_contradictions(gold) if two_way is None else two_way)
        cases = [verifier.cases(example.prepare()) for example in examples]
        with Progress("scoring", len(examples)) as progress:
            for start in range(0, len(examples), _CHUNK):
                findings = verifier.examine(cases[start : start + _CHUNK], Policy.PROGRAMS_FIRST)
                for policy in Policy.CLASSIFIER, verifier.policy:
                    verifier.judge(findings, policy, evaluation.answers)
                evaluation.findings += findings
                progress.advance(len(findings))
        return evaluation

    def verdicts(self, policy: Policy | None = None) -> list[Verdict]:
        return self.verifier.judge(self.findings, policy or self.verifier.policy, self.answers)

    def hits(self, policy: Policy | None = None) -> list[bool]:
        predicted = [verdict.label for verdict in self.verdicts(policy)]
        return hits(predicted, [example.label for example in self.examples], self.two_way)

    def scores(self) -> dict[str, Any]:
        """Accuracies from 0 to 100. Alone, programs that abstain count as saying neutral."""
        right = self.hits()
        return {
            "count": len(right),
            "accuracy": percent(right),
            "programs_only": percent(self.hits(Policy.PROGRAM)),
            "classifier_only": percent(self.hits(Policy.CLASSIFIER)),
            "two_way": self.two_way,
            "by_label": breakdown([example.label for example in self.examples], right),
            "by_expert": breakdown([verdict.expert for verdict in self.verdicts()], right),
        }

    def predictions(self) -> list[dict[str, Any]]:
        rows = zip(self.examples, self.verdicts(), self.hits(), strict=True)
        return [
            ({} if example.id is None else {"id": example.id})
            | {
                "premise": example.premise,
                "hypothesis": example.hypothesis,
                "gold": example.label,
                "correct": hit,
            }
            | verdict.to_json()
            for example, verdict, hit in rows
        ]

    def calibrate(self) -> None:
        """Give the verifier the lowest odds for neutral that score best here."""

        def right_with(odds: float) -> int:
            self.verifier.neutral_odds = odds
            return sum(self.hits())

        self.verifier.neutral_odds = max(_NEUTRAL_ODDS, key=right_with)
