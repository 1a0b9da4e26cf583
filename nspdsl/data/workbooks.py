"""Rows in a spreadsheet, through the `documents` extra."""

import datetime
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, Final

from nspdsl.data.fields import RowFile
from nspdsl.data.lines import Line
from nspdsl.data.tables import has_columns
from nspdsl.errors import InputError
from nspdsl.printing import print_message, shorten

WORKBOOK_SUFFIXES: Final = ".xlsx", ".xlsm", ".xls", ".ods"


def workbook_lines(file: RowFile, required: Sequence[str]) -> Iterator[Line]:
    """The first visible sheet that has the columns, as a line of quoted, tab-separated cells for each row."""
    try:
        from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
    except ImportError:
        raise InputError(
            'a workbook needs python-calamine: run pip install ".[documents]" in the nspdsl folder'
        ) from None
    try:
        with CalamineWorkbook.from_path(str(file)) as workbook:
            sheets = [
                workbook.get_sheet_by_name(each.name)
                for each in workbook.sheets_metadata
                if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
            ]
    except CalamineError as error:
        raise InputError(f"this is no readable workbook: {error}") from None
    filled = [sheet for sheet in sheets if any(_lines(sheet))]
    if not filled:
        return iter(())
    first, *others = [sheet for sheet in filled if has_columns(_lines(sheet), file, required)] or filled[:1]
    if others:
        skipped = shorten(", ".join(sheet.name for sheet in others), 120)
        print_message(f'{file}: only the sheet "{first.name}" is read, and not {skipped}')
    return _lines(first)


def _lines(sheet: Any) -> Iterator[Line]:
    if sheet.start is None:
        return
    # A passage is often merged down beside its questions, and only the top cell holds it.
    merged = {(top, left): bottom for (top, left), (bottom, _) in sheet.merged_cell_ranges or ()}
    carried: dict[int, tuple[int, Any]] = {}
    for index, row in enumerate(sheet.iter_rows()):
        if all(value == "" for value in row):
            continue
        for column, value in enumerate(row, sheet.start[1]):
            if (index, column) in merged:
                carried[column] = merged[index, column], value
            elif column in carried and index <= carried[column][0]:
                row[column - sheet.start[1]] = carried[column][1]
        yield index + 1, "\t".join('"' + _text(value).replace('"', '""') + '"' for value in row) + "\n"


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    if isinstance(value, float):
        # A spreadsheet keeps 15 digits, and the rest is noise from binary fractions.
        return f"{Decimal(f'{value:.15g}'):f}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)
