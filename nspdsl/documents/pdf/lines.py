"""A page's words as lines, each cut into cells where the gap is wider than a blank."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Final

from nspdsl.documents.grid import Row, SpanningCell, is_amount, join_signs
from nspdsl.documents.pdf.glyphs import WORD_GAP, PdfPage, PlacedWord
from nspdsl.documents.superscripts import subscript, superscript, tidy

_CELL_GAP: Final = 0.75
_MARGIN: Final = 0.1
_LEADER: Final = re.compile(r"(?: ?[._…]){4,} ?")
_PAGE_NUMBER: Final = re.compile(r"(?:page )?[-–— ]*\d{1,3}[-–— ]*(?:(?:of|/) ?\d+)?", re.IGNORECASE)
_NAMED_PAGE: Final = re.compile(r"page \d{1,3}(?: ?(?:of|/) ?\d+)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class PageLine:
    """Its cells start and end in points. `gap` is the distance from the line above; None starts a column."""

    cells: Row
    y: float
    size: float
    gap: float | None = None
    is_margin: bool = False

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)


def lines_of(page: PdfPage) -> list[PageLine]:
    """From the top down, without the page's number. A running head or foot `is_margin`."""
    # TeX draws no blanks. Where a producer does, a gap without one lies between cells, however narrow.
    draws_blanks = any(word.is_spaced for word in page.words)
    rows, lines = _with_marks_placed(_baselines(page.words)), []
    starts = Counter(
        round(word.left)
        for row in rows
        for last, word in pairwise(row)
        if word.left - last.right > _CELL_GAP * word.size
    )
    edges = {start for start, count in starts.items() if count > 3}
    for words in rows:
        largest = max(words, key=lambda word: word.size)
        if cells := _cells(words, draws_blanks, edges):
            lines.append(PageLine(cells, largest.y, largest.size))
    margin = _MARGIN * (page.bottom - page.top)
    head = _running_lines(lines, page.top, margin)
    foot = _running_lines(lines[::-1], page.bottom, margin)
    for index in [*range(head), *range(len(lines) - foot, len(lines))]:
        line = lines[index]
        # Beside other words, a bare number may be a total.
        cells = [cell for cell in line.cells if not _NAMED_PAGE.fullmatch(cell.text)]
        lines[index] = replace(line, cells=[] if _PAGE_NUMBER.fullmatch(line.text) else cells, is_margin=True)
    return [line for line in lines if line.cells]


def _running_lines(lines: list[PageLine], edge: float, margin: float) -> int:
    """How many of the first lines stand near the edge, apart from the rest."""
    for count, (line, inner) in enumerate(pairwise(lines[:3]), 1):
        if abs(line.y - edge) > margin or (
            len(line.cells) > 1 and len(inner.cells) > 1 and _is_near(line, inner)
        ):
            break
        if abs(line.y - inner.y) > 2 * line.size:
            return count
    return 0


def _is_near(line: PageLine, other: PageLine) -> bool:
    return abs(line.y - other.y) < 3 * line.size and any(
        is_amount(cell.text) for cell in line.cells + other.cells
    )


def _baselines(words: list[PlacedWord]) -> list[list[PlacedWord]]:
    rows: list[list[PlacedWord]] = []
    for word in sorted(words, key=lambda word: word.y):
        if rows and word.y - rows[-1][0].y < 0.15 * word.size:
            rows[-1].append(word)
        else:
            rows.append([word])
    return rows


def _with_marks_placed(rows: list[list[PlacedWord]]) -> list[list[PlacedWord]]:
    """Moves each raised or lowered word onto the line of the larger word that it touches."""
    placed: list[list[PlacedWord]] = [[] for _ in rows]
    sizes = [max(word.size for word in row) for row in rows]
    for index, row in enumerate(rows):
        near = [
            other
            for other in range(max(index - 3, 0), min(index + 4, len(rows)))
            if other != index and -0.4 < (rows[other][0].y - row[0].y) / sizes[other] < 0.7
        ]
        for word in row:
            home = next((other for other in near if _is_mark_on(word, rows[other], sizes[other])), index)
            if home != index:
                shift = superscript if home > index else subscript
                word = replace(word, text=shift(word.text))
            placed[home].append(word)
    return [sorted(row, key=lambda word: word.left) for row in placed if row]


def _is_mark_on(word: PlacedWord, row: list[PlacedWord], size: float) -> bool:
    return word.size < 0.95 * size and any(
        word.size < 0.95 * base.size
        and -0.2 < max(word.left - base.right, base.left - word.right) / base.size < 0.5
        for base in row
    )


def _cells(words: list[PlacedWord], draws_blanks: bool, edges: set[int]) -> Row:
    """`edges` are where many lines start again after a gap, as a column does."""
    # Some producers draw a word twice to make it bold.
    words = words[:1] + [
        word
        for last, word in pairwise(words)
        if word.text != last.text or word.left - last.left > 0.15 * word.size
    ]
    words = [word for word in words if not _LEADER.fullmatch(word.text)]
    gaps = [(word.left - last.right) / max(last.size, word.size) for last, word in pairwise(words)]
    groups = [[word] for word in words[:1]]
    for index, (last, word) in enumerate(pairwise(words)):
        gap = gaps[index]
        if draws_blanks and not last.is_spaced:
            is_apart = gap > (WORD_GAP if abs(last.size - word.size) < 0.5 else 0.5)
        else:
            is_apart = gap > (0.65 if is_amount(last.text) and is_amount(word.text) else _CELL_GAP)
        is_apart = is_apart and (round(word.left) in edges or not _is_justified(words, gaps, index))
        if is_apart or _LEADER.search(last.text):
            groups.append([word])
        else:
            groups[-1].append(word)
    return join_signs([cell for cell in map(_cell, groups) if cell.text])


def _is_justified(words: list[PlacedWord], gaps: list[float], index: int) -> bool:
    """Whether a wide gap is one of several equal ones between the words of a sentence."""
    if gaps[index] > 3:
        return False
    start, end = index, index + 1
    while start and index - start < 8 and abs(gaps[start - 1] - gaps[index]) < 0.06:
        start -= 1
    while end < len(gaps) and end - index < 8 and abs(gaps[end] - gaps[index]) < 0.06:
        end += 1
    run = words[start : end + 1]
    return len(run) > 2 and sum(word.text[0].islower() for word in run) >= max(len(run) / 3, 2)


def _cell(words: list[PlacedWord]) -> SpanningCell:
    text = words[0].text
    for last, word in pairwise(words):
        text += (
            " " * (last.is_spaced or word.left - last.right > WORD_GAP * max(last.size, word.size))
            + word.text
        )
    start = round(words[0].left)
    return SpanningCell(tidy(_LEADER.sub(" ", text)), start, max(round(words[-1].right), start + 1))
