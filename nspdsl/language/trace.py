"""The values that programs had on their way to a result, for a page to show."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from nspdsl.language import Language, compile
from nspdsl.tagging import Prepared
from nspdsl.values import Null, Value


@dataclass(frozen=True, slots=True)
class Trace:
    """The tagged texts, and the value of each symbol and call of the programs, by its source."""

    prepared: Prepared
    values: Mapping[str, Value | Null]

    @classmethod
    def of(cls, prepared: Prepared, programs: Iterable[str | None], language: Language | None) -> Trace:
        explained = (compile(each, language=language).explain(prepared) for each in programs if each)
        return cls(prepared, {step.source: step.value for each in explained for step in each.steps})
