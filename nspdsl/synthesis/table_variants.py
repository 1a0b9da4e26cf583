"""A passage's table in another form and order, and without one of its rows or columns."""

import random
import string
from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from nspdsl.tagging.document import tagged
from nspdsl.text.tables import Table
from nspdsl.text.tables.writing import FORMS

_FORM_WEIGHTS: Final = 7, 1, 1, 1
_MOST_ROWS: Final = 9
_MOST_COLUMNS: Final = 6
_LONGEST_CAPTION: Final = 300


class TableVariant(NamedTuple):
    """`label` and `heading` are those of a row and a column that were taken out, if any were."""

    passage: str
    label: str | None
    heading: str | None


def table_variants(passage: str, rng: random.Random) -> Iterator[TableVariant]:
    """One for each table, with the line above it, and at times the one below."""
    document = tagged(passage, "N")
    for table, scale in zip(document.tables, document.scales, strict=True):
        rows, label, heading = _varied(table, rng)
        [write] = rng.choices(list(FORMS.values()), _FORM_WEIGHTS)
        above = passage[: table.span.start].strip().rpartition("\n")[2][-_LONGEST_CAPTION:]
        below = passage[table.span.end :].strip().partition("\n")[0][:_LONGEST_CAPTION].rpartition(". ")[0]
        if scale and passage[slice(*scale.span)] not in above:
            above += f" ({passage[slice(*scale.span)].strip('()')})"
        parts = above.strip(), write(rows), f"{below}." if below and rng.random() < 0.3 else ""
        yield TableVariant("\n\n".join(filter(None, parts)), label, heading)


def _varied(table: Table, rng: random.Random) -> tuple[list[list[str]], str | None, str | None]:
    rows = [[cell.before + cell.text + cell.after for cell in row.cells] for row in table.rows]
    if all(text == text.lower() for row in rows for text in row) and rng.random() < 0.8:
        cases: list[Callable[[str], str]] = [string.capwords, str.capitalize]
        capitalised = rng.choice(cases)
        rows = [[capitalised(text) for text in row] for row in rows]
    body = [at for at, row in enumerate(table.rows) if not row.is_header and "total" not in row.label.lower()]
    is_flat = body == list(range(1, len(rows)))
    label = heading = None
    if len(body) > 3:
        gone = set(
            rng.sample(
                body,
                max(len(body) - rng.randint(4, _MOST_ROWS), 1)
                if is_flat
                else max(len(body) - 2 * _MOST_ROWS, 1),
            )
        )
        label = rows[min(gone)][0]
        rows = [row for at, row in enumerate(rows) if at not in gone]
    if is_flat and rng.random() < 0.6:
        rows[1:] = rng.sample(rows[1:], len(rows) - 1)
    if sum(row.is_header and not row.is_title for row in table.rows) == 1 and table.rows[0].is_header:
        columns = list(range(1, len(rows[0])))
        if rng.random() < 0.4:
            columns = rng.sample(columns, len(columns)) if len(columns) > 3 else columns[::-1]
        while len(columns) >= _MOST_COLUMNS or (len(columns) > 2 and heading is None and rng.random() < 0.4):
            heading = rows[0][columns.pop(rng.randrange(len(columns)))]
        rows = [[row[at] for at in (0, *columns)] for row in rows]
    return rows, label, heading
