"""Claims about a context of facts and rules."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass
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

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def read_rule_examples(path: Source) -> list[RuleExample]:
    """All the rows of a file. A bad row is an error that names its line."""
    examples = list(read_rows(path, ["context", "claim"], _example))
    if not examples:
        raise InputError(f"{path} has no rows")
    return examples


def _example(record: Record) -> RuleExample:
    record.check()
    texts = record.text("context"), record.text("claim")
    return RuleExample(*texts, _label(record), record.fields.get("id"), _depth(record))


def _depth(record: Record) -> int | None:
    given = record.fields.get("depth")
    word = "" if given is None else str(given).strip()
    return int(word) if re.fullmatch("[0-9]{1,9}", word) else None


def _label(record: Record) -> bool | None:
    given = record.fields.get("label")
    word = "" if given is None else str(given).strip().lower()
    if word and word not in _TRUTHS:
        raise InputError(f'the label must be true or false, not "{shorten(word)}"')
    return _TRUTHS.get(word)
