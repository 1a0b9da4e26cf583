"""Questions about passages, with their answers and any programs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Final

from nspdsl.data.records import Record
from nspdsl.errors import InputError
from nspdsl.questions.answers import Answer
from nspdsl.tagging import Prepared, prepare

FIELDS: Final = ("passage", "question", "answer")


@dataclass(frozen=True, slots=True)
class QaExample:
    passage: str
    question: str
    answer: Answer
    programs: tuple[str, ...] = ()
    tags: Sequence[Mapping[str, Any]] | None = None

    @classmethod
    def of(cls, record: Record) -> QaExample:
        """Raises InputError for a row that lacks one of `FIELDS`."""
        passage, question = record.text("passage"), record.text("question")
        answer = Answer.read(_list_or_text(record, "answer"))
        if answer is None or not passage.strip() or not question.strip():
            blank = "answer" if answer is None else "question" if passage.strip() else "passage"
            raise InputError(f"the {blank} is empty")
        given = _list_or_text(record, "programs")
        programs = given if isinstance(given, list) else [] if given is None else [given]
        if not all(isinstance(program, str) for program in programs):
            raise InputError('"programs" must be a program or a list of programs')
        return cls(passage, question, answer, tuple(filter(str.strip, programs)), record.structure("tags"))

    def prepare(self) -> Prepared:
        return prepare(passage=self.passage, question=self.question, tags=self.tags)


def _list_or_text(record: Record, name: str) -> Any:
    """A table's cell holds one text as it is, and several as JSON."""
    value = record.fields.get(name)
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(InputError):
            return record.structure(name)
    return value
