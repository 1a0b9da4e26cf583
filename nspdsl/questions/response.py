"""What `ask` returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from nspdsl.printing import to_json
from nspdsl.values import Value
from nspdsl.viewable import Viewable
from nspdsl.words import Span
from nspdsl.workings import Workings

if TYPE_CHECKING:
    from nspdsl.reports.markup import Html


class Expert(StrEnum):
    PASSAGE_SPAN = "passage_span"
    QUESTION_SPAN = "question_span"
    SEQUENCE_LABELLING = "sequence_labelling"
    DIGIT = "digit"
    PROGRAM = "program"


PREDICTORS = tuple(expert for expert in Expert if expert is not Expert.PROGRAM)


class Slice(NamedTuple):
    """Where a text of an answer stands. `source` is "passage" or "question"."""

    source: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Candidate:
    """One expert's answer, which is empty for NULL. `confidence` is the expert's own, and `score` the gate's.

    `evidence` is what the expert read of the passage.
    """

    expert: Expert
    answer: tuple[str, ...]
    confidence: float
    evidence: tuple[Span, ...]
    value: Value | None = None
    offsets: tuple[Slice, ...] = ()
    program: str | None = None
    bindings: Mapping[str, Value] = field(default_factory=dict)
    score: float = 0.0

    def to_json(self) -> dict[str, Any]:
        return {
            "answer": list(self.answer),
            "value": None if self.value is None else to_json(self.value),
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
    workings: Workings | None = field(default=None, repr=False, compare=False)

    @classmethod
    def of(cls, candidates: Sequence[Candidate], workings: Workings | None = None) -> Response:
        chosen = best_of(candidates)
        return cls(
            **{each.name: getattr(chosen, each.name) for each in fields(Candidate)},
            candidates=tuple(candidates),
            workings=workings,
        )

    def view(self) -> Html:
        from nspdsl.reports.answers import response_view

        return response_view(self)

    def to_json(self) -> dict[str, Any]:
        return Candidate.to_json(self) | {"candidates": [each.to_json() for each in self.candidates]}


def best_of(candidates: Sequence[Candidate]) -> Candidate:
    """The highest score wins, but NULL never does while another has an answer."""
    return max(candidates, key=lambda each: (bool(each.answer), each.score))
