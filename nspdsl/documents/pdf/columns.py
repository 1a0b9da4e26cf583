"""The order in which to read a page whose text is set in columns."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby
from typing import Final

from nspdsl.documents.grid import SpanningCell, has_amount, is_amount, is_list_item
from nspdsl.documents.pdf.lines import PageLine

_GUTTERS_TRIED: Final = 8
_FIGURES: Final = re.compile(r"[\W\d]+")


def in_reading_order(lines: list[PageLine]) -> list[PageLine]:
    """Each column from top to bottom, with every line's `gap` measured within its column."""
    starts = Counter(cell.start for line in lines for cell in line.cells if not _FIGURES.fullmatch(cell.text))
    for gutter in sorted(start - 2 for start, count in starts.most_common(_GUTTERS_TRIED) if count > 1):
        position = 0
        for is_parted, group in groupby(
            range(len(lines)), key=lambda index: _is_parted(lines, index, gutter)
        ):
            run = [lines[index] for index in group]
            left, right = _side(run, gutter, is_left=True), _side(run, gutter, is_left=False)
            if is_parted and _are_columns(left, right):
                parts = lines[:position], left, right, lines[position + len(run) :]
                return [line for part in parts for line in in_reading_order(part)]
            position += len(run)
    ordered = []
    for above, line in zip([None, *lines], lines, strict=False):
        gap = (line.y - above.y) / line.size if above and not above.is_margin else None
        is_item = is_list_item(line.cells)
        cells = [SpanningCell(line.text, line.cells[0].start, line.cells[-1].end)] if is_item else line.cells
        ordered.append(replace(line, cells=cells, gap=gap))
    return ordered


def _is_parted(lines: list[PageLine], index: int, gutter: int) -> bool:
    """Whether a line leaves the gutter free, and is no row of a table that runs across it."""
    line = lines[index]
    if line.is_margin or any(cell.start < gutter < cell.end for cell in line.cells):
        return False
    beyond = next((cell for cell in line.cells if cell.start >= gutter), None)
    if beyond is None or beyond is line.cells[0] or beyond.start - gutter < 3 * line.size:
        return not (beyond and beyond is not line.cells[0] and is_amount(beyond.text))
    is_set_off = index > 0 and line.y - lines[index - 1].y > 1.8 * line.size
    return not (is_set_off or is_amount(beyond.text))


def _side(lines: list[PageLine], gutter: int, *, is_left: bool) -> list[PageLine]:
    parts = ((line, [cell for cell in line.cells if (cell.start < gutter) == is_left]) for line in lines)
    return [replace(line, cells=cells) for line, cells in parts if cells]


def _are_columns(left: list[PageLine], right: list[PageLine]) -> bool:
    if _is_prose(left) and _is_prose(right):
        # Sentences in a table's cells have figures beside them, row after row.
        rows = [line for line in left + right if has_amount(line.cells[1:]) and _is_sentence(line)]
        return len(rows) < max(min(len(left), len(right)) / 4, 2)
    for prose, table in (left, right), (right, left):
        heights = {
            line.y for line in table if has_amount(line.cells[1:]) and not is_amount(line.cells[0].text)
        }
        # A table's own text starts afresh in each row. Prose that merely stands beside one runs on.
        beside = [line.text[0].islower() for line in prose if line.y in heights]
        if len(heights) > 1 and len(prose) > 3 and _is_prose(prose) and 2 * sum(beside) >= len(beside):
            return not any(has_amount(line.cells) for line in prose)
    return False


def _is_sentence(line: PageLine) -> bool:
    return line.cells[0].text.count(" ") >= 3


def _is_prose(lines: list[PageLine]) -> bool:
    texts = [line.cells[0].text for line in lines if _is_sentence(line)]
    flowing = sum(text[0].islower() or text.endswith((".", ",")) for text in texts)
    return len(texts) >= min(max(len(lines) - 1, 1), 3) and flowing >= max(len(texts) / 3, 1)
