"""A document's tables as grids of tags: which figures share a row or a column, and what tells them apart."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final
from weakref import WeakKeyDictionary

from nspdsl.evidence.pieces import tags_in
from nspdsl.tagging import Tag
from nspdsl.tagging.document import Document
from nspdsl.text.tables import Table, TableRow
from nspdsl.text.words import Span

_TOTAL: Final = re.compile(
    r"\b(?:sub-?)?totals?\b|^\W*(?:overall|all \w+|combined|average)\W*$", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class GridRow:
    """`cells` has the first tag of each cell that has one, by column. A total ends its `group` of rows."""

    source: TableRow
    cells: dict[int, Tag]
    group: list[GridRow] = field(repr=False)
    is_total: bool


@dataclass(frozen=True, eq=False)
class GridCell:
    tag: Tag
    row: GridRow
    column: int
    table: int

    @property
    def label(self) -> str:
        return self.row.source.label

    @property
    def heading(self) -> str:
        """The lowest of its headers that the other columns don't all share, or else its period."""
        columns = self.row.source.columns
        others = [columns[at] for at in self.row.cells if at != self.column]
        own = [text for text in columns[self.column] if not all(text in other for other in others)]
        text = (own or list(columns[self.column]) or [""])[-1]
        year = str(period.year) if (period := self.tag.period) and not period.part else ""
        return year if year and re.search(rf"\b{year}\b", " ".join(columns[self.column])) else text

    def down(self) -> list[Tag]:
        """The figures of its column from it on, within its group of rows, without the total."""
        rows = self.row.group[self.row.group.index(self.row) :]
        tags = (row.cells.get(self.column) for row in rows if row is self.row or not row.is_total)
        return [tag for tag in tags if tag and tag.type is self.tag.type]

    def across(self) -> list[Tag]:
        """The like figures of its row from it on, without totals. Beside a period's, only periods'."""
        return [
            tag
            for at, tag in self.row.cells.items()
            if at == self.column
            or (
                at > self.column
                and (tag.type, tag.unit, not tag.period)
                == (self.tag.type, self.tag.unit, not self.tag.period)
                and not _TOTAL.search(tag.column or "")
            )
        ]


class Grids:
    """`cells` has every tag of a table's body by its symbol, and `tables` each one's rows."""

    def __init__(self, document: Document) -> None:
        self.cells: dict[str, GridCell] = {}
        self.tables: list[list[GridRow]] = []
        for table in document.tables:
            if not table.continues:
                self.tables.append([])
            self._add(document, table)

    def _add(self, document: Document, table: Table) -> None:
        rows = self.tables[-1]
        for source in (row for row in table.rows if not row.is_header):
            goes_on = rows and not rows[-1].is_total and rows[-1].source.section == source.section
            row = GridRow(source, {}, rows[-1].group if goes_on else [], bool(_TOTAL.search(source.label)))
            row.group.append(row)
            rows.append(row)
            for column, cell in enumerate(source.cells):
                for tag in tags_in(document, Span(cell.start, cell.end)):
                    if tag.symbol not in self.cells:
                        row.cells.setdefault(column, tag)
                        self.cells[tag.symbol] = GridCell(tag, row, column, len(self.tables) - 1)


_GRIDS: WeakKeyDictionary[Document, Grids] = WeakKeyDictionary()


def grids_of(document: Document) -> Grids:
    if document not in _GRIDS:
        _GRIDS[document] = Grids(document)
    return _GRIDS[document]


def names_of(cells: Sequence[GridCell]) -> list[str]:
    """What tells the cells apart: their rows' labels, or else their sections, or else their headings."""
    ways = ([cell.label for cell in cells], [cell.row.source.section.rstrip(": ") for cell in cells])
    return next((names for names in ways if len(set(names)) > 1), [cell.heading for cell in cells])
