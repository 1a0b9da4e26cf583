"""Takes claims from their drafts to their labels, with as few calls of the classifier as it can."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from nspdsl.claims.choice import ClaimDrafts
from nspdsl.claims.decision import classifier_input, decide_claim
from nspdsl.claims.execution import DraftResult
from nspdsl.claims.gate import ClaimGate, Probabilities
from nspdsl.claims.labels import Label
from nspdsl.claims.rewording import topic
from nspdsl.claims.verdict import Claim, Policy
from nspdsl.features.v1.claim_gate import GateFeatures, gate_features, wording_features

TextPair = tuple[str, ...]

_SURELY_NULL = 0.9
_MATCH_ODDS = 1.0, 2.0, 4.0, 8.0, 16.0, 32.0
_NEUTRAL_ODDS = tuple(2.0**power for power in range(11))


@dataclass
class ClaimJudge:
    """`classify` reads pairs of a premise and a claim. What it has said is remembered."""

    gate: ClaimGate
    classify: Callable[[list[TextPair]], Sequence[Probabilities]]
    _answers: dict[TextPair, Probabilities] = field(default_factory=dict)

    def decide(self, claims: Sequence[ClaimDrafts], policy: Policy) -> list[Claim]:
        if policy is Policy.CLASSIFIER:
            return self._judge([DraftResult(each.case) for each in claims], policy)
        return self._judge(self._gated(claims, may_ask=policy is not Policy.PROGRAM), policy)

    def calibrate(self, claims: Sequence[ClaimDrafts], is_right: Callable[[int, Label], bool]) -> None:
        """Fit the gate to labelled claims, known by their index."""

        def hits(judged: Iterable[Claim | DraftResult]) -> list[bool]:
            return [
                each.label is not None and is_right(index, each.label) for index, each in enumerate(judged)
            ]

        match_odds = max(_MATCH_ODDS, key=lambda odds: sum(hits(each.choose(odds)[0] for each in claims)))
        self.gate = ClaimGate(match_odds=match_odds)
        self._calibrate_neutral_odds(claims, hits)
        chosen = [each.choose(match_odds) for each in claims]
        programs_right = hits(self._judge([result for result, _ in chosen], Policy.PROGRAMS_FIRST))
        classifier_right = hits(self._judge([each.abstention() for each in claims], Policy.PROGRAMS_FIRST))
        disputed = [
            (each, result.label, support, other)
            for each, (result, support), one, other in zip(
                claims, chosen, programs_right, classifier_right, strict=True
            )
            if result.label is not None and one != other
        ]
        classified = self._classifier_answers([each for each, *_ in disputed])
        self.gate = self.gate.fitted(
            [
                (_features(each, label, support, answers), other)
                for (each, label, support, other), answers in zip(disputed, classified, strict=True)
            ]
        )
        self._calibrate_neutral_odds(claims, hits)

    def _calibrate_neutral_odds(
        self, claims: Sequence[ClaimDrafts], hits: Callable[[list[Claim]], list[bool]]
    ) -> None:
        def right_with(odds: float) -> int:
            self.gate = replace(self.gate, neutral_odds=odds)
            return sum(hits(self.decide(claims, Policy.PROGRAMS_FIRST)))

        self.gate = replace(self.gate, neutral_odds=max(_NEUTRAL_ODDS, key=right_with))

    def _gated(self, claims: Sequence[ClaimDrafts], *, may_ask: bool) -> list[DraftResult]:
        chosen = [(each, *each.choose(self.gate.match_odds)) for each in claims]
        in_doubt = {
            index: each
            for index, (each, result, support) in enumerate(chosen)
            if may_ask
            and result.label is not None
            and not self.gate.is_decided(_features(each, result.label, support))
        }
        classified = dict(zip(in_doubt, self._classifier_answers(list(in_doubt.values())), strict=True))
        results = []
        for index, (each, result, support) in enumerate(chosen):
            features = _features(each, result.label or Label.NEUTRAL, support, classified.get(index, ()))
            is_held_back = result.is_firm and each.votes.null_probability < _SURELY_NULL
            defers = self.gate.prefers_classifier(features) and not is_held_back
            results.append(each.abstention() if defers else result)
        return results

    def _classifier_answers(self, claims: Sequence[ClaimDrafts]) -> list[list[Probabilities]]:
        """The classifier's answers to each claim and to its topic."""
        inputs = [each.case.excerpt.local for each in claims]
        questions = [(each.sources, (each.sources[0], topic(each))) for each in inputs]
        self._ask(pair for pairs in questions for pair in pairs)
        return [[self._answers[pair] for pair in pairs] for pairs in questions]

    def _judge(self, results: Sequence[DraftResult], policy: Policy) -> list[Claim]:
        questions = [classifier_input(result, policy) for result in results]
        self._ask(filter(None, questions))
        answers = (None if question is None else self._answers[question] for question in questions)
        return [decide_claim(*pair, self.gate.neutral_odds) for pair in zip(results, answers, strict=True)]

    def _ask(self, pairs: Iterable[TextPair]) -> None:
        if unasked := [pair for pair in dict.fromkeys(pairs) if pair not in self._answers]:
            self._answers.update(zip(unasked, self.classify(unasked), strict=True))


def _features(
    claim: ClaimDrafts, label: Label, support: float, answers: Sequence[Probabilities] = ()
) -> GateFeatures:
    classified = [(each[Label.ENTAILMENT], each[Label.NEUTRAL], each[label]) for each in answers]
    is_entailed = label is Label.ENTAILMENT
    features = gate_features(is_entailed, claim.votes.null_probability, support, classified)
    return features | wording_features(claim.case.excerpt.local)
