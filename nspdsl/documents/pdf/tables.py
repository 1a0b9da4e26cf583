"""The rows and columns of a table, from where its cells lie on the page."""

import re
from dataclasses import replace
from statistics import median
from typing import Final

from nspdsl.documents.grid import Row, SpanningCell, has_amount
from nspdsl.documents.pdf.lines import PageLine

_YEAR: Final = re.compile(r"(?:FY ?)?(?:19|20)\d\d\D*|FY ?\d\d")
_MARK: Final = re.compile(r"\(\d\)")
# Lines within one cell lie closer than this.
LINE_PITCH: Final = 1.3
_WIDEST_GROUP: Final = 12


def overlap(cell: SpanningCell, other: SpanningCell) -> int:
    """In points. Below zero, it is the distance between them."""
    return min(cell.end, other.end) - max(cell.start, other.start)


def is_body(line: PageLine) -> bool:
    """Whether a line has figures, other than footnote marks that have wrapped onto it."""
    is_wrapped = (line.gap or 9) < LINE_PITCH
    return has_amount([cell for cell in line.cells if not (is_wrapped and _MARK.fullmatch(cell.text))])


def table_rows(lines: list[PageLine]) -> list[Row]:
    """Cells by the numbers of their columns, with the lines of a wrapped cell joined."""
    depth = next((index for index, line in enumerate(lines) if is_body(line)), 1)
    header = _unwrapped_header(lines[:depth], _pitch(lines[depth:]))
    lines, depth = header + lines[depth:], len(header)
    body = [line.cells for line in lines[depth:] if len(line.cells) > 1 or has_amount(line.cells)]
    wide = [line.cells for line in lines[:depth] if len(line.cells) > 1]
    columns = _columns(body or wide, wide[-1] if wide else [])
    rows = [_placed(line.cells, columns) for line in lines]
    below: Row = []
    for index in reversed(range(depth)):
        rows[index] = _header(lines[index], columns, below)
        if len(rows[index]) > len(below):
            below = rows[index]
    return _unwrapped(lines, rows, depth)


def _pitch(body: list[PageLine]) -> float:
    """The usual distance between rows."""
    gaps = [line.gap for line in body if line.gap and len(line.cells) > 1 and line.gap > 0.9]
    return median(gaps) if gaps else 0


def _unwrapped_header(lines: list[PageLine], pitch: float) -> list[PageLine]:
    """Joins texts that stand one over the other, closer than rows do."""
    joined = lines[:1]
    for line in lines[1:]:
        above = joined[-1].cells
        pairs = [(top, cell) for top in above for cell in line.cells if overlap(top, cell) > 0]
        under = dict(pairs)
        is_tight = (line.gap or 9) < max(min(0.85 * pitch, LINE_PITCH), 0.9)
        if is_tight and len(pairs) == len(under) == len(set(under.values())):
            cells = [cell for cell in above + line.cells if cell not in under and cell not in under.values()]
            cells += [
                SpanningCell(f"{a.text} {b.text}", min(a.start, b.start), max(a.end, b.end)) for a, b in pairs
            ]
            joined[-1] = replace(joined[-1], cells=sorted(cells, key=lambda cell: cell.start))
        else:
            joined.append(line)
    return joined


def _columns(body: list[Row], header: Row) -> Row:
    """How far each column reaches. The fullest rows come first, since a cell of another may span columns."""
    columns: Row = []
    for row in sorted(body, key=len, reverse=True):
        is_full = len(row) == len(columns) >= len(header)
        for position, cell in enumerate(row):
            hits = [index for index, column in enumerate(columns) if overlap(cell, column) > 0]
            if not hits and (is_full or (position == 0 and columns[1:] and cell.end < columns[1].start)):
                hits = [position] if is_full or not has_amount([cell]) else []
            if not hits:
                columns = sorted([*columns, cell], key=lambda column: column.start)
            elif len(hits) == 1:
                column = columns[hits[0]]
                columns[hits[0]] = SpanningCell("", min(column.start, cell.start), max(column.end, cell.end))
    # A column with a header and nothing under it.
    for cell in header if len(header) > len(columns) else ():
        if all(overlap(cell, column) <= 0 for column in columns) and len(header) > len(columns):
            columns = sorted([*columns, cell], key=lambda column: column.start)
    return columns


def _placed(cells: Row, columns: Row) -> Row:
    row: Row = []
    for cell in cells:
        hits = [index for index, column in enumerate(columns) if overlap(cell, column) > 0]
        hits = hits or [max(range(len(columns)), key=lambda index: overlap(cell, columns[index]))]
        start = max(hits[0], row[-1].end if row else 0)
        row.append(SpanningCell(cell.text, start, max(hits[-1], start) + 1))
    return row


def _header(line: PageLine, columns: Row, below: Row) -> Row:
    """A header is often narrower than the columns that it heads, or aligned otherwise than their figures."""
    cells, row = line.cells, _placed(line.cells, columns)
    has_label = len(cells) == len(columns) or cells[0].start < columns[0].end
    heads = cells[has_label:]
    if len(heads) == len(columns) - 1:
        return [SpanningCell(cell.text, at, at + 1) for at, cell in enumerate(cells, not has_label)]
    under = [cell for cell in below if cell.start > 0]
    if not heads or len(under) <= len(heads):
        return row
    texts = [cell.text for cell in under]
    grouped = [cell for cell in under if texts.count(cell.text) > 1 or _YEAR.fullmatch(cell.text)]
    width, rest = divmod(len(grouped), len(heads))
    if width > 1 and not rest:
        groups = [grouped[at * width : (at + 1) * width] for at in range(len(heads))]
        spans = [
            SpanningCell(head.text, group[0].start, group[-1].end)
            for head, group in zip(heads, groups, strict=True)
        ]
        if all(overlap(span, cell) >= 0 for span, cell in zip(spans, row[has_label:], strict=True)):
            return row[:has_label] + spans
    for at in range(has_label, len(row)):
        if not any(cell.start == row[at].start and cell.text[0].islower() for cell in under):
            first = row[at - 1].end if at else 1
            last = row[at + 1].start if at + 1 < len(row) else len(columns)
            row[at] = _centred(cells[at], row[at], columns, range(first, min(last, len(columns))), line.size)
    return row


def _centred(
    cell: SpanningCell, placed: SpanningCell, columns: Row, free: range, size: float
) -> SpanningCell:
    """The widest run of the `free` columns over whose middle a header stands."""
    if placed.start in free and abs(cell.end - columns[placed.start].end) <= 1:
        return placed
    runs = [
        (end - start, start, end)
        for start in range(max(free.start, placed.start - _WIDEST_GROUP), placed.start + 1)
        for end in range(placed.end, min(free.stop, placed.end + _WIDEST_GROUP) + 1)
        # A column's figures keep to its right, and it starts where the one before ends.
        if columns[start - 1].end - size
        < cell.start + cell.end - columns[end - 1].end
        < columns[start].start + 2 * size
    ]
    return replace(placed, start=max(runs)[1], end=max(runs)[2]) if runs else placed


def _unwrapped(lines: list[PageLine], rows: list[Row], depth: int) -> list[Row]:
    pitch, joined = _pitch(lines[depth:]), rows[:1]
    for index, (line, row) in enumerate(zip(lines[1:], rows[1:], strict=True), 1):
        above, gap = joined[-1], line.gap or 9
        is_lower = row[0].text[0].islower() and len(row) != len(above) and not above[0].text.endswith(":")
        wraps = gap < 0.9 or (
            index >= depth and (gap < min(0.85 * pitch, LINE_PITCH) or (is_lower and gap < 1.5))
        )
        if index == depth and len(above) > 1:
            # Above the first figures is the header, or else their currency signs.
            wraps = gap < 0.9 or all(cell.text in "$£€" for cell in above)
        spans = {(cell.start, cell.end) for cell in above + row}
        fits = sum(end - start for start, end in spans) == len({at for span in spans for at in range(*span)})
        if wraps and fits and not (has_amount(above) and has_amount(row)):
            joined[-1] = [
                SpanningCell(" ".join(cell.text for cell in above + row if cell.start == start), start, end)
                for start, end in sorted(spans)
            ]
        else:
            joined.append(row)
    return joined
