"""What a page needs to show the work behind a result."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from nspdsl.language import Language, compile
from nspdsl.tagging import Prepared
from nspdsl.values import Null, Value


@dataclass(frozen=True, slots=True)
class Workings:
    """The tagged texts, and the value of each symbol and call of the programs, by its source."""

    prepared: Prepared
    values: Mapping[str, Value | Null]

    @classmethod
    def of(cls, prepared: Prepared, programs: Iterable[str | None], language: Language | None) -> Workings:
        explained = (compile(each, language=language).explain(prepared) for each in programs if each)
        return cls(prepared, {step.source: step.value for each in explained for step in each.steps})
