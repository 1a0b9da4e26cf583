"""Claims about a context of facts and rules."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from nspdsl.data.fields import Source
from nspdsl.data.records import Record, read_rows
from nspdsl.errors import InputError
from nspdsl.printing import shorten

_TRUTHS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


@dataclass(frozen=True, slots=True)
class RuleExample:
    """Without a `label` or a `depth`, the prover's stands."""

    context: str
    claim: str
    label: bool | None = None
    id: Any = None
    depth: int | None = None
    line: int | None = field(default=None, compare=False, repr=False)

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "line"}

    @contextmanager
    def naming(self) -> Iterator[None]:
        """Says which line of its file an InputError is about."""
        try:
            yield
        except InputError as error:
            if self.line is None:
                raise
            raise InputError(f"line {self.line}: {error}") from error


def read_rule_examples(path: Source) -> list[RuleExample]:
    """All the rows of a file. A bad row is an error that names its line."""
    examples = list(read_rows(path, ["context", "claim"], _example))
    if not examples:
        raise InputError(f"{path} has no rows")
    return examples


def _example(record: Record) -> RuleExample:
    record.check()
    texts = record.text("context"), record.text("claim")
    return RuleExample(*texts, _label(record), record.fields.get("id"), _depth(record), record.line)


def _depth(record: Record) -> int | None:
    word = record.word("depth")
    return int(word) if re.fullmatch("[0-9]{1,9}", word) else None


def _label(record: Record) -> bool | None:
    word = record.word("label")
    if word and word not in _TRUTHS:
        raise InputError(f'the label must be true or false, not "{shorten(word)}"')
    return _TRUTHS.get(word)
