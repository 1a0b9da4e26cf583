"""The prover where the text is in its grammar, and a classifier where it isn't."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from nspdsl.rules.parser import GrammarError
from nspdsl.rules.probing import BeliefFunction
from nspdsl.rules.proofs import Conclusion
from nspdsl.rules.theory import Theory
from nspdsl.viewable import Viewable


@dataclass(frozen=True, slots=True)
class ClassifierAnswer(Viewable):
    """A classifier's answer, with its probability, and the `reason` that the prover gave none."""

    label: bool
    score: float
    reason: str
    context: str = field(default="", repr=False, compare=False)
    claim: str = field(default="", repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        outcome = {"label": self.label, "depth": None, "proved": False, "proof": None}
        return outcome | {"expert": "classifier", "score": round(self.score, 4), "reason": self.reason}


class FallbackProver:
    def __init__(self, believe: BeliefFunction | None = None) -> None:
        self._believe = believe
        self._theory_of = lru_cache(maxsize=1)(Theory)

    def decide(self, context: str, claim: str) -> Conclusion | ClassifierAnswer:
        try:
            return self._theory_of(context).prove(claim)
        except GrammarError as error:
            if self._believe is None or not claim.strip():
                raise
            [probability] = self._believe([(context, claim)])
            return ClassifierAnswer(
                probability > 0.5, max(probability, 1 - probability), str(error), context, claim
            )
