"""Questions about passages, with their answers and any programs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, Final

from nspdsl.data.fields import Source, is_blank
from nspdsl.data.layouts import split_answers
from nspdsl.data.records import Record, read_rows
from nspdsl.data.report_layouts import in_scale
from nspdsl.errors import InputError
from nspdsl.printing import shorten
from nspdsl.questions.answers import NO_ANSWER, Answer
from nspdsl.tagging import Prepared, prepare

FIELDS: Final = ("passage", "question", "answer")


@dataclass(frozen=True, slots=True)
class QaExample:
    """`derivation` is a formula in the texts' numbers, and `kind` any name to group scores by.

    `scoring` is "text" for DROP's own rows, "value" for rows that state a scale, and else "either".
    """

    passage: str
    question: str
    answer: Answer
    programs: tuple[str, ...] = ()
    tags: Sequence[Mapping[str, Any]] | None = None
    id: Any = None
    validated: tuple[Answer, ...] = ()
    derivation: str | None = None
    kind: str | None = None
    scoring: str = "either"

    @classmethod
    def of(cls, record: Record) -> QaExample:
        """Raises InputError for a row that lacks one of `FIELDS`."""
        passage, question = record.text("passage"), record.text("question")
        answer, *validated = _answers(record)
        if answer is None or not passage.strip() or not question.strip():
            blank = "answer" if answer is None else "question" if passage.strip() else "passage"
            raise InputError(f"the {blank} is empty")
        given = _list_or_text(record, "programs")
        programs = given if isinstance(given, list) else [] if given is None else [given]
        if not all(isinstance(program, str) for program in programs):
            raise InputError('"programs" must be a program or a list of programs')
        return cls(
            passage,
            question,
            answer,
            tuple(filter(str.strip, programs)),
            record.structure("tags"),
            record.fields.get("id"),
            tuple(filter(None, validated)),
            _label(record, "derivation"),
            _label(record, "kind"),
            "value" if "scale" in record.fields else "text" if _is_drops(record) else "either",
        )

    def prepare(self) -> Prepared:
        return prepare(passage=self.passage, question=self.question, tags=self.tags)

    def to_json(self) -> dict[str, Any]:
        optional = {"id": self.id, "programs": self.programs or None, "tags": self.tags}
        optional |= {"derivation": self.derivation, "kind": self.kind}
        optional |= {"scale": "" if self.scoring == "value" else None}
        texts: dict[str, Any] = {"passage": self.passage, "question": self.question}
        texts |= {"answer": self.answer.spans} if self.answer.spans else {"answerable": False}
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


def read_qa(path: Source) -> list[QaExample | Unanswered]:
    """The rows of a training or evaluation file, each with an `id`, which is by default its number.

    A bad row is an error that names its line.
    """
    rows = [row for row in _rows(path) if row]
    if not rows:
        raise InputError(f"{path} has no rows")
    return rows


def read_answered(path: Source) -> tuple[list[QaExample], int]:
    """The rows that have an answer, and how many have none."""
    rows = list(_rows(path))
    answered = [row for row in rows if isinstance(row, QaExample)]
    if not answered:
        raise InputError(f'{path} has no row with an "answer"')
    return answered, len(rows) - len(answered)


def _rows(path: Source) -> Iterator[QaExample | Unanswered | None]:
    for number, row in enumerate(read_rows(path, FIELDS[:2], _row), 1):
        yield replace(row, id=number) if row and row.id in (None, "") else row


def _row(record: Record) -> QaExample | Unanswered | None:
    if _is_refused(record) and record.error:
        return None
    record.check()
    if _answers(record)[0]:
        return QaExample.of(record)
    texts = record.text("passage"), record.text("question")
    return Unanswered(*texts, record.structure("tags"), record.fields.get("id"))


def read_passages(path: Source) -> list[str]:
    """Each different passage of a file's rows, which need no other field."""
    passages = read_rows(path, FIELDS[:1], lambda row: None if _is_refused(row) else row.text("passage"))
    return [passage for passage in dict.fromkeys(passages) if passage is not None]


def _is_refused(record: Record) -> bool:
    """Whether `annotate` wrote the row in the place of a bad one, which it has already reported."""
    return bool(record.fields.get("error") and record.fields.get("line"))


def _answers(record: Record) -> list[Answer | None]:
    """The answer, then the validated ones."""
    if str(record.fields.get("answerable")).strip().lower() in ("false", "no", "0"):
        return [NO_ANSWER]
    given = _list_or_text(record, "answer")
    if scale := _label(record, "scale"):
        given = [in_scale(each, scale) for each in (given if isinstance(given, list) else [given])]
    if isinstance(given, dict) and "types" in given:
        try:
            return list(map(Answer.read, split_answers(given["spans"], given["types"]))) or [None]
        except (AttributeError, KeyError, TypeError, ValueError):
            raise InputError('the answer must hold a list of "spans" and one of their "types"') from None
    if not isinstance(validated := record.structure("validated_answers") or [], list):
        raise InputError('"validated_answers" must be a list of answers')
    return list(map(Answer.read, [given, *validated]))


def _is_drops(record: Record) -> bool:
    return isinstance(_list_or_text(record, "answer"), dict)


def _label(record: Record, name: str) -> str | None:
    return None if is_blank(value := record.fields.get(name)) else str(value).strip()


def _list_or_text(record: Record, name: str) -> Any:
    """A table's cell holds one text as it is, and several as JSON."""
    value = record.fields.get(name)
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(InputError):
            return record.structure(name)
    return value
