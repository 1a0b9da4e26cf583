"""What `verify` returns."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from itertools import islice
from typing import Any

from nspdsl.claims.labels import Label, Status
from nspdsl.evidence.pieces import tags_in
from nspdsl.language import Language
from nspdsl.language.trace import Trace
from nspdsl.printing import decimal_places, format_quantity, format_value, to_json
from nspdsl.tagging import Prepared, Tag
from nspdsl.text.words import Span
from nspdsl.values import Value, magnitude
from nspdsl.viewable import Viewable

_POINTS = re.compile(r"percentage[ -]point", re.IGNORECASE)


class ClaimExpert(StrEnum):
    PROGRAM = "program"
    CLASSIFIER = "classifier"


class Policy(StrEnum):
    """Which expert answers."""

    PROGRAMS_FIRST = "programs-first"
    DEVELOPMENT = "development"
    PROGRAM = "program"
    CLASSIFIER = "classifier"


@dataclass(frozen=True, slots=True)
class Figure:
    """One figure of a claim. `expected` is what the `program` gives for it from the premise's `evidence`."""

    text: str
    start: int
    end: int
    value: Value
    status: Status
    expected: Value | None
    unit: str | None
    program: str | None
    evidence: tuple[Span, ...]
    score: float | None

    @property
    def expected_text(self) -> str | None:
        """What the source gives, as a person would write it, to two decimals of its scale."""
        if not isinstance(self.expected, int | Fraction):
            return None if self.expected is None else format_value(self.expected)
        size = magnitude(self.expected)
        step = Fraction(
            max((each for each in (10**6, 10**9, 10**12) if each <= size), default=1),
            100 if size >= 0.1 else 10**6,
        )
        rounded = (
            round(self.expected / step) * step if decimal_places(self.expected) is None else self.expected
        )
        if self.unit == "percent" and (points := _POINTS.search(self.text)):
            return f"{format_value(rounded)} {points[0]}{'' if magnitude(rounded) == 1 else 's'}"
        if self.unit:
            return format_quantity(rounded, self.unit)
        return f"{int(rounded):,}" if rounded.denominator == 1 and size >= 10_000 else format_value(rounded)

    def quotes(self, prepared: Prepared) -> list[str]:
        """The sentences of its evidence, each on one line. Cells are left to their tags."""
        premise = prepared.documents[0]
        prose = (span for span in self.evidence if not any(tag.cell for tag in tags_in(premise, span)))
        return [" ".join(premise.text[slice(*span)].split()) for span in prose]

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "value": to_json(self.value),
            "status": self.status.value,
            "expected": None if self.expected is None else to_json(self.expected),
            "expected_text": self.expected_text,
            "program": self.program,
            "evidence": [span._asdict() for span in self.evidence],
            "score": None if self.score is None else round(self.score, 4),
        }


@dataclass(frozen=True, slots=True)
class Claim:
    """One sentence of the hypothesis. `evidence` is what was read of the premise; `reason` says why it is
    neutral, or what was left unchecked."""

    text: str
    start: int
    end: int
    label: Label
    expert: ClaimExpert
    score: float | None
    e_program: str | None
    c_program: str | None
    bindings: Mapping[str, Value]
    unchecked: tuple[Tag, ...]
    evidence: tuple[Span, ...]
    reason: str | None
    figures: tuple[Figure, ...] = ()

    def to_json(self) -> dict[str, Any]:
        place = {"text": self.text, "start": self.start, "end": self.end}
        evidence = [span._asdict() for span in self.evidence]
        figures = [each.to_json() for each in self.figures]
        return place | _shared_json(self) | {"evidence": evidence, "reason": self.reason, "figures": figures}


@dataclass(frozen=True, slots=True)
class Verdict(Viewable):
    """The whole hypothesis's label, with the expert, score and programs of the claim that decided it."""

    label: Label
    expert: ClaimExpert
    score: float | None
    e_program: str | None
    c_program: str | None
    bindings: Mapping[str, Value]
    unchecked: tuple[Tag, ...]
    claims: tuple[Claim, ...]
    trace: Trace | None = field(default=None, repr=False, compare=False)

    @classmethod
    def of(cls, claims: Sequence[Claim]) -> Verdict:
        """A contradiction if any claim is, and entailed if all are.

        Among entailed claims the least sure one decides, since all must hold. Otherwise it is the surest
        with the label, and programs go before the classifier.
        """
        labels = {claim.label for claim in claims}
        label = next(
            each for each in (Label.CONTRADICTION, Label.NEUTRAL, Label.ENTAILMENT) if each in labels
        )
        agreeing = [claim for claim in claims if claim.label is label]
        if label is Label.ENTAILMENT:
            deciding = min(agreeing, key=lambda claim: claim.score or 0.0)
        else:
            deciding = max(
                agreeing, key=lambda claim: (claim.expert is ClaimExpert.PROGRAM, claim.score or 0.0)
            )
        return cls(
            label,
            deciding.expert,
            deciding.score,
            deciding.e_program,
            deciding.c_program,
            {symbol: value for claim in claims for symbol, value in claim.bindings.items()},
            tuple(each for claim in claims for each in claim.unchecked),
            tuple(claims),
        )

    @property
    def figures(self) -> tuple[Figure, ...]:
        """Those of all its claims."""
        return tuple(figure for claim in self.claims for figure in claim.figures)

    @property
    def counts(self) -> dict[Status, int]:
        """How many figures have each status."""
        statuses = [figure.status for figure in self.figures]
        return {
            status: statuses.count(status)
            for status in (Status.REFUTED, Status.UNSUPPORTED, Status.SUPPORTED)
        }

    def to_json(self) -> dict[str, Any]:
        return _shared_json(self) | {"claims": [claim.to_json() for claim in self.claims]}

    def with_trace(self, prepared: Prepared, language: Language | None = None) -> Verdict:
        programs = [each for claim in self.claims for each in (claim.e_program, claim.c_program)]
        programs += [figure.program for figure in self.figures]
        return replace(self, trace=Trace.of(prepared, programs, language))


def verdicts_of(claims: Iterable[Claim], counts: Iterable[int]) -> list[Verdict]:
    """One verdict for each run of claims."""
    remaining = iter(claims)
    return [Verdict.of(list(islice(remaining, count))) for count in counts]


def _shared_json(result: Claim | Verdict) -> dict[str, Any]:
    return {
        "label": result.label.value,
        "expert": result.expert.value,
        "score": None if result.score is None else round(result.score, 4),
        "e_program": result.e_program,
        "c_program": result.c_program,
        "bindings": {symbol: to_json(value) for symbol, value in result.bindings.items()},
        "unchecked": [each.to_json() for each in result.unchecked],
    }
