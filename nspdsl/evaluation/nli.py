"""Scoring a verifier on labelled pairs, with each expert alone beside it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from nspdsl.claims.cases import ClaimInput
from nspdsl.claims.gaps import Gap
from nspdsl.claims.labels import Label, Status
from nspdsl.claims.pipeline import ClaimPipeline
from nspdsl.claims.readings import ClaimDrafts
from nspdsl.claims.verdict import Claim, Policy, Verdict, verdicts_of
from nspdsl.claims.words import ClassifierOutput
from nspdsl.data.nli import NliExample
from nspdsl.evaluation.accuracy import breakdown, hits, lacks_contradictions, percent
from nspdsl.evaluation.calibration import calibration_error, interval
from nspdsl.progress import in_chunks
from nspdsl.viewable import Viewable
from nspdsl.writers.choice import count_drafts

_STATUS_OF = dict(zip(Label, Status, strict=True))


class Evaluation(Viewable):
    """Runs a verifier over labelled pairs. `two_way` merges contradiction into neutral."""

    def __init__(
        self, verifier: ClaimPipeline, examples: Sequence[NliExample], two_way: bool | None = None
    ) -> None:
        self.examples, self.verifier = examples, verifier
        self.two_way = lacks_contradictions([each.label for each in examples]) if two_way is None else two_way
        self._inputs = [verifier.cases(example.prepare()) for example in examples]
        self._cases = [case for each in self._inputs for case in each]
        self._readings = in_chunks("scoring", self._read, self._cases)

    def _read(self, cases: list[ClaimInput]) -> list[tuple[ClaimDrafts, ClassifierOutput | None]]:
        readings = self.verifier.read(cases)
        words = self.verifier.judge_words(readings) if self.verifier.has_classifier else [None] * len(cases)
        return list(zip(readings, words, strict=True))

    @cached_property
    def _classified(self) -> list[Claim]:
        return in_chunks("classifying", self.verifier.classified, self._cases)

    def readings_by_row(self) -> list[tuple[NliExample, list[tuple[ClaimDrafts, Any]]]]:
        readings = iter(self._readings)
        return [
            (example, list(islice(readings, len(own))))
            for example, own in zip(self.examples, self._inputs, strict=True)
        ]

    def verdicts(self, policy: Policy | None = None) -> list[Verdict]:
        policy = policy or self.verifier.policy
        claims = (
            self.verifier.decide(own, None if policy is Policy.PROGRAM else words)
            for own, words in self._readings
        )
        return verdicts_of(
            self._classified if policy is Policy.CLASSIFIER else claims, map(len, self._inputs)
        )

    def hits(self, policy: Policy | None = None) -> list[bool]:
        predicted = [verdict.label for verdict in self.verdicts(policy)]
        return hits(predicted, [example.label for example in self.examples], self.two_way)

    def scores(self) -> dict[str, Any]:
        """Accuracies from 0 to 100. Alone, programs that abstain count as saying neutral."""
        right, verdicts = self.hits(), self.verdicts()
        return {
            "count": len(right),
            "accuracy": percent(right),
            "accuracy_interval": interval(right),
            "programs_only": percent(self.hits(Policy.PROGRAM)),
            "classifier_only": percent(self.hits(Policy.CLASSIFIER))
            if self.verifier.has_classifier
            else None,
            "two_way": self.two_way,
            "by_label": breakdown([example.label for example in self.examples], right),
            "by_expert": breakdown([verdict.expert for verdict in verdicts], right),
            "figures": self.figure_scores(verdicts),
        } | count_drafts([votes for reading, _ in self._readings for votes in reading.votes])

    def figure_scores(self, verdicts: Sequence[Verdict]) -> dict[str, Any] | None:
        """Over the figures whose status follows from their row's label."""
        scored = [
            (figure.score, figure.status is status)
            for example, cases, verdict in zip(self.examples, self._inputs, verdicts, strict=True)
            for figure, status in zip(
                verdict.figures,
                known_statuses(example, [gap for case in cases for gap in case.gaps]),
                strict=False,
            )
            if status and figure.score is not None and not (self.two_way and status is not Status.SUPPORTED)
        ]
        if not scored:
            return None
        scores, right = zip(*scored, strict=True)
        return {
            "count": len(right),
            "accuracy": percent(right),
            "calibration_error": calibration_error(scores, right),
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

    def errors(self) -> list[tuple[NliExample, Verdict]]:
        rows = zip(self.examples, self._inputs, self.verdicts(), self.hits(), strict=True)
        return [
            (example, verdict.with_trace(cases[0].prepared, self.verifier.language))
            for example, cases, verdict, hit in rows
            if not hit
        ]


def known_statuses(example: NliExample, gaps: Sequence[Gap]) -> list[Status | None]:
    """Each figure's true status, where the row's label and its marks leave no doubt which one is at fault."""
    if example.label is Label.ENTAILMENT:
        return [Status.SUPPORTED] * len(gaps)
    marks = example.marked or [(0, len(example.hypothesis))]
    is_marked = [
        any(start < gap.figure.end and gap.figure.start < end for start, end in marks) for gap in gaps
    ]
    at_fault = _STATUS_OF[example.label] if sum(is_marked) == 1 else None
    return [at_fault if own else Status.SUPPORTED for own in is_marked]


class CrossValidation(Viewable, tuple[dict[str, Any], list[dict[str, Any]]]):
    """The mean scores with each fold's, and the predictions."""

    errors: Sequence[tuple[NliExample, Verdict]] = ()
