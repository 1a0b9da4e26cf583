"""Where a cell gets its unit and scale from: its headings, a column of units, or the signs in its column."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Final

from nspdsl.tagging.measures import LARGEST_RATIO, Heading, Measure, read_heading, read_unit
from nspdsl.tagging.units import PERCENT, is_currency
from nspdsl.text.tables import TableRow
from nspdsl.text.tables.cells import Cell, is_amount, is_year, size_of

_UNIT_COLUMN: Final = re.compile(r"units?|uom|units of measure", re.IGNORECASE)
_MEASURED: Final = re.compile(r"\b(?:results?|range|reference|previous|qty|quantity)\b", re.IGNORECASE)
_QUANTITY: Final = re.compile(r"\b(?:qty|quantity)\b", re.IGNORECASE)
_PRICED: Final = re.compile(r"\b(?:rate|price|amount|cost|total|value|net|gross|vat|tax)\b", re.IGNORECASE)
_PLAIN: Final = re.compile(r"[-−–(]? ?[\d.,]+ ?\)?")
# Each cell looks along its row, so a very wide table would take the square of its width.
_MOST_COLUMNS: Final = 30
_ROUNDING: Final = 0.25


def headings_of(row: TableRow, index: int) -> list[Heading]:
    """The nearest first: the row's label, the lowest header, the other headers, and the section."""
    label, headers = (
        read_heading(row.label),
        [read_heading(text) for text in reversed(row.columns[index] or ("",))],
    )
    unit = unit_beside(row, index) or label.unit
    if unit and not is_currency(unit) and _is_a_price(row, index):
        unit = None
    # A margin of 105 is money, and so is the 84 beside it.
    is_money = label.measure is Measure.RATIO and any(
        _PLAIN.fullmatch(cell.text) and abs(size_of(cell.text)) >= LARGEST_RATIO
        for cell in row.cells[row.labelled : _MOST_COLUMNS]
    )
    label = Heading(label.scale, unit, Measure.AMOUNT if is_money else label.measure)
    # A column of changes in per cent has no scale, whatever its rows measure.
    is_column_first = headers[0].unit == PERCENT or headers[0].measure is Measure.UNSCALED
    nearest = [headers[0], label] if is_column_first else [label, headers[0]]
    # "Journey time (minutes)" in the corner is of the cells, unless the labels are figures of their own.
    corner = _header(row, 0)
    if corner.endswith(")") and not is_amount(row.label) and not is_year(row.label):
        headers.append(Heading(None, read_heading(corner).unit, Measure.AMOUNT))
    return [*nearest, *headers[1:], read_heading(row.section)]


def unit_beside(row: TableRow, index: int) -> str | None:
    """A column of units serves the one before it and those of results, or all if it follows the labels."""
    is_measured = _MEASURED.search(_header(row, index))
    places = range(_MOST_COLUMNS) if is_measured else (index + 1, row.labelled, row.labelled - 1)
    own = (at for at in places if 0 < at < len(row.cells) and _UNIT_COLUMN.fullmatch(_header(row, at)))
    return next(filter(None, (read_unit(row.cells[at].text) for at in own)), None)


def unsigned_percentages(amounts: Sequence[Sequence[Cell]], body: Sequence[TableRow]) -> set[int]:
    """Where the cells start that go without the "%" of their column's first row or total."""
    return {cell.start for column in amounts for cell in _unsigned(column, body)}


def _unsigned(column: Sequence[Cell], body: Sequence[TableRow]) -> Iterator[Cell]:
    marked = [at for at, cell in enumerate(column) if not _is_plain(cell)]
    for first, stop in pairwise([*marked, len(column)]):
        run, total = column[first + 1 : stop], column[stop : stop + 1]
        if not (run and _is_percentage(column[first]) and all(map(_is_percentage, total))):
            continue
        whole = size_of(total[0].text) if total else 100
        adds_up = abs(sum(size_of(cell.text) for cell in column[first:stop]) - whole) < _ROUNDING
        if adds_up or (first == 0 and _heads_shares(column, body)):
            yield from run


def _heads_shares(column: Sequence[Cell], body: Sequence[TableRow]) -> bool:
    """Whether the first cell's "%" is its column's, and not its row's."""
    row = next(row for row in body if column[0].start <= row.line.end)
    return any(
        is_amount(cell.text) and not _is_percentage(cell) for cell in row.cells[row.labelled : _MOST_COLUMNS]
    ) and all(
        _is_percentage(cell) or (_is_plain(cell) and abs(size_of(cell.text)) <= LARGEST_RATIO)
        for cell in column
    )


def _is_plain(cell: Cell) -> bool:
    return bool(_PLAIN.fullmatch(cell.text)) and not (cell.before or cell.after)


def _is_percentage(cell: Cell) -> bool:
    return "%" in cell.text + cell.after


def _is_a_price(row: TableRow, index: int) -> bool:
    """On an invoice, a row's "hours" are those of its quantity alone."""
    own = _header(row, index)
    return bool(_PRICED.search(own) and not _QUANTITY.search(own)) and any(
        _QUANTITY.search(_header(row, at)) for at in range(min(len(row.cells), _MOST_COLUMNS))
    )


def _header(row: TableRow, index: int) -> str:
    return "".join(row.columns[index][-1:])
