"""Finds the grids of cells in a text, whatever divides them."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Final

from nspdsl.text.tables.aligned import read_aligned
from nspdsl.text.tables.cells import Cell, Grid, is_amount, is_placeholder, is_sign_after, is_sign_before
from nspdsl.text.tables.delimited import read_bars, read_separated, read_tabs
from nspdsl.text.words import Span

_Reader = Callable[[str, Sequence[Span], int], tuple[Grid | None, int]]
_LINE: Final = re.compile(r"([^\r\n\f]*)(?:\r\n?|[\n\f]|\Z)")
# Each reader, after what a line must hold for it to be tried.
_READERS: Final[list[tuple[re.Pattern[str], _Reader]]] = [
    (re.compile("[|│┃║]"), read_bars),
    (re.compile("\t"), read_tabs),
    (re.compile(";"), partial(read_separated, delimiter=";")),
    (re.compile(","), partial(read_separated, delimiter=",")),
    (re.compile(r"\s\s|\.{4}|\. \. \."), read_aligned),
]


def find_grids(text: str) -> Iterator[Grid]:
    """The grids in order, without empty rows and columns."""
    lines = [Span(*found.span(1)) for found in _LINE.finditer(text)]
    tried, at = [0] * len(_READERS), 0
    while at + 1 < len(lines):
        for index, (mark, read) in enumerate(_READERS):
            if tried[index] <= at and mark.search(text, *lines[at]):
                grid, tried[index] = read(text, lines, at)
                if grid and (tidy := _tidied(grid)):
                    yield tidy
                    at = tried[index] - 1
                    break
        at += 1


def _tidied(grid: Grid) -> Grid | None:
    kept = [at for at, row in enumerate(grid.rows) if any(cell.text for cell in row)]
    columns: list[list[Cell]] = []
    for cells in zip(*(grid.rows[at] for at in kept), strict=True):
        if any(cell.text for cell in cells):
            merged = _with_signs(columns[-1], cells) if columns else None
            columns[len(columns) - bool(merged) :] = [merged or list(cells)]
    if len(columns) == 1 and grid.ruled:
        # A single column under a rule has no labels.
        columns.insert(0, [Cell(grid.lines[at].start, grid.lines[at].start, "") for at in kept])
    if len(columns) < 2:
        return None
    rows = [list(row) for row in zip(*columns, strict=True)]
    return Grid([grid.lines[at] for at in kept], rows, sum(at < grid.ruled for at in kept))


def _with_signs(left: Sequence[Cell], right: Sequence[Cell]) -> list[Cell] | None:
    """Two columns as one, if one of them is there to hold the other's "$" or "%"."""
    merged, has_signs = [], False
    for one, other in zip(left, right, strict=True):
        if is_sign_before(one.text) and _takes_a_sign(other.text):
            merged.append(other._replace(before=one.text))
        elif is_sign_after(other.text) and _takes_a_sign(one.text):
            merged.append(one._replace(after=one.after + other.text))
        elif one.text and other.text and (one.text != other.text or is_amount(one.text)):
            return None
        else:
            merged.append(one if one.text else other)
            continue
        has_signs = True
    return merged if has_signs else None


def _takes_a_sign(text: str) -> bool:
    return is_amount(text) or is_placeholder(text)
