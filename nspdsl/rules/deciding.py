"""The prover where the text is in its grammar, and a classifier where it isn't."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from nspdsl.rules.probing import Believer
from nspdsl.rules.proofs import Conclusion
from nspdsl.rules.reading import GrammarError
from nspdsl.rules.theory import Theory
from nspdsl.viewable import Viewable

if TYPE_CHECKING:
    from nspdsl.reports.markup import Html


@dataclass(frozen=True, slots=True)
class Guess(Viewable):
    """A classifier's answer, with its probability, and the `reason` that the prover gave none."""

    label: bool
    score: float
    reason: str
    context: str = field(default="", repr=False, compare=False)
    claim: str = field(default="", repr=False, compare=False)

    def view(self) -> Html:
        from nspdsl.reports.proofs import guess_view

        return guess_view(self)

    def to_json(self) -> dict[str, Any]:
        outcome = {"label": self.label, "depth": None, "proved": False, "proof": None}
        return outcome | {"expert": "classifier", "score": round(self.score, 4), "reason": self.reason}


class Decider:
    def __init__(self, believe: Believer | None = None) -> None:
        self._believe = believe
        self._theory_of = lru_cache(maxsize=1)(Theory)

    def decide(self, context: str, claim: str) -> Conclusion | Guess:
        try:
            return self._theory_of(context).prove(claim)
        except GrammarError as error:
            if self._believe is None or not claim.strip():
                raise
            [probability] = self._believe([(context, claim)])
            return Guess(probability > 0.5, max(probability, 1 - probability), str(error), context, claim)
