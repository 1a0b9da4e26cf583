"""`nspdsl annotate`: programs for questions that have only answers."""

import signal
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Final

import typer

from nspdsl.cli import options
from nspdsl.cli.output import print_message
from nspdsl.cli.results import Results
from nspdsl.data.records import Record, read_records

if TYPE_CHECKING:
    from nspdsl.data.qa import QaExample

_ROWS_PER_BATCH: Final = 128
_ROWS_PER_TASK: Final = 8


def annotate(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Rows of passage, question and answer.")],
    most: Annotated[int, typer.Option(min=1, metavar="N", help="The most programs for a question.")] = 10,
    seconds: Annotated[float, typer.Option(min=0, help="The time for a question's search.")] = 2.0,
    processes: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Default: one for each core.")
    ] = None,
    column: options.Columns = None,
    out: options.Out = None,
) -> None:
    """Print each row as JSON, with its tags and the programs that give its answer, best first."""
    from concurrent.futures import ProcessPoolExecutor

    from nspdsl import search
    from nspdsl.data.qa import FIELDS, QaExample
    from nspdsl.search.annotation import searchable

    tally: Counter[tuple[str, str]] = Counter()

    def read(record: Record) -> tuple[Record, QaExample]:
        example = QaExample.of(record)
        # Bad tags and overlong texts are refused here, where they spoil one row and not a batch.
        searchable(example)
        return record, example

    def answer(inputs: list[tuple[Record, "QaExample"]]) -> list[dict[str, Any]]:
        work = partial(search.annotate, most=most, seconds=seconds)
        annotations = pool.map(work, [example for _, example in inputs], chunksize=_ROWS_PER_TASK)
        rows = []
        for (record, example), annotation in zip(inputs, annotations, strict=True):
            tally[example.answer.type, annotation.source] += 1
            for mismatch in annotation.mismatches:
                print_message(f"line {record.line}: {mismatch}")
            tags = [tag.to_json() for tag in annotation.tags]
            rows.append({**record.fields, "programs": annotation.programs, "tags": tags})
        return rows

    records = read_records(options.row_file(file, column, options.QA_FIELDS), FIELDS)
    # Ctrl-C reaches the workers too, and each would print a traceback.
    pool = ProcessPoolExecutor(processes, None, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    with pool, Results(file, out=out) as results:
        results.answer(records, read, (), answer, _ROWS_PER_BATCH)
    _print_coverage(tally)


def _print_coverage(tally: Counter[tuple[str, str]]) -> None:
    for kind in sorted({kind for kind, _ in tally}):
        counts = {source: count for (each, source), count in sorted(tally.items()) if each == kind}
        total = sum(counts.values())
        parts = (f"{source} {count:,} ({100 * count / total:.1f}%)" for source, count in counts.items())
        print_message(f"{kind}: {total:,} in all, {', '.join(parts)}")
