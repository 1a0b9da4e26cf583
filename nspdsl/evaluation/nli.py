"""Scoring a verifier on labelled pairs, with each expert alone beside it."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from nspdsl.claims.cases import Case
from nspdsl.claims.choice import ClaimDrafts
from nspdsl.claims.gate import ClaimGate
from nspdsl.claims.labels import Label
from nspdsl.claims.pipeline import ClaimPipeline
from nspdsl.claims.verdict import Policy, Verdict, verdicts_of
from nspdsl.data.nli import NliExample
from nspdsl.evaluation.accuracy import breakdown, hits, lacks_contradictions, percent
from nspdsl.progress import in_chunks
from nspdsl.viewable import Viewable
from nspdsl.writers.choice import count_drafts


class Evaluation(Viewable):
    """Runs a verifier over labelled pairs. `two_way` merges contradiction into neutral."""

    def __init__(
        self, verifier: ClaimPipeline, examples: Sequence[NliExample], two_way: bool | None = None
    ) -> None:
        self.examples, self.policy, self.judge = examples, verifier.policy, verifier.judge()
        self._language = verifier.language
        self.two_way = lacks_contradictions([each.label for each in examples]) if two_way is None else two_way
        inputs = [verifier.cases(example.prepare()) for example in examples]
        self._counts = [len(cases) for cases in inputs]
        cases = [case for each in inputs for case in each]

        def judged(chunk: list[Case]) -> list[ClaimDrafts]:
            claims = verifier.draft(chunk)
            for policy in Policy.CLASSIFIER, self.policy:
                self.judge.decide(claims, policy)
            return claims

        self._claims = in_chunks("scoring", judged, cases)

    def verdicts(self, policy: Policy | None = None) -> list[Verdict]:
        return verdicts_of(self.judge.decide(self._claims, policy or self.policy), self._counts)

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
        } | count_drafts([claim.votes for claim in self._claims])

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

    def errors(self) -> list[tuple[NliExample, Verdict]]:
        rows = zip(self.examples, self._claims_by_row(), self.verdicts(), self.hits(), strict=True)
        return [
            (example, verdict.with_trace(claims[0].case.excerpt.whole, self._language))
            for example, claims, verdict, hit in rows
            if not hit
        ]

    def _claims_by_row(self) -> list[list[ClaimDrafts]]:
        return [self._claims[start:end] for start, end in pairwise(accumulate(self._counts, initial=0))]

    def calibrate(self) -> ClaimGate:
        """Fit the gate to the pairs of one claim each, whose labels are their claims' own."""
        rows = zip(self.examples, self._claims_by_row(), strict=True)
        labelled = [(claims[0], example.label) for example, claims in rows if len(claims) == 1]

        def is_right(index: int, label: Label) -> bool:
            return hits([label], [labelled[index][1]], self.two_way)[0]

        self.judge.calibrate([claim for claim, _ in labelled], is_right)
        return self.judge.gate


class CrossValidation(Viewable, tuple[dict[str, Any], list[dict[str, Any]]]):
    """The mean scores with each fold's, and the predictions."""

    errors: Sequence[tuple[NliExample, Verdict]] = ()
