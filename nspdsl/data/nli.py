"""Labelled pairs of a premise and a hypothesis, with or without programs."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nspdsl.claims.labels import Label
from nspdsl.claims.rewriting import normalise, rename
from nspdsl.data.records import Record, read_records
from nspdsl.errors import InputError
from nspdsl.language import ProgramError, parse, unparse
from nspdsl.tagging import Prepared, prepare, tag

# SNLI's mark for a pair on which its annotators didn't agree.
_NO_CONSENSUS = "-"
_RELEASED_SYMBOL = re.compile(r"\[num:([12]):(\d+)\]")


@dataclass(frozen=True, slots=True)
class NliExample:
    premise: str
    hypothesis: str
    label: Label
    e_program: str | None = None
    c_program: str | None = None
    tags: Sequence[Mapping[str, Any]] | None = None
    id: Any = None

    def prepare(self) -> Prepared:
        return prepare(premise=self.premise, hypothesis=self.hypothesis, tags=self.tags)

    def to_json(self) -> dict[str, Any]:
        names = "id", "premise", "hypothesis", "label", "e_program", "c_program", "tags"
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}


def read_nli(path: str | Path) -> list[NliExample]:
    """All the rows of a training or evaluation file. A bad row is an error that names its line."""
    examples = []
    for record in read_records(path, ["premise", "hypothesis", "label"]):
        try:
            if record.error:
                raise InputError(record.error)
            for name in "premise", "hypothesis":
                if not record.text(name).strip():
                    raise InputError(f"the {name} is empty")
            if "s1numrec" in record.fields:
                examples.append(_from_released_programs(record))
            elif record.fields.get("label") != _NO_CONSENSUS:
                examples.append(_from_row(record))
                if examples[-1].tags is not None:
                    examples[-1].prepare()
        except (InputError, ProgramError) as error:
            raise InputError(f"{path}, line {record.line}: {error}") from error
    if not examples:
        raise InputError(f"{path} has no labelled rows")
    return examples


def _from_row(record: Record) -> NliExample:
    fields = record.fields
    premise, hypothesis = record.text("premise"), record.text("hypothesis")
    e_program, c_program = map(record.optional_text, ("e_program", "c_program"))
    return NliExample(
        premise,
        hypothesis,
        Label.read(fields["label"]),
        e_program,
        c_program,
        tags=record.structure("tags"),
        id=fields.get("id"),
    )


def _from_released_programs(record: Record) -> NliExample:
    """A row of the paper's AWPNLI release, with its programs renumbered to this tagger's symbols."""
    premise, hypothesis = record.text("premise"), record.text("hypothesis")
    numbers = record.fields.get("num_dict", {})
    names = _released_names(premise, record.text("s1numrec"), numbers, "M")
    names |= _released_names(hypothesis, record.text("s2numrec"), numbers, "N")
    try:
        programs = [
            unparse(normalise(rename(parse(_RELEASED_SYMBOL.sub(_symbol, record.text(field))), names)))
            for field in ("new_elisp", "new_clisp")
        ]
    except KeyError as error:
        raise InputError(f"the programs use {error}, which is no number of the text") from error
    label = Label.read(record.fields.get("label"))
    return NliExample(premise, hypothesis, label, programs[0], programs[1], id=record.fields.get("case_id"))


def _released_names(text: str, masked: str, numbers: Mapping[str, Any], prefix: str) -> dict[str, str]:
    tags = tag(text, prefix)
    names = {}
    position = 0
    for found in _RELEASED_SYMBOL.finditer(masked):
        position = text.find(numbers.get(found[0], {}).get("t", ""), position)
        for covering in (each for each in tags if each.start <= position < each.end):
            names[_symbol(found)] = covering.symbol
            position = covering.end
            break
    return names


def _symbol(found: re.Match[str]) -> str:
    return {"1": "M", "2": "N"}[found[1]] + found[2]
