"""What each task makes of a row, for `--file` and `serve` alike."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Final

import nspdsl
from nspdsl.data.records import Record
from nspdsl.errors import InputError
from nspdsl.values import Null, type_of

if TYPE_CHECKING:
    from nspdsl.claims.pipeline import ClaimPipeline
    from nspdsl.language import Explanation, Program, Step
    from nspdsl.questions.pipeline import QuestionPipeline
    from nspdsl.rules.probing import BeliefFunction
    from nspdsl.tagging import Prepared, Tag

TEXT_FIELDS: Final = "passage", "question", "premise", "hypothesis"
ROWS_PER_BATCH: Final = 32


@dataclass(frozen=True, slots=True)
class RowTask:
    """A row needs the `fields`. `answer_all` gets what was `read` of a batch, and a result has the `keys`."""

    fields: Sequence[str]
    keys: Sequence[str]
    read: Callable[[Record], Any]
    answer_all: Callable[[list[Any]], Iterable[Any]] = list

    def results(self, records: Sequence[Record]) -> Iterator[Any]:
        """In order, with an `InputError` in the place of a bad row's."""
        readings = list(map(self._reading, records))
        inputs = [reading for reading in readings if not isinstance(reading, InputError)]
        answers = iter(self.answer_all(inputs) if inputs else ())
        yield from (each if isinstance(each, InputError) else next(answers) for each in readings)
        # What `answer_all` has to raise after its results.
        next(answers, None)

    def failure(self, record: Record, error: InputError) -> dict[str, Any]:
        return {**dict.fromkeys(self.keys), "error": str(error), "line": record.line}

    def _reading(self, record: Record) -> Any:
        try:
            record.check()
            return self.read(record)
        except InputError as error:
            return error


def as_row(result: Any, record: Record | None = None) -> dict[str, Any]:
    """A result's JSON, after its record's `id`."""
    identity = {"id": record.fields["id"]} if record and "id" in record.fields else {}
    return {**identity, **(result if isinstance(result, Mapping) else result.to_json())}


def ask_task(answerer: QuestionPipeline) -> RowTask:
    keys = "answer value unit expert score program bindings offsets evidence reason candidates"
    fields = TEXT_FIELDS[:2]
    return RowTask(fields, keys.split(), lambda row: answerer.checked(_texts(row, fields)), answerer.respond)


def verify_task(verifier: ClaimPipeline) -> RowTask:
    keys, fields = "label expert score e_program c_program bindings unchecked claims", TEXT_FIELDS[2:]
    return RowTask(fields, keys.split(), lambda row: verifier.cases(_texts(row, fields)), verifier.verdicts)


def prove_task(believe: BeliefFunction | None = None) -> RowTask:
    from nspdsl.rules.fallback import FallbackProver

    decide, fields = FallbackProver(believe).decide, ("context", "claim")
    keys = "label", "depth", "proved", "proof", "expert"
    return RowTask(fields, keys, lambda row: decide(*map(row.text, fields)))


def tag_task(prefix: str = "N") -> RowTask:
    return RowTask(["text"], ["tags"], lambda row: {"tags": tag_rows(row.text("text"), prefix)})


def run_task(with_steps: bool = False) -> RowTask:
    def read(record: Record) -> dict[str, Any]:
        program, given = nspdsl.compile(record.text("program")), record.structure("bindings")
        if not isinstance(given, dict | None):
            raise InputError('"bindings" must be an object, as in {"N1": 53}')
        prepared = prepare_any([*map(record.optional_text, TEXT_FIELDS)], record.structure("tags"))
        return value_row(explained(program, prepared, given or {}), prepared, given or {}, with_steps)

    return RowTask(["program"], ("value", "type", "unit"), read)


def tag_rows(text: str, prefix: str) -> list[dict[str, Any]]:
    # The value goes in as it is, to be written with all its digits.
    return [{**found.to_json(), "value": found.value} for found in nspdsl.tag(text, prefix)]


def prepare_any(texts: Sequence[str | None], tags: Any = None) -> Prepared | None:
    """The `TEXT_FIELDS`, tagged, or None if there are none."""
    if all(text is None for text in texts):
        return None
    return nspdsl.prepare(**dict(zip(TEXT_FIELDS, texts, strict=True)), tags=tags)


def explained(program: Program, prepared: Prepared | None, given: Mapping[str, object]) -> Explanation:
    """The given bindings go before the texts' own."""
    from nspdsl.language.bindings import with_units

    return program.explain({**(with_units(prepared, program.symbols) if prepared else {}), **given})


def value_row(
    explanation: Explanation, prepared: Prepared | None, given: Mapping[str, object], with_steps: bool
) -> dict[str, Any]:
    result = explanation.value
    row: dict[str, Any]
    if isinstance(result, Null):
        row = {"value": None, "type": None, "unit": None, "error": result.reason, "position": result.position}
    else:
        row = {"value": result, "type": type_of(result), "unit": explanation.unit, "error": None}
    if with_steps:
        row["steps"] = [
            {"source": step.source, "value": step.value, "unit": step.unit}
            | ({"row": tag.row, "column": tag.column} if (tag := cell_of(step, prepared, given)) else {})
            for step in explanation.steps
        ]
    return row


def cell_of(step: Step, prepared: Prepared | None, given: Mapping[str, object]) -> Tag | None:
    """The tag that a step reads, if that stands in a table."""
    tag = prepared.tag_of(step.source) if prepared and step.source not in given else None
    return tag if tag and tag.cell else None


def _texts(record: Record, fields: Sequence[str]) -> Prepared:
    return nspdsl.prepare(**{name: record.text(name) for name in fields}, tags=record.structure("tags"))
