"""What `ask` returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, NamedTuple

from nspdsl.language.trace import Trace
from nspdsl.printing import to_json
from nspdsl.text.words import Span
from nspdsl.values import Value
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


@dataclass(frozen=True, slots=True)
class Candidate:
    """One expert's answer, which is empty for NULL. `confidence` is the expert's own, and `score` the gate's.

    `evidence` is what the expert read of the passage. Where `answer` has a unit, `number` is its figure
    alone, which counts in the `scale` that the question asks for.
    """

    expert: AnswerExpert
    answer: tuple[str, ...]
    confidence: float
    evidence: tuple[Span, ...]
    value: Value | None = None
    offsets: tuple[Slice, ...] = ()
    program: str | None = None
    bindings: Mapping[str, Value] = field(default_factory=dict)
    score: float = 0.0
    unit: str | None = None
    scale: int = field(default=1, repr=False)
    number: str | None = field(default=None, repr=False)

    @property
    def bare_answer(self) -> tuple[str, ...]:
        """The answer without its unit, which is what benchmarks score."""
        return self.answer if self.number is None else (self.number,)

    def to_json(self) -> dict[str, Any]:
        return {
            "answer": list(self.answer),
            "value": None if self.value is None else to_json(self.value),
            "unit": self.unit,
            "expert": self.expert.value,
            "score": round(self.score, 4),
            "program": self.program,
            "bindings": {symbol: to_json(value) for symbol, value in self.bindings.items()},
            "offsets": [each._asdict() for each in self.offsets],
            "evidence": [span._asdict() for span in self.evidence],
        }


@dataclass(frozen=True, slots=True)
class Response(Candidate, Viewable):
    """The candidate that the gate chose, with every expert's."""

    candidates: tuple[Candidate, ...] = ()
    trace: Trace | None = field(default=None, repr=False, compare=False)

    @classmethod
    def of(cls, candidates: Sequence[Candidate], trace: Trace | None = None) -> Response:
        chosen = best_of(candidates)
        return cls(
            **{each.name: getattr(chosen, each.name) for each in fields(Candidate)},
            candidates=tuple(candidates),
            trace=trace,
        )

    def to_json(self) -> dict[str, Any]:
        return Candidate.to_json(self) | {"candidates": [each.to_json() for each in self.candidates]}


def best_of(candidates: Sequence[Candidate]) -> Candidate:
    """The highest score wins, but NULL never does while another has an answer."""
    return max(candidates, key=lambda each: (bool(each.answer), each.score))
