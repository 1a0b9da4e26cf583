"""Reads grids whose columns are aligned by blanks."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Final, NamedTuple

from nspdsl.text.tables.cells import (
    Cell,
    Grid,
    cell_at,
    grid_of,
    is_amount,
    is_heading,
    is_placeholder,
    is_sign_after,
    is_sign_before,
    is_too_sparse,
)
from nspdsl.text.tables.delimited import RULE
from nspdsl.text.words import Span

# Words joined by single blanks, or a leader of dots.
_CHUNK: Final = re.compile(
    r"(?:(?!\.{4}|\. \. \.)\S|(?<=\S)[^\S\n](?=\S)(?!\.{4}|\. \. \.))+|(?P<leader>(?:\. ?){3,})"
)
_LIST_MARK: Final = re.compile(r"[-*•·▪◦]|\(?(?:\d{1,2}|[a-z])[.)]")
_MOST_HEADINGS: Final = 3
_MARGIN: Final = 9


class _Line(NamedTuple):
    span: Span
    cells: list[Cell]

    def places(self) -> list[Span]:
        """Each cell's columns of characters."""
        return [Span(cell.start - self.span.start, cell.end - self.span.start) for cell in self.cells]


def read_aligned(text: str, lines: Sequence[Span], first: int) -> tuple[Grid | None, int]:
    """The grid that starts at the line, if any, and the index of the first line that is no part of it."""
    block, pending, ruled, stop = list[_Line](), list[_Line](), 0, first
    edges: set[tuple[bool, int]] = set()
    gaps = 0
    for at in range(first, len(lines)):
        content = text[slice(*lines[at])]
        line = _Line(lines[at], _chunks(text, lines[at]))
        own = [{(False, start), (True, end)} for start, end in line.places()]
        if RULE.fullmatch(content) and not all(
            is_placeholder(cell.text) and len(cell.text) < 3 for cell in line.cells
        ):
            if not block:
                break
            ruled = ruled or len(block)
        elif not line.cells:
            gaps += 1
            if gaps > 1 or not block:
                break
        elif len(line.cells) == 1 and not (
            block and own[0] & edges and line.places()[0].start > _indent(block)
        ):
            is_spanning = not block and line.places()[0].start > 0
            if len(pending) == _MOST_HEADINGS or not (is_spanning or (block and is_heading(content))):
                break
            pending.append(line)
        elif gaps and (_heads_anew(line, block) or not all(each & edges for each in own[len(own) > 1 :])):
            break
        else:
            block += [*pending, line]
            edges.update(*own[len(own) > 1 :])
            pending, gaps, stop = [], 0, at + 1
    if not _is_table(block):
        return None, stop
    return grid_of(
        [line.span for line in block], _in_columns(block), ruled if ruled < len(block) else 0
    ), stop


def _heads_anew(line: _Line, block: Sequence[_Line]) -> bool:
    """Whether a line of names follows one of amounts, so that another table's columns happen to line up."""
    is_named = not any(is_placeholder(cell.text) or any(map(str.isdigit, cell.text)) for cell in line.cells)
    return is_named and len(line.cells) > 2 and is_amount(block[-1].cells[-1].text)


def _edges(line: _Line) -> set[tuple[bool, int]]:
    """Where its cells start and end, but for the start of one at the margin."""
    places = line.places()
    return {(False, start) for start, _ in places[places[0].start < _MARGIN :]} | {
        (True, end) for _, end in places[1:]
    }


def _indent(block: Sequence[_Line]) -> int:
    """Past this column, a lone text is no label of a row."""
    places = block[-1].places()
    return places[0].end if len(places) > 1 and is_amount(block[-1].cells[-1].text) else 0


def _chunks(text: str, line: Span) -> list[Cell]:
    cells: list[Cell] = []
    for found in _CHUNK.finditer(text, *line):
        if found["leader"]:
            continue
        cell = cell_at(text, *found.span())
        if cells and _belong_together(cells[-1], cell, is_first=len(cells) == 1):
            cell = cell_at(text, cells.pop().start, cell.end)
        cells.append(cell)
    return cells


def _belong_together(left: Cell, right: Cell, *, is_first: bool) -> bool:
    if is_sign_before(left.text) and not (is_first and left.text.isalpha()):
        return is_amount(right.text) or is_placeholder(right.text)
    if is_sign_after(right.text):
        return is_amount(left.text) and not left.text.endswith("%")
    is_next_sentence = left.text[-1] in ".!?" and len(left.text.split()) > 3 and len(right.text.split()) > 3
    is_item = is_first and _LIST_MARK.fullmatch(left.text) is not None and len(right.text.split()) > 3
    return (is_next_sentence and right.start - left.end == 2) or is_item


def _is_table(block: Sequence[_Line]) -> bool:
    divided = [line for line in block if len(line.cells) > 1]
    if len(divided) < 2:
        return False
    with_figures = sum(any(is_amount(cell.text) for cell in line.cells[1:]) for line in divided)
    aligned = sum(not _edges(above).isdisjoint(_edges(below)) for above, below in pairwise(divided))
    is_aligned = 2 * aligned >= len(divided) - 1 and aligned > 0
    is_even = len({len(line.cells) for line in divided}) == 1 and len(divided[0].cells) > 2
    return (is_aligned and (with_figures > 0 or len(divided) > 2)) or (
        2 * with_figures > len(divided) or (is_even and with_figures > 0)
    )


def _in_columns(block: Sequence[_Line]) -> list[list[Cell]]:
    """Each cell under the column that it overlaps. A header that overlaps several heads them all."""
    columns = _columns(block)
    counts = {len(line.cells) for line in block} - {1}
    # Text from a proportional font keeps its gaps, and loses its alignment.
    if len(counts) == 1 and len(columns) != min(counts):
        return [line.cells for line in block]
    if is_too_sparse(len(columns), [line.cells for line in block]):
        return [line.cells for line in block]
    starts, ends = [column.start for column in columns], [column.end for column in columns]
    rows = []
    for line in block:
        row = [Cell(line.span.end, line.span.end, "")] * len(columns)
        free = 0
        for cell, (start, end) in zip(line.cells, line.places(), strict=True):
            low = min(max(bisect_right(ends, start), free), len(columns) - 1)
            high = low + 1 if low == 0 or is_amount(cell.text) else max(bisect_left(starts, end), low + 1)
            if low < free:
                cell = Cell(row[low].start, cell.end, f"{row[low].text} {cell.text}")
            row[low:high], free = [cell] * (high - low), high
        rows.append(row)
    return rows


def _columns(block: Sequence[_Line]) -> list[Span]:
    """The fullest lines come first, since a line with few cells may have one that spans two columns."""
    columns: list[Span] = []
    for line in sorted(block, key=lambda line: -len(line.cells)):
        for place in line.places():
            low = bisect_right(columns, place.start, key=lambda column: column.end)
            high = bisect_left(columns, place.end, key=lambda column: column.start)
            if high - low < 2:
                joined = [place, *columns[low:high]]
                columns[low:high] = [
                    Span(min(each.start for each in joined), max(each.end for each in joined))
                ]
    return columns
