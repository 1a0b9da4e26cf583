"""Questions about passages, with their answers and any programs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

from nspdsl.data.records import Record, read_records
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
        validated = map(Answer.read, record.structure("validated_answers") or ())
        return cls(
            passage,
            question,
            answer,
            tuple(filter(str.strip, programs)),
            record.structure("tags"),
            record.fields.get("id"),
            tuple(filter(None, validated)),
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


def read_qa(path: str | Path) -> list[QaExample | Unanswered]:
    """All the rows of a training or evaluation file. A bad row is an error that names its line."""
    rows: list[QaExample | Unanswered] = []
    for record in read_records(path, FIELDS[:2]):
        try:
            if record.error:
                raise InputError(record.error)
            if Answer.read(_list_or_text(record, "answer")):
                rows.append(QaExample.of(record))
            else:
                texts = record.text("passage"), record.text("question")
                rows.append(Unanswered(*texts, record.structure("tags"), record.fields.get("id")))
        except InputError as error:
            raise InputError(f"{path}, line {record.line}: {error}") from error
    if not rows:
        raise InputError(f"{path} has no rows")
    return rows


def read_answered(path: str | Path) -> tuple[list[QaExample], int]:
    """The rows that have an answer, and how many have none."""
    rows = read_qa(path)
    answered = [row for row in rows if isinstance(row, QaExample)]
    if not answered:
        raise InputError(f'{path} has no row with an "answer"')
    return answered, len(rows) - len(answered)


def read_passages(path: str | Path) -> list[str]:
    """Each different passage of a file's rows, which need no other field."""
    passages: dict[str, None] = {}
    for record in read_records(path, FIELDS[:1]):
        try:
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
