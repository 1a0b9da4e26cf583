"""Questions about passages, with their answers and any programs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Final

from nspdsl.data.records import Record, read_records
from nspdsl.errors import InputError
from nspdsl.printing import shorten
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
    id: Any = None
    validated: tuple[Answer, ...] = ()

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
        if not isinstance(validated := record.structure("validated_answers") or [], list):
            raise InputError('"validated_answers" must be a list of answers')
        return cls(
            passage,
            question,
            answer,
            tuple(filter(str.strip, programs)),
            record.structure("tags"),
            record.fields.get("id"),
            tuple(filter(None, map(Answer.read, validated))),
        )

    def prepare(self) -> Prepared:
        return prepare(passage=self.passage, question=self.question, tags=self.tags)

    def to_json(self) -> dict[str, Any]:
        optional = {"id": self.id, "programs": self.programs or None, "tags": self.tags}
        texts = {"passage": self.passage, "question": self.question, "answer": self.answer.spans}
        return texts | {name: value for name, value in optional.items() if value is not None}


@dataclass(frozen=True, slots=True)
class Unanswered:
    """A question of a test file."""

    passage: str
    question: str
    tags: Sequence[Mapping[str, Any]] | None = None
    id: Any = None

    def prepare(self) -> Prepared:
        return prepare(passage=self.passage, question=self.question, tags=self.tags)


@contextmanager
def naming(row: QaExample | Unanswered) -> Iterator[None]:
    """Says which row an InputError is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f'row {row.id}, "{shorten(row.question)}": {error}') from error


def read_qa(path: str | Path) -> list[QaExample | Unanswered]:
    """The rows of a training or evaluation file, each with an `id`, which is by default its number.

    A bad row is an error that names its line.
    """
    rows = [row for row in _rows(path) if row]
    if not rows:
        raise InputError(f"{path} has no rows")
    return rows


def read_answered(path: str | Path) -> tuple[list[QaExample], int]:
    """The rows that have an answer, and how many have none."""
    rows = list(_rows(path))
    answered = [row for row in rows if isinstance(row, QaExample)]
    if not answered:
        raise InputError(f'{path} has no row with an "answer"')
    return answered, len(rows) - len(answered)


def _rows(path: str | Path) -> Iterator[QaExample | Unanswered | None]:
    """None stands for a row that `annotate` refused, and has already reported."""
    for number, record in enumerate(read_records(path, FIELDS[:2]), 1):
        row: QaExample | Unanswered | None = None
        try:
            if record.error and not record.fields.keys() >= {"error", "line"}:
                raise InputError(record.error)
            if Answer.read(_list_or_text(record, "answer")):
                row = QaExample.of(record)
            elif not record.error:
                texts = record.text("passage"), record.text("question")
                row = Unanswered(*texts, record.structure("tags"), record.fields.get("id"))
        except InputError as error:
            raise InputError(f"{path}, line {record.line}: {error}") from error
        yield replace(row, id=number) if row and row.id in (None, "") else row


def read_passages(path: str | Path) -> list[str]:
    """Each different passage of a file's rows, which need no other field."""
    passages: dict[str, None] = {}
    for record in read_records(path, FIELDS[:1]):
        try:
            if not record.fields.keys() >= {"error", "line"}:
                passages[record.text("passage")] = None
        except InputError as error:
            raise InputError(f"{path}, line {record.line}: {error}") from error
    return list(passages)


def _list_or_text(record: Record, name: str) -> Any:
    """A table's cell holds one text as it is, and several as JSON."""
    value = record.fields.get(name)
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(InputError):
            return record.structure(name)
    return value
