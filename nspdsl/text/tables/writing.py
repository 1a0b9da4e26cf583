"""A table's rows written in each of the forms that the tagger reads."""

import csv
import io
from collections.abc import Callable, Sequence

Rows = Sequence[Sequence[str]]


def markdown(rows: Rows) -> str:
    cells = ([" ".join(cell.replace("|", "\\|").split()) for cell in row] for row in rows)
    lines = ["| " + " | ".join(row) + " |" for row in cells]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])


def tsv(rows: Rows) -> str:
    return "\n".join(map("\t".join, rows))


def comma_separated(rows: Rows) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().rstrip("\n")


def aligned(rows: Rows) -> str:
    """The first column to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    padded = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows)
    return "\n".join("   ".join(row).rstrip() for row in padded)


FORMS: dict[str, Callable[[Rows], str]] = {
    "Markdown": markdown,
    "TSV": tsv,
    "CSV": comma_separated,
    "aligned": aligned,
}
