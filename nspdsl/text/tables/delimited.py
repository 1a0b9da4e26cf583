"""Reads grids whose cells are divided by bars, tabs, commas or semicolons.

Each reader takes a text, its lines and the index of one. It gives the grid that starts there, if any, and the
index of the first line that it needn't try again.
"""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Final

from nspdsl.text.tables.cells import Cell, Grid, cell_at, grid_of, is_amount, is_heading, is_year
from nspdsl.text.words import Span

RULE: Final = re.compile(r"(?=.*?(?:[-=─━═]{3}|\|:?-+:?\|:?-))[-=─━═_:+|│┃║┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬╞╡╪ \t]+")
_BAR: Final = re.compile(r"(?<!\\)[|│┃║]")
_BARE_RULE: Final = re.compile(r"\|?(?: ?:?-+:? ?\|)+(?: ?:?-+:? ?)?")
_LIST_MARK: Final = re.compile(r"|[-*•·▪◦–]|\(?(?:\d{1,2}(?:\.\d{1,2})+\.?|(?:\d{1,2}|[a-zA-Z]|[ivx]+)[.)])")
_FIELDS: Final = {
    delimiter: re.compile(
        rf'[ ]*"(?P<quoted>(?:[^"]|""){{0,2000}}+)"[ ]*(?=[{delimiter}\r\n]|\Z)|[^{delimiter}\r\n]*'
    )
    for delimiter in ",;\t"
}
_INSIDE_A_NUMBER: Final = re.compile(r"(?<=\d),(?=\d{3}(?!\d)|\d\d?(?![\d:,./]))")
_THOUSANDS: Final = re.compile(r"\d,\d{3}(?!\d)")
_BULLET: Final = re.compile(r"[-*•·▪◦–] \w")
_ALIGNED: Final = re.compile(r"[\w)%] {2,}\S")
_LONGEST_PADDED_CELL: Final = 6


def read_bars(text: str, lines: Sequence[Span], first: int) -> tuple[Grid | None, int]:
    spans, ruled, stop = list[Span](), 0, first
    while stop < len(lines):
        line = text[slice(*lines[stop])].strip()
        # Under a header, a row of single dashes is a rule. Further down it has no figures.
        if RULE.fullmatch(line) or (len(spans) == 1 and not ruled and _BARE_RULE.fullmatch(line)):
            ruled = ruled or len(spans)
        elif _BAR.search(line):
            spans.append(lines[stop])
        else:
            break
        stop += 1
    rows = [_split(text, span, _BAR) for span in spans]
    is_framed = all(not row[0].text and not row[-1].text for row in rows)
    if len(rows) < 2 or not (ruled or is_framed or _is_regular(rows)):
        return None, stop if spans else first
    if all(not row[0].text for row in rows):
        rows = [row[1:] for row in rows]
    rows = [[cell._replace(text=cell.text.replace("\\|", "|")) for cell in row] for row in rows]
    return grid_of(spans, rows, ruled if ruled < len(rows) else 0), stop


def read_tabs(text: str, lines: Sequence[Span], first: int) -> tuple[Grid | None, int]:
    spans, rows, stop = _records(text, lines, first, "\t", lambda row, _: len(row) > 1)
    filled = [own for row in rows if len(own := [cell for cell in row if cell.text]) > 1]
    is_list = all(len(row) == 2 and _LIST_MARK.fullmatch(row[0].text) for row in filled)
    return (None if len(filled) < 2 or is_list else grid_of(spans, rows)), stop


def read_separated(text: str, lines: Sequence[Span], first: int, delimiter: str) -> tuple[Grid | None, int]:
    """Prose has a blank after its commas, or digits on both sides. A table's lines agree on their count."""

    def fits(row: list[Cell], top: list[Cell]) -> bool:
        line = text[row[0].start : row[-1].end]
        is_divided = delimiter in _INSIDE_A_NUMBER.sub("", line) or not row[0].text
        if row is top:
            return len(row) > 1 and (is_divided or all(is_year(cell.text) for cell in row))
        is_short = 1 < len(row) < len(top) and is_divided and f"{delimiter} " not in line
        return len(row) == len(top) or is_short

    spans, rows, stop = _records(text, lines, first, delimiter, fits)
    whole = [row for row in rows if len(row) == len(rows[0])]
    if sum(sum(bool(cell.text) for cell in row) > 1 for row in whole) < 2:
        return None, stop if len(whole) > 1 else first
    padded = [
        [f"{delimiter} " in text[left.end : right.start] for left, right in pairwise(row)] for row in whole
    ]
    if 2 * sum(any(_ALIGNED.search(text, cell.start, cell.end) for cell in row) for row in whole) >= len(
        whole
    ):
        return None, stop
    if all(_BULLET.match(row[0].text) for row in whole):
        return None, stop
    # In "distance: 15,000 km a year, pooled", one comma is a number's and the other a sentence's.
    if all(map(any, padded)) and any(
        _THOUSANDS.match(text, cell.end - 1) for row in whole for cell in row[:-1]
    ):
        return None, stop
    body = [row[1:] for row in whole[1:]]
    has_stops = all(text[row[-1].end - 1] == "." for row in whole)
    if (
        any(map(all, padded[:1]))
        or 2 * sum(map(all, padded)) > len(whole)
        or (has_stops and any(map(any, padded)))
    ):
        is_table = len(whole[0]) > 2 and all(map(all, padded)) and _is_terse(whole[0])
        is_table = is_table and all(map(_is_row_of_figures, whole[1:]))
    else:
        has_figures = any(is_amount(cell.text) or is_year(cell.text) for row in body for cell in row)
        is_table = has_figures or (max(len(whole), len(whole[0])) > 2 and not any(map(any, padded)))
    return (grid_of(spans, rows) if is_table else None), stop


def _is_terse(row: Sequence[Cell]) -> bool:
    return all(len(cell.text.split()) <= _LONGEST_PADDED_CELL for cell in row) and row[-1].text[-1:] != "."


def _is_row_of_figures(row: Sequence[Cell]) -> bool:
    figures = sum(is_amount(cell.text) and not cell.text[-1].isalpha() for cell in row)
    return _is_terse(row) and 2 * figures >= len(row) - 1


def _is_regular(rows: Sequence[Sequence[Cell]]) -> bool:
    has_figures = any(is_amount(cell.text) for row in rows for cell in row)
    return len({len(row) for row in rows}) == 1 and (has_figures or len(rows) > 2)


def _records(
    text: str,
    lines: Sequence[Span],
    first: int,
    delimiter: str,
    fits: Callable[[list[Cell], list[Cell]], bool],
) -> tuple[list[Span], list[list[Cell]], int]:
    """The rows from a line on that fit the top one, with any single heading between two of them."""
    spans, rows, at, stop = list[Span](), list[list[Cell]](), first, first
    heading: list[Span] = []
    while at < len(lines):
        start, end = lines[at]
        # A first cell in quotes may hold a line break, and so put the delimiter on a later line.
        is_divided = delimiter in text[start:end] or text.startswith('"', start)
        row, end = _fields(text, start, delimiter) if is_divided else ([], end)
        is_row = bool(row) and fits(row, rows[0] if rows else row)
        if not is_row and (heading or not rows or not is_heading(text[slice(*lines[at])]) or len(row) > 1):
            break
        if is_row:
            spans += [*heading, Span(start, end)]
            rows += [*([cell_at(text, *span)] for span in heading), row]
        heading = [] if is_row else [lines[at]]
        at += 1
        while is_row and at < len(lines) and lines[at].start < end:
            at += 1
        stop = at if is_row else stop
    return spans, rows, stop


def _fields(text: str, position: int, delimiter: str) -> tuple[list[Cell], int]:
    """One record's cells, and its end. A cell in quotes may hold the delimiter or a line break."""
    cells = []
    while field := _FIELDS[delimiter].match(text, position):
        if field["quoted"] is None:
            cells.append(cell_at(text, *field.span()))
        else:
            cell = cell_at(text, *field.span("quoted"))
            cells.append(cell._replace(text=cell.text.replace('""', '"')))
        position = field.end() + 1
        if not text.startswith(delimiter, field.end()):
            break
    return cells, position - 1


def _split(text: str, line: Span, divider: re.Pattern[str]) -> list[Cell]:
    cuts = [found.start() for found in divider.finditer(text, *line)]
    starts = [line.start, *(cut + 1 for cut in cuts)]
    return [cell_at(text, start, end) for start, end in zip(starts, [*cuts, line.end], strict=True)]
