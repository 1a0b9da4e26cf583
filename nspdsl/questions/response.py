"""What `ask` returns."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple

from nspdsl.language.trace import Trace
from nspdsl.printing import to_json
from nspdsl.text.words import Span
from nspdsl.values import Number, Value
from nspdsl.viewable import Viewable


class AnswerExpert(StrEnum):
    PASSAGE_SPAN = "passage_span"
    QUESTION_SPAN = "question_span"
    SEQUENCE_LABELLING = "sequence_labelling"
    DIGIT = "digit"
    PROGRAM = "program"


class Slice(NamedTuple):
    """Where a text of an answer stands. `source` is "passage" or "question"."""

    source: str
    start: int
    end: int


class Amount(NamedTuple):
    """The full value of one text of an answer."""

    number: Number
    unit: str | None

    @classmethod
    def of(cls, value: Value, unit: str | None) -> Amount | None:
        return cls(value, unit) if isinstance(value, int | Fraction) and not isinstance(value, bool) else None


@dataclass(frozen=True, slots=True)
class Candidate:
    """One expert's answer, which is empty for NULL. `confidence` is the expert's own, and `score` the gate's.

    `evidence` is what the expert read of the passage. Where `answer` has units, `numbers` are its figures
    alone, which count in the `scale` that the question asks for.
    """

    expert: AnswerExpert
    answer: tuple[str, ...]
    confidence: float
    evidence: tuple[Span, ...]
    value: Value | None = None
    offsets: tuple[Slice, ...] = ()
    program: str | None = None
    bindings: Mapping[str, Value] = field(default_factory=dict)
    score: float | None = 0.0
    unit: str | None = None
    scale: int = field(default=1, repr=False)
    numbers: tuple[str, ...] = field(default=(), repr=False)
    amounts: tuple[Amount | None, ...] = field(default=(), repr=False)

    @property
    def bare_answer(self) -> tuple[str, ...]:
        """The answer without its unit, which is what benchmarks score."""
        return self.numbers or self.answer

    def to_json(self) -> dict[str, Any]:
        return {
            "answer": list(self.answer),
            "value": None if self.value is None else to_json(self.value),
            "unit": self.unit,
            "expert": self.expert.value,
            "score": None if self.score is None else round(self.score, 4),
            "program": self.program,
            "bindings": {symbol: to_json(value) for symbol, value in self.bindings.items()},
            "offsets": [each._asdict() for each in self.offsets],
            "evidence": [span._asdict() for span in self.evidence],
        }


@dataclass(frozen=True, slots=True)
class Response(Candidate, Viewable):
    """The candidate that the gate chose, with every expert's. Without an answer, `reason` says why."""

    candidates: tuple[Candidate, ...] = ()
    reason: str | None = None
    trace: Trace | None = field(default=None, repr=False, compare=False)

    @classmethod
    def of(
        cls, candidates: Sequence[Candidate], min_score: float = 0.0, trace: Trace | None = None
    ) -> Response:
        chosen, reason = best_of(candidates), None
        if not chosen.answer:
            reason = "no program over the document gives an answer"
        elif chosen.score is not None and chosen.score < min_score:
            shown = math.floor(100 * chosen.score) / 100
            reason = f"the best guess scores {shown:.2f}, under the minimum of {min_score:g}"
            chosen = Candidate(chosen.expert, (), chosen.confidence, chosen.evidence, score=chosen.score)
        own = {each.name: getattr(chosen, each.name) for each in fields(Candidate)}
        return cls(**own, candidates=tuple(candidates), reason=reason, trace=trace)

    @property
    def guess(self) -> Candidate:
        """The best candidate, however low it scores."""
        return best_of(self.candidates)

    def to_json(self) -> dict[str, Any]:
        candidates = [each.to_json() for each in self.candidates]
        return Candidate.to_json(self) | {"reason": self.reason, "candidates": candidates}


def best_of(candidates: Sequence[Candidate]) -> Candidate:
    """The highest score wins, or a writer's that has none. NULL never does while another has an answer."""
    return max(candidates, key=lambda each: (bool(each.answer), 1.0 if each.score is None else each.score))
