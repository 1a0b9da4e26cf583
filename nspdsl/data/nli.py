"""Labelled pairs of a premise and a hypothesis, with or without programs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nspdsl.claims.labels import Label
from nspdsl.data.fields import Source
from nspdsl.data.records import Record, read_rows
from nspdsl.errors import InputError
from nspdsl.language import ProgramError, parse, unparse
from nspdsl.language.rewriting import normalise, rename
from nspdsl.printing import print_message
from nspdsl.tagging import Prepared, prepare, tag

# SNLI's marks for a pair on which its annotators didn't agree.
_NO_CONSENSUS = "-", "-1"
# As Hugging Face numbers the labels of SNLI and MNLI.
_NUMBERED = {"0": Label.ENTAILMENT, "1": Label.NEUTRAL, "2": Label.CONTRADICTION}
_RELEASED_SYMBOL = re.compile(r"\[num:([12]):(\d+)\]")


@dataclass(frozen=True, slots=True)
class NliExample:
    """`marked` has the start and end of what is wrong in the hypothesis, where that is known."""

    premise: str
    hypothesis: str
    label: Label
    e_program: str | None = None
    c_program: str | None = None
    tags: Sequence[Mapping[str, Any]] | None = None
    id: Any = None
    marked: Sequence[Sequence[int]] | None = None

    def prepare(self) -> Prepared:
        return prepare(premise=self.premise, hypothesis=self.hypothesis, tags=self.tags)

    def to_json(self) -> dict[str, Any]:
        names = "id", "premise", "hypothesis", "label", "e_program", "c_program", "tags", "marked"
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}


def read_nli(path: Source) -> list[NliExample]:
    """All the rows of a training or evaluation file. A bad row is an error that names its line."""
    rows = list(
        read_rows(path, ["premise", "hypothesis", "label"], lambda row: (row.word("label"), _example(row)))
    )
    examples = [example for _, example in rows if example]
    if not examples:
        raise InputError(f"{path} has no labelled rows")
    if skipped := len(rows) - len(examples):
        print_message(
            f"{path}: skipped {skipped:,} of {len(rows):,} rows, whose label - or -1 means none, as in SNLI."
        )
    if {label for label, _ in rows} <= {"0", "1"}:
        print_message(
            f"{path}: the label 0 is read as entailment and 1 as neutral, as in SNLI. "
            "If 1 means true, write the labels' names."
        )
    return examples


def read_premises(path: Source) -> list[str]:
    """The premises of a file's rows, which need no other field."""
    return list(read_rows(path, ["premise"], lambda row: row.text("premise")))


def _example(record: Record) -> NliExample | None:
    record.check()
    for name in "premise", "hypothesis":
        if not record.text(name).strip():
            raise InputError(f"the {name} is empty")
    if "s1numrec" in record.fields:
        return _from_released_programs(record)
    if record.word("label") in _NO_CONSENSUS:
        return None
    example = NliExample(
        record.text("premise"),
        record.text("hypothesis"),
        _NUMBERED.get(record.word("label")) or Label.read(record.fields["label"]),
        record.optional_text("e_program"),
        record.optional_text("c_program"),
        tags=record.structure("tags"),
        id=record.fields.get("id"),
        marked=record.structure("marked"),
    )
    places = example.marked or []
    if not (
        isinstance(places, list)
        and all(isinstance(each, list) and [*map(type, each)] == [int, int] for each in places)
    ):
        raise InputError('"marked" must be a list of pairs of a start and an end')
    if example.tags is not None:
        example.prepare()
    return example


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
    except ProgramError as error:
        raise InputError(str(error)) from error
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
