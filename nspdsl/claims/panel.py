"""Takes claims from their drafts to their labels, asking the classifier as little as it can."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from nspdsl.claims.choice import Candidates
from nspdsl.claims.doubts import doubts_of
from nspdsl.claims.findings import Finding
from nspdsl.claims.gate import Clues, Gate, Probabilities, clues_of
from nspdsl.claims.judging import judge, question_for
from nspdsl.claims.labels import Label
from nspdsl.claims.rewording import topic
from nspdsl.claims.verdict import Claim, Policy

Pair = tuple[str, ...]

_SURELY_NULL = 0.9
_MATCH_ODDS = 1.0, 2.0, 4.0, 8.0, 16.0, 32.0
_NEUTRAL_ODDS = tuple(2.0**power for power in range(11))


@dataclass
class Panel:
    """`classify` reads pairs of a premise and a claim. What it has said is remembered."""

    gate: Gate
    classify: Callable[[list[Pair]], Sequence[Probabilities]]
    _answers: dict[Pair, Probabilities] = field(default_factory=dict)

    def decide(self, claims: Sequence[Candidates], policy: Policy) -> list[Claim]:
        if policy is Policy.CLASSIFIER:
            return self._judge([Finding(each.case) for each in claims], policy)
        return self._judge(self._gated(claims, may_ask=policy is not Policy.PROGRAM), policy)

    def calibrate(self, claims: Sequence[Candidates], is_right: Callable[[int, Label], bool]) -> None:
        """Fit the gate to labelled claims, known by their index."""

        def hits(judged: Iterable[Claim | Finding]) -> list[bool]:
            return [
                each.label is not None and is_right(index, each.label) for index, each in enumerate(judged)
            ]

        match_odds = max(_MATCH_ODDS, key=lambda odds: sum(hits(each.choose(odds)[0] for each in claims)))
        self.gate = Gate(match_odds=match_odds)
        self._calibrate_neutral_odds(claims, hits)
        chosen = [each.choose(match_odds) for each in claims]
        programs_right = hits(self._judge([finding for finding, _ in chosen], Policy.PROGRAMS_FIRST))
        classifier_right = hits(self._judge([each.abstention() for each in claims], Policy.PROGRAMS_FIRST))
        telling = [
            (each, finding.label, support, other)
            for each, (finding, support), one, other in zip(
                claims, chosen, programs_right, classifier_right, strict=True
            )
            if finding.label is not None and one != other
        ]
        views = self._views([each for each, *_ in telling])
        self.gate = self.gate.fitted(
            [
                (_clues(each, label, support, answers), other)
                for (each, label, support, other), answers in zip(telling, views, strict=True)
            ]
        )
        self._calibrate_neutral_odds(claims, hits)

    def _calibrate_neutral_odds(
        self, claims: Sequence[Candidates], hits: Callable[[list[Claim]], list[bool]]
    ) -> None:
        def right_with(odds: float) -> int:
            self.gate = replace(self.gate, neutral_odds=odds)
            return sum(hits(self.decide(claims, Policy.PROGRAMS_FIRST)))

        self.gate = replace(self.gate, neutral_odds=max(_NEUTRAL_ODDS, key=right_with))

    def _gated(self, claims: Sequence[Candidates], *, may_ask: bool) -> list[Finding]:
        chosen = [(each, *each.choose(self.gate.match_odds)) for each in claims]
        in_doubt = {
            index: each
            for index, (each, finding, support) in enumerate(chosen)
            if may_ask
            and finding.label is not None
            and not self.gate.is_decided(_clues(each, finding.label, support))
        }
        views = dict(zip(in_doubt, self._views(list(in_doubt.values())), strict=True))
        findings = []
        for index, (each, finding, support) in enumerate(chosen):
            clues = _clues(each, finding.label or Label.NEUTRAL, support, views.get(index, ()))
            is_held_back = finding.is_firm and each.null_probability < _SURELY_NULL
            defers = self.gate.prefers_classifier(clues) and not is_held_back
            findings.append(each.abstention() if defers else finding)
        return findings

    def _views(self, claims: Sequence[Candidates]) -> list[list[Probabilities]]:
        """The classifier's answers to each claim and to its topic."""
        inputs = [each.case.local for each in claims]
        questions = [(each.sources, (each.sources[0], topic(each))) for each in inputs]
        self._ask(pair for pairs in questions for pair in pairs)
        return [[self._answers[pair] for pair in pairs] for pairs in questions]

    def _judge(self, findings: Sequence[Finding], policy: Policy) -> list[Claim]:
        questions = [question_for(finding, policy) for finding in findings]
        self._ask(filter(None, questions))
        answers = (None if question is None else self._answers[question] for question in questions)
        return [judge(*pair, self.gate.neutral_odds) for pair in zip(findings, answers, strict=True)]

    def _ask(self, pairs: Iterable[Pair]) -> None:
        if unasked := [pair for pair in dict.fromkeys(pairs) if pair not in self._answers]:
            self._answers.update(zip(unasked, self.classify(unasked), strict=True))


def _clues(claim: Candidates, label: Label, support: float, answers: Sequence[Probabilities] = ()) -> Clues:
    return clues_of(label, claim.null_probability, support, answers) | doubts_of(claim.case.local)
