"""Scoring a verifier on labelled pairs, with each expert alone beside it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from nspdsl.claims.choice import Candidates
from nspdsl.claims.evidence import Case
from nspdsl.claims.gate import Gate
from nspdsl.claims.labels import Label
from nspdsl.claims.scoring import breakdown, hits, lacks_contradictions, percent
from nspdsl.claims.verdict import Policy, Verdict, verdicts_of
from nspdsl.data.nli import NliExample
from nspdsl.progress import in_chunks
from nspdsl.reports.lists import Item
from nspdsl.reports.markup import Html
from nspdsl.reports.scores import scores_view
from nspdsl.viewable import Viewable

from .verifier import Verifier


class Evaluation(Viewable):
    """Runs a verifier over labelled pairs. `two_way` merges contradiction into neutral."""

    def __init__(
        self, verifier: Verifier, examples: Sequence[NliExample], two_way: bool | None = None
    ) -> None:
        self.examples, self.policy, self.panel = examples, verifier.policy, verifier.panel()
        self._language = verifier.language
        self.two_way = lacks_contradictions([each.label for each in examples]) if two_way is None else two_way
        inputs = [verifier.cases(example.prepare()) for example in examples]
        self._counts = [len(cases) for cases in inputs]
        cases = [case for each in inputs for case in each]

        def judged(chunk: list[Case]) -> list[Candidates]:
            claims = verifier.draft(chunk)
            for policy in Policy.CLASSIFIER, self.policy:
                self.panel.decide(claims, policy)
            return claims

        self._claims = in_chunks("scoring", judged, cases)

    def verdicts(self, policy: Policy | None = None) -> list[Verdict]:
        return verdicts_of(self.panel.decide(self._claims, policy or self.policy), self._counts)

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

    def errors(self) -> list[Item]:
        return [
            Item(
                example.hypothesis,
                f"said {verdict.label}; expected {example.label}",
                (f"expected: {example.label}", f"said: {verdict.label}", f"expert: {verdict.expert}"),
                verdict.with_workings(example.prepare(), self._language).view,
            )
            for example, verdict, hit in zip(self.examples, self.verdicts(), self.hits(), strict=True)
            if not hit
        ]

    def view(self) -> Html:
        return scores_view(self.scores(), self.errors())

    def calibrate(self) -> Gate:
        """Fit the gate to the pairs of one claim each, whose labels are their claims' own."""
        starts = accumulate(self._counts, initial=0)
        rows = zip(self.examples, starts, self._counts, strict=False)
        labelled = [(self._claims[start], example.label) for example, start, count in rows if count == 1]

        def is_right(index: int, label: Label) -> bool:
            return hits([label], [labelled[index][1]], self.two_way)[0]

        self.panel.calibrate([claim for claim, _ in labelled], is_right)
        return self.panel.gate
