"""Lines in reading order, grouped into paragraphs and tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Final

from nspdsl.documents.grid import has_amount, is_amount, table_blocks
from nspdsl.documents.pdf.lines import PageLine
from nspdsl.documents.pdf.tables import LINE_PITCH, is_body, overlap, table_rows

_WIDEST_ROW_GAP: Final = 4
_PARAGRAPH_GAP: Final = 1.7
_MOST_LABEL_LINES: Final = 4
_CONTINUED: Final = re.compile(r"\b(?:continued|cont'?d)\b", re.IGNORECASE)
_CAPTION: Final = re.compile(r"^Table\b|[):.]$|\b(?:thousands|millions|billions)\b")
_BROKEN_SCALE: Final = re.compile(r"\b(mil|bil|tril|thou|hun|per)-\n(?=lion|sand|dred|cent)")


def blocks_of(lines: list[PageLine]) -> Iterator[str]:
    prose: list[PageLine] = []
    index = 0
    while index < len(lines):
        line = lines[index]
        if len(line.cells) > 1 and not line.is_margin:
            table = _Table([line])
            end = table.extend(lines, index + 1)
            if sum(len(row.cells) > 1 for row in table.lines) > 1 or has_amount(line.cells[1:]):
                while prose and table.is_headed_by(prose[-1]):
                    table.lines.insert(0, prose.pop())
                while table.starts_with_caption():
                    prose.append(table.lines.pop(0))
                yield from _paragraphs(prose)
                yield from table_blocks(table_rows(table.lines))
                prose, index = table.asides, end
                continue
        prose.append(line)
        index += 1
    yield from _paragraphs(prose)


@dataclass
class _Table:
    lines: list[PageLine]
    # What stands between two pages' parts of the table, and is put after it.
    asides: list[PageLine] = field(default_factory=list)

    def extend(self, lines: list[PageLine], start: int) -> int:
        """Takes the table's other lines, and returns the index after its last."""
        end, is_new_page = start, False
        labels: list[PageLine] = []
        asides: list[PageLine] = []
        header = [] if has_amount(self.lines[0].cells) else [self.lines[0].text]
        body = None if header else self.lines[0]
        for index in range(start, len(lines)):
            line = lines[index]
            is_new_page = is_new_page or line.gap is None
            if line.is_margin or (is_new_page and len(line.cells) == 1 and _CONTINUED.search(line.text)):
                asides.append(line)
            elif is_new_page and body and line.text in header:
                # The header again, with the lines that stood above it the first time.
                asides, labels = asides + [label for label in labels if not self._is_inside(label)], []
            elif (line.gap or 0) > _WIDEST_ROW_GAP or len(labels) > _MOST_LABEL_LINES:
                break
            elif len(line.cells) == 1 and not self._is_inside(line):
                if not self._is_label(line):
                    break
                if labels or not self._wraps(line):
                    labels.append(line)
                else:
                    self.lines.append(line)
                    end = index + 1
            elif body and self._is_another(line, body, labels, is_new_page):
                break
            elif len(line.cells) == 1 and body and not is_amount(line.text) and not self._wraps(line):
                labels.append(line)
            else:
                self.lines += [*labels, line]
                self.asides += asides
                labels, asides, end, is_new_page = [], [], index + 1, False
                if is_body(line):
                    body = line if body is None or len(line.cells) >= len(body.cells) else body
                elif body is None:
                    header.append(line.text)
        return end

    def is_headed_by(self, line: PageLine) -> bool:
        """Whether a line above is a header over the columns, and no title."""
        first = self.lines[0]
        is_close = first.gap is not None and first.gap < 2.5 and line.size < 1.1 * first.size
        return is_close and not line.is_margin and not has_amount(first.cells) and self._is_inside(line)

    def starts_with_caption(self) -> bool:
        """Whether the first line is worded as a caption, or is centred over the labels as well."""
        first, *rest = self.lines
        if len(first.cells) > 1:
            return False
        left, right = min(row.cells[0].start for row in rest), max(row.cells[-1].end for row in rest)
        is_centred = abs(first.cells[0].start + first.cells[0].end - left - right) < 1.5 * first.size
        heads = [cell for cell in rest[0].cells if cell.start > left + first.size]
        # The first line of a wrapped header may lie in the middle by chance.
        is_wrapped = (rest[0].gap or 9) < LINE_PITCH and (
            sum(overlap(first.cells[0], cell) > 0 for cell in heads) == 1 and not has_amount(rest[0].cells)
        )
        return (is_centred and not is_wrapped) or bool(_CAPTION.search(first.text))

    def _is_inside(self, line: PageLine) -> bool:
        """Whether a line starts beyond the labels."""
        rows = [row.cells for row in self.lines[:8] + self.lines[-8:] if len(row.cells) > 1]
        leftmost = min(rows, key=lambda cells: cells[0].start)[0]
        return line.cells[0].start > min(leftmost.end, min(cells[1].start for cells in rows) - 3 * line.size)

    def _is_label(self, line: PageLine) -> bool:
        """Whether a lone text could be a section's name or a part of a label, and is no sentence or title."""
        last = next(row for row in reversed(self.lines) if len(row.cells) > 1)
        is_sentence = line.text.endswith(".") and line.text.count(" ") > 3
        return line.cells[0].end < last.cells[-1].start and not is_sentence and line.size < 1.15 * last.size

    def _wraps(self, line: PageLine) -> bool:
        """Whether a line is the rest of a cell above it."""
        if line.gap is None:
            return False
        is_tight = (
            line.gap < 0.85 * (self.lines[-1].gap or 0) and len(self.lines) > 2 and line.gap < LINE_PITCH
        )
        return line.gap < 0.9 or is_tight or (line.gap < 1.5 and line.text[0].islower())

    def _is_another(self, line: PageLine, body: PageLine, labels: list[PageLine], is_new_page: bool) -> bool:
        """Whether a line starts a table of its own, by a new header or by figures in other places."""
        pitch = min((row.gap for row in self.lines[-6:][1:] if row.gap and row.gap > 0.9), default=1.5)
        is_set_off = is_new_page or bool(labels) or (line.gap or 0) > 1.35 * pitch
        figures = [cell for cell in body.cells[1:] if is_amount(cell.text)] or body.cells[1:]
        if has_amount(line.cells):
            known = [cell for row in [*self.lines[:4], body] for cell in row.cells if len(row.cells) > 1]
            amounts = [cell for cell in line.cells[1:] if is_amount(cell.text)]
            is_aligned = all(any(overlap(cell, other) > 0 for other in known) for cell in amounts)
            return is_set_off and not is_aligned
        if len(line.cells) == 1 or not figures:
            return False
        heads = [cell for cell in line.cells[1:] if cell.end > figures[0].start - 3 * line.size]
        is_header = any(re.search(r"\w\w", cell.text) and cell.text.lower() != "nil" for cell in heads)
        return (
            is_header
            and (is_set_off or line.cells[0].start > body.cells[0].end + line.size)
            and not self._wraps(line)
        )


def _paragraphs(lines: list[PageLine]) -> Iterator[str]:
    """A line that only ran out of room goes on after a blank, so that "$12.6" keeps its "million"."""
    if not lines:
        return
    text = [_spaced(lines[0])]
    for index, (above, line) in enumerate(pairwise(lines), 1):
        is_cut = line.gap is None and above.text.count(" ") > 3 and above.text[-1].islower()
        runs_on = (is_cut or line.text[0].islower()) and not (above.is_margin or line.is_margin)
        if abs(line.size - above.size) > 0.5 or (line.gap or 9) > (2.5 if runs_on else _PARAGRAPH_GAP):
            text.append(" " if runs_on and line.gap is None and not above.text.endswith(".") else "\n\n")
        elif re.search(r"\w-$", above.text):
            text.append("\n" if _BROKEN_SCALE.search(f"{above.text}\n{line.text}") else "")
        else:
            edge = max(near.cells[-1].end for near in lines[max(index - 3, 0) : index + 2])
            room = (edge - above.cells[-1].end) / line.size
            is_full = room < 0.6 * len(line.text.split()[0]) + 1 and above.text.count(" ") > 3
            # Two figures side by side could be read as one.
            meet = above.text[-1].isdigit() and line.text[0].isdigit()
            text.append(" " if (runs_on or is_full) and not meet else "\n")
        text.append(_spaced(line))
    yield _BROKEN_SCALE.sub(r"\1", "".join(text))


def _spaced(line: PageLine) -> str:
    text = line.cells[0].text
    for last, cell in pairwise(line.cells):
        text += ("; " if last.text[-1].isdigit() and cell.text[0].isdigit() else " ") + cell.text
    return text
