"""`nspdsl tag`: the numbers, dates and times in a text."""

from enum import StrEnum
from typing import Annotated, Final

import typer

import nspdsl
from nspdsl.cli import documents, options
from nspdsl.cli.output import print_json, print_message, print_table
from nspdsl.cli.results import Results
from nspdsl.data.records import read_records
from nspdsl.errors import InputError
from nspdsl.printing import format_value
from nspdsl.row_tasks import tag_rows, tag_task

_HEADER: Final = ("symbol", "text", "start", "end", "type", "value", "unit", "qualifier", "row", "column")


class SymbolLetter(StrEnum):
    N = "N"
    Q = "Q"
    M = "M"


def tag(
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help="The text to tag.")] = None,
    prefix: Annotated[
        SymbolLetter, typer.Option("--prefix", help="The letter of the symbols.")
    ] = SymbolLetter.N,
    as_json: options.AsJson = False,
    passage_file: documents.PassageFile = None,
    file: options.File = None,
    column: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    out: options.Out = None,
) -> None:
    """List the numbers, dates and times in a text, with their symbols.

    The rows of a file hold `text`, and each line of output holds its `tags`.
    """
    if text is not None:
        options.refuse_unknown_option(text)
    [text] = documents.read_texts(file, encoding, passage=(text, passage_file))
    if file is not None:
        if text is not None:
            raise InputError("give a TEXT or --file, not both")
        records = read_records(options.row_file(file, column, encoding, ("text", "id")), ["text"])
        with Results(file, out=out) as results:
            results.answer(records, tag_task(prefix.value))
    elif column or out:
        raise InputError("--column and --out go with --file")
    elif text is None:
        raise InputError("give a TEXT, as in: nspdsl tag 'a 53-yard field goal'")
    elif as_json:
        print_json(tag_rows(text, prefix.value))
    elif tags := nspdsl.tag(text, prefix.value):
        # Prose has no rows and columns.
        width = None if any(each.row or each.column for each in tags) else -2
        print_table([cells[:width] for cells in (_HEADER, *map(_cells, tags))])
    else:
        print_message("The text holds no numbers, dates or times.")


def _cells(found: "nspdsl.Tag") -> list[str]:
    place = [found.symbol, " ".join(found.text.split()), str(found.start), str(found.end)]
    notes = found.unit, found.qualifier, found.row, found.column
    return [*place, found.type, format_value(found.value), *(note or "" for note in notes)]
