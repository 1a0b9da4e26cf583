"""Checks claims figure by figure, with a writer's programs."""

from collections.abc import Iterable, Sequence
from typing import Final

from nspdsl.claims.cases import ClaimInput, split_cases
from nspdsl.claims.decision import classified, decide_claim
from nspdsl.claims.figures import FigureRuling, find_statuses
from nspdsl.claims.gates import ClaimGates
from nspdsl.claims.labels import Probabilities
from nspdsl.claims.readings import ClaimDrafts
from nspdsl.claims.verdict import Claim, Policy, Verdict, verdicts_of
from nspdsl.claims.words import ClassifierOutput, TextPair, doubted_pair, stated_pair, words_pair
from nspdsl.errors import InputError
from nspdsl.features.v2.claim_gates import is_crowded
from nspdsl.language import Language
from nspdsl.tagging import Prepared, prepare
from nspdsl.writers import ProgramWriter
from nspdsl.writers.choice import MIN_SCORE, checked_score

# Among many figures a wrong program is never far, so silence is worth more.
_MIN_SCORE_AMONG_MANY: Final = 0.78


class ClaimPipeline:
    """The programs alone, over any writer. `nspdsl.neural.Verifier` adds the classifier and fitted gates."""

    has_classifier = False

    def __init__(
        self, writer: ProgramWriter, language: Language | None = None, min_score: float | None = None
    ) -> None:
        self.writer, self.language = writer, language or Language()
        self.min_score = None if min_score is None else checked_score(min_score)
        self.gates, self.policy = ClaimGates(), Policy.PROGRAM

    def predict(self, premise: str, hypothesis: str) -> Verdict:
        return self.predict_batch([(premise, hypothesis)])[0]

    def predict_batch(self, pairs: Iterable[tuple[str, str]]) -> list[Verdict]:
        """The verdicts on pairs of a premise and a hypothesis, in order."""
        return self.verdicts(
            [self.cases(prepare(premise=premise, hypothesis=claim)) for premise, claim in pairs]
        )

    def cases(self, prepared: Prepared) -> list[ClaimInput]:
        """One input's claims. Raises InputError if it can't be verified, so that it needn't spoil a batch."""
        return split_cases(prepared, self.writer.max_tokens, self.writer.count_tokens)

    def verdicts(self, inputs: Sequence[Sequence[ClaimInput]]) -> list[Verdict]:
        cases = [case for own in inputs for case in own]
        if self.policy is Policy.CLASSIFIER:
            claims = self.classified(cases)
        else:
            readings = self.read(cases)
            words = [None] * len(cases) if self.policy is Policy.PROGRAM else self.judge_words(readings)
            claims = list(map(self.decide, readings, words))
        return [
            verdict.with_trace(own[0].prepared, self.language)
            for verdict, own in zip(verdicts_of(claims, map(len, inputs)), inputs, strict=True)
        ]

    def read(self, cases: Sequence[ClaimInput]) -> list[ClaimDrafts]:
        """What the writer puts in each claim's gaps."""
        asked = [each.local for case in cases for each in (*case.questions, case.condition) if each]
        written = iter(self.writer.write(asked))
        return [ClaimDrafts.of(case, written, self.language) for case in cases]

    def judge_words(self, readings: Sequence[ClaimDrafts]) -> list[ClassifierOutput]:
        pairs = [words_pair(reading, self.writer.count_tokens) for reading in readings]
        doubted = [doubted_pair(reading, self.writer.count_tokens) for reading in readings]
        asked = list(dict.fromkeys([*pairs, *filter(None, doubted)]))
        answers = dict(zip(asked, self.classify(asked), strict=True))
        return [
            ClassifierOutput(pair, answers[pair], answers[stated] if stated else None)
            for pair, stated in zip(pairs, doubted, strict=True)
        ]

    def statuses(self, reading: ClaimDrafts, words: ClassifierOutput | None) -> list[FigureRuling]:
        return find_statuses(
            reading,
            words,
            self.gates.figures,
            self._min_score_for(reading),
            self.language,
        )

    def decide(self, reading: ClaimDrafts, words: ClassifierOutput | None) -> Claim:
        return decide_claim(
            reading, self.statuses(reading, words), words, self.gates.words, self._min_score_for(reading)
        )

    def classified(self, cases: Sequence[ClaimInput]) -> list[Claim]:
        """By the classifier alone."""
        return list(
            map(
                classified,
                cases,
                self.classify([stated_pair(case, self.writer.count_tokens) for case in cases]),
            )
        )

    def classify(self, pairs: list[TextPair]) -> Sequence[Probabilities]:
        """Each label's probability, for pairs of a premise and a claim."""
        raise InputError("there is no classifier: use nspdsl.neural.Verifier")

    def _min_score_for(self, reading: ClaimDrafts) -> float:
        if self.min_score is not None:
            return self.min_score
        is_risky = self.gates.figures and is_crowded(reading.case.prepared.documents[0])
        return _MIN_SCORE_AMONG_MANY if is_risky else MIN_SCORE
