"""What `verify` returns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import islice
from typing import Any

from nspdsl.claims.labels import Label
from nspdsl.language import Language
from nspdsl.language.trace import Trace
from nspdsl.printing import to_json
from nspdsl.tagging import Prepared, Tag
from nspdsl.text.words import Span
from nspdsl.values import Value
from nspdsl.viewable import Viewable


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
class Claim:
    """One sentence of the hypothesis. `evidence` is what was read of the premise; `reason` says why the
    programs didn't settle it, if they didn't."""

    text: str
    start: int
    end: int
    label: Label
    expert: ClaimExpert
    score: float
    e_program: str | None
    c_program: str | None
    bindings: Mapping[str, Value]
    unchecked: tuple[Tag, ...]
    evidence: tuple[Span, ...]
    reason: str | None

    def to_json(self) -> dict[str, Any]:
        place = {"text": self.text, "start": self.start, "end": self.end}
        evidence = [span._asdict() for span in self.evidence]
        return place | _shared_json(self) | {"evidence": evidence, "reason": self.reason}


@dataclass(frozen=True, slots=True)
class Verdict(Viewable):
    """The whole hypothesis's label, with the expert, score and programs of the claim that decided it."""

    label: Label
    expert: ClaimExpert
    score: float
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
            deciding = min(agreeing, key=lambda claim: claim.score)
        else:
            deciding = max(agreeing, key=lambda claim: (claim.expert is ClaimExpert.PROGRAM, claim.score))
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

    def to_json(self) -> dict[str, Any]:
        return _shared_json(self) | {"claims": [claim.to_json() for claim in self.claims]}

    def with_trace(self, prepared: Prepared, language: Language | None = None) -> Verdict:
        programs = (each for claim in self.claims for each in (claim.e_program, claim.c_program))
        return replace(self, trace=Trace.of(prepared, programs, language))


def verdicts_of(claims: Iterable[Claim], counts: Iterable[int]) -> list[Verdict]:
    """One verdict for each run of claims."""
    remaining = iter(claims)
    return [Verdict.of(list(islice(remaining, count))) for count in counts]


def _shared_json(result: Claim | Verdict) -> dict[str, Any]:
    return {
        "label": result.label.value,
        "expert": result.expert.value,
        "score": round(result.score, 4),
        "e_program": result.e_program,
        "c_program": result.c_program,
        "bindings": {symbol: to_json(value) for symbol, value in result.bindings.items()},
        "unchecked": [each.to_json() for each in result.unchecked],
    }
