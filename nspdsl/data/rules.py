"""Reads claims about contexts of facts and rules."""

import re

from nspdsl.data.fields import Source
from nspdsl.data.records import Record, read_rows
from nspdsl.errors import InputError
from nspdsl.printing import shorten
from nspdsl.rules.examples import RuleExample

_TRUTHS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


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
