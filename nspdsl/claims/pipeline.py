"""Checks claims with a writer's programs."""

from collections.abc import Iterable, Sequence

from nspdsl.claims.cases import Case, split_cases
from nspdsl.claims.choice import ClaimDrafts
from nspdsl.claims.gate import ClaimGate, Probabilities
from nspdsl.claims.judge import ClaimJudge, TextPair
from nspdsl.claims.verdict import Policy, Verdict, verdicts_of
from nspdsl.errors import InputError
from nspdsl.language import Language
from nspdsl.tagging import Prepared, prepare
from nspdsl.writers import ProgramWriter


class ClaimPipeline:
    """The programs alone, over any writer. `nspdsl.neural.Verifier` adds the classifier and a fitted gate."""

    def __init__(self, writer: ProgramWriter, language: Language | None = None) -> None:
        self.writer, self.language = writer, language or Language()
        self.gate, self.policy = ClaimGate(), Policy.PROGRAM

    def predict(self, premise: str, hypothesis: str) -> Verdict:
        return self.predict_batch([(premise, hypothesis)])[0]

    def predict_batch(self, pairs: Iterable[tuple[str, str]]) -> list[Verdict]:
        """The verdicts on pairs of a premise and a hypothesis, in order."""
        return self.verdicts(
            [self.cases(prepare(premise=premise, hypothesis=claim)) for premise, claim in pairs]
        )

    def cases(self, prepared: Prepared) -> list[Case]:
        """One input's claims. Raises InputError if it can't be verified, so that it needn't spoil a batch."""
        return split_cases(prepared, self.writer.max_tokens, self.writer.count_tokens)

    def verdicts(self, inputs: Sequence[Sequence[Case]]) -> list[Verdict]:
        cases = [case for own in inputs for case in own]
        claims = list(map(ClaimDrafts, cases)) if self.policy is Policy.CLASSIFIER else self.draft(cases)
        verdicts = verdicts_of(self.judge().decide(claims, self.policy), map(len, inputs))
        return [
            verdict.with_trace(own[0].excerpt.whole, self.language)
            for verdict, own in zip(verdicts, inputs, strict=True)
        ]

    def draft(self, cases: Sequence[Case]) -> list[ClaimDrafts]:
        """The writer's programs for each claim, with what they give."""
        written = self.writer.write([case.excerpt.local for case in cases])
        return [ClaimDrafts.of(*pair, self.language) for pair in zip(cases, written, strict=True)]

    def judge(self) -> ClaimJudge:
        return ClaimJudge(self.gate, self.classify)

    def classify(self, pairs: list[TextPair]) -> Sequence[Probabilities]:
        """Each label's probability, for pairs of a premise and a claim."""
        raise InputError("there is no classifier: use nspdsl.neural.Verifier")
