"""`nspdsl annotate`: programs for questions that have only answers."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, Final

import typer

from nspdsl.cli import options
from nspdsl.cli.output import print_message
from nspdsl.cli.results import Results
from nspdsl.data.records import Record, read_records
from nspdsl.row_tasks import RowTask

if TYPE_CHECKING:
    from nspdsl.data.qa import QaExample

_ROWS_PER_BATCH: Final = 128


def annotate(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Rows of passage, question and answer.")],
    most: Annotated[int, typer.Option(min=1, metavar="N", help="The most programs for a question.")] = 10,
    seconds: Annotated[float, typer.Option(min=0, help="The time for a question's search.")] = 2.0,
    processes: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Default: one for each core.")
    ] = None,
    column: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    out: options.Out = None,
) -> None:
    """Print each row as JSON, with its tags and the programs that give its answer, best first."""
    from nspdsl.data.qa import FIELDS
    from nspdsl.search.rows import Annotator

    def answer(inputs: list[tuple[Record, "QaExample"]]) -> Iterator[dict[str, Any]]:
        for (record, _), (row, annotation) in zip(inputs, annotator.rows(inputs), strict=True):
            for mismatch in annotation.mismatches:
                print_message(f"line {record.line}: {mismatch}")
            yield row

    records = read_records(options.row_file(file, column, encoding, options.QA_FIELDS), FIELDS)
    with Annotator(most, seconds, processes) as annotator, Results(file, out=out) as results:
        results.answer(records, RowTask(FIELDS, (), annotator.read, answer), _ROWS_PER_BATCH)
    for line in annotator.coverage():
        print_message(line)
