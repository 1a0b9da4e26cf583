"""The sheets of an Excel file, as they show."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any, Final

from lxml import etree

from nspdsl.documents.archive import pack
from nspdsl.documents.grid import Row, SpanningCell, has_amount, is_amount, table_blocks
from nspdsl.documents.number_formats import as_displayed, format_moment
from nspdsl.documents.plain import check_length
from nspdsl.documents.superscripts import subscript, superscript, tidy

NO_SAVED_VALUE: Final = "[formula with no saved value]"
_RECALCULATES: Final = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
_LAST_COLUMN: Final = 16_384


def excel_text(parts: dict[str, bytes]) -> str:
    """Each visible sheet's name, then its titles and tables."""
    # Imported late, since it loads numpy where there is one.
    import openpyxl

    book = openpyxl.load_workbook(
        pack(parts), read_only=True, data_only=True, keep_links=False, rich_text=True
    )
    # A program that can't calculate saves 0 for every formula, and asks Excel to calculate on opening.
    zero_is_unsaved = bool(_RECALCULATES.search(parts["xl/workbook.xml"]))
    blocks: list[str] = []
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            tables = [
                table for rows in _tables(_rows(sheet, zero_is_unsaved)) for table in _side_by_side(rows)
            ]
            blocks += [sheet.title] if tables else []
            blocks += [block for table in tables for block in table_blocks(table)]
            check_length(sum(map(len, blocks)))
    return "\n\n".join(blocks)


def _rows(sheet: Any, zero_is_unsaved: bool) -> dict[int, Row]:
    """The filled cells of the rows that have any, by each row's place among the visible ones."""
    # The public ways either fill in every empty and merged cell, or don't tell what is hidden and merged.
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.utils import range_boundaries
    from openpyxl.worksheet._reader import WorkSheetParser

    book = sheet.parent
    formats = book._date_formats, book._timedelta_formats
    parser = WorkSheetParser(None, sheet._shared_strings, True, book.epoch, *formats, rich_text=True)
    cells: dict[int, dict[int, SpanningCell]] = defaultdict(dict)
    hidden_columns: set[int] = set()
    places: dict[int, int] = {}
    hidden_rows = length = 0
    for _, element in etree.iterparse(sheet._get_source(), tag=("{*}col", "{*}row", "{*}mergeCell")):
        is_hidden = element.get("hidden") in ("1", "true")
        if element.tag.endswith("}row"):
            number, parsed = parser.parse_row(element)
            hidden_rows += is_hidden
            for source, fields in zip(element, () if is_hidden else parsed, strict=False):
                places[number], column = number - hidden_rows, fields["column"]
                is_unsaved = _is_unsaved(source, zero_is_unsaved)
                text = NO_SAVED_VALUE if is_unsaved else _shown(ReadOnlyCell(sheet, **fields))
                if text and column not in hidden_columns:
                    cells[number][column] = SpanningCell(text, column, column + 1)
                    check_length(length := length + len(text) + 2)
        elif element.tag.endswith("}mergeCell"):
            left, top, right, bottom = range_boundaries(element.get("ref"))
            if first := cells.get(top, {}).get(left):
                for number in range(top, min(bottom, max(top, parser.row_counter)) + 1):
                    # A row that holds nothing else only makes the cell taller.
                    if number in cells:
                        kept = {at: cell for at, cell in cells[number].items() if not left <= at <= right}
                        cells[number] = kept | {left: SpanningCell(first.text, left, right + 1)}
        elif is_hidden:
            hidden_columns.update(
                range(int(element.get("min")), min(int(element.get("max")), _LAST_COLUMN) + 1)
            )
        element.clear()
    return {places[number]: [row[at] for at in sorted(row)] for number, row in sorted(cells.items())}


def _is_unsaved(source: Any, zero_is_unsaved: bool) -> bool:
    if source.find("{*}f") is None:
        return False
    saved = source.findtext("{*}v")
    return (zero_is_unsaved and saved == "0") or saved is None or (not saved and source.get("t") != "str")


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return as_displayed(value, cell.number_format)
    if isinstance(value, date | time | timedelta):
        return format_moment(value, cell.number_format)
    text = "".join(map(_run_text, [value] if isinstance(value, str) else value))
    if cell.has_style and cell.font.vertAlign == "superscript":
        text = superscript(text)
    return tidy(" ".join(text.replace("_x000D_", "").split()))


def _run_text(run: Any) -> str:
    shift = None if isinstance(run, str) else run.font.vertAlign
    return (
        superscript(run.text)
        if shift == "superscript"
        else subscript(str(run))
        if shift == "subscript"
        else str(run)
    )


def _tables(rows: dict[int, Row]) -> list[list[Row]]:
    """The rows between blank ones. A section with no header of its own stays with the table above."""
    runs: list[tuple[int, list[Row]]] = []
    for place, row in rows.items():
        if place - 1 not in rows:
            runs.append((place, []))
        runs[-1][1].append(row)
    tables: list[list[Row]] = []
    for place, run in runs:
        if tables and place - 2 in rows and _continues(tables[-1], run):
            tables[-1] += run
        else:
            tables.append(run)
    return tables


def _continues(table: list[Row], run: list[Row]) -> bool:
    header, first = (next((row for row in rows if len(row) > 1), []) for rows in (table, run))
    figures = [cell.start for cell in first[1:] if is_amount(cell.text)]
    if not header or has_amount(header) or len(figures) < 2:
        return False
    return header[-1].start <= first[-1].start < header[-1].end and header[0].start <= figures[0]


def _side_by_side(rows: list[Row]) -> Iterator[list[Row]]:
    """Splits at an empty column that has figures to its left, and labels with figures to its right."""
    end = 0
    for start, stop in sorted({(cell.start, cell.end) for row in rows for cell in row}):
        if 0 < end < start:
            left = [[cell for cell in row if cell.start < start] for row in rows]
            right = [[cell for cell in row if cell.start >= start] for row in rows]
            labels = [row[0] for row in right if has_amount(row)]
            if any(map(has_amount, left)) and labels and all(re.match(r"[^\W\d]{2}", c.text) for c in labels):
                yield left
                rows = right
        end = max(end, stop)
    yield rows
