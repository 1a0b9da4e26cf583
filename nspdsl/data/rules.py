"""Claims about a context of facts and rules."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nspdsl.data.records import Record, read_records
from nspdsl.errors import InputError
from nspdsl.printing import shorten

_TRUTHS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


@dataclass(frozen=True, slots=True)
class RuleExample:
    """Without a `label`, the prover's stands."""

    context: str
    claim: str
    label: bool | None = None
    id: Any = None


def read_rule_examples(path: str | Path) -> list[RuleExample]:
    """All the rows of a file. A bad row is an error that names its line."""
    examples = []
    for record in read_records(path, ["context", "claim"]):
        try:
            if record.error:
                raise InputError(record.error)
            texts = record.text("context"), record.text("claim")
            examples.append(RuleExample(*texts, _label(record), record.fields.get("id")))
        except InputError as error:
            raise InputError(f"{path}, line {record.line}: {error}") from error
    if not examples:
        raise InputError(f"{path} has no rows")
    return examples


def _label(record: Record) -> bool | None:
    given = record.fields.get("label")
    word = "" if given is None else str(given).strip().lower()
    if word and word not in _TRUTHS:
        raise InputError(f'the label must be true or false, not "{shorten(word)}"')
    return _TRUTHS.get(word)
