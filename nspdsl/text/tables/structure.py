"""Gives each row of a grid its label, its section and its columns' headers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Final

from nspdsl.text.tables.cells import Cell, Grid, is_amount, is_heading, is_year, size_of
from nspdsl.text.tables.grids import find_grids
from nspdsl.text.tables.headers import column_headers, header_height, is_title, restarts_header
from nspdsl.text.words import Span

_TOTAL: Final = re.compile(r"\W*(?:sub-?|grand )?total\b", re.IGNORECASE)
_PAGE_BREAK: Final = re.compile(
    r"\f|\bcont(?:inued|['’]?d)\b|\bpage \d|^\W*\d{1,4}\W*$", re.IGNORECASE | re.MULTILINE
)
_DATE: Final = re.compile(r"\d{1,4}([-/. ])(?:\d\d?|[A-Za-z]{3,9})\1\d{1,4}|[A-Za-z]{3,9} \d\d?, \d{4}")
_MONEY: Final = re.compile(r"[$£€¥₹]|\d,\d{3}|\d{3}\.\d")
_MOST_LINES_BETWEEN: Final = 5
_ROWS_SAMPLED: Final = 12
_LONGEST_LABEL: Final = 200


@dataclass(frozen=True, slots=True)
class TableRow:
    """`columns` has the texts over each cell, from the top down. A header or a title has no `label`.

    The first `labelled` cells make up the label, unless figures stand before it.
    `context` is the lines of its headers and its section.
    """

    line: Span
    cells: Sequence[Cell]
    columns: Sequence[tuple[str, ...]]
    is_header: bool = False
    label: str = ""
    labelled: int = 1
    section: str = ""
    context: tuple[Span, ...] = ()
    is_title: bool = False

    @property
    def name(self) -> str | None:
        """The label, after that of its section."""
        return ": ".join(filter(None, [self.section.rstrip(": "), self.label])) or None


@dataclass(frozen=True, slots=True)
class Table:
    """It `continues` the table before it, if only a page break lies between them."""

    span: Span
    rows: Sequence[TableRow]
    continues: bool = False


def find_tables(text: str) -> list[Table]:
    """The tables in Markdown, in tab-, comma- or semicolon-separated lines, and in aligned columns."""
    tables: list[Table] = []
    for grid in find_grids(text):
        last = tables[-1].rows[-1] if tables else None
        between = text[last.line.end : grid.lines[0].start] if last else ""
        if last and not (len(last.cells) == len(grid.rows[0]) and _is_page_break(between)):
            last = None
        # A converter puts a rule under the first row of every page.
        height = header_height(replace(grid, ruled=0) if last and _PAGE_BREAK.search(between) else grid)
        if last and height:
            is_repeated = [own[-1:] for own in column_headers(grid.rows[:height])[1:]] == [
                own[-1:] for own in last.columns[1:]
            ]
            last = last if is_repeated and _PAGE_BREAK.search(between) else None
        span = Span(grid.lines[0].start, grid.lines[-1].end)
        tables.append(Table(span, _rows(grid, height, last), last is not None))
    return tables


def _is_page_break(between: str) -> bool:
    lines = [line for line in between.splitlines() if line.strip()]
    is_furniture = len(lines) <= _MOST_LINES_BETWEEN and all(map(is_heading, lines))
    return not lines or (is_furniture and _PAGE_BREAK.search(between) is not None)


def _rows(grid: Grid, height: int, last: TableRow | None) -> list[TableRow]:
    columns: Sequence[tuple[str, ...]] = last.columns if last else [()] * len(grid.rows[0])
    section = last.section if last else ""
    headers = last.context[: len(last.context) - bool(section)] if last else ()
    heading = last.context[len(headers) :] if last else ()
    naming = _label_columns(grid.rows[height:])
    labelled = 0 if naming.start else naming.stop
    rows: list[TableRow] = []
    group: list[Sequence[Cell]] = []
    while (at := len(rows)) < len(grid.rows):
        cells, line = grid.rows[at], grid.lines[at]
        if at and group and restarts_header(cells, grid.rows[at + 1 : at + 1 + _ROWS_SAMPLED]):
            height = max(header_height(grid, at), 1)
        if height:
            columns = _renamed(columns, column_headers(grid.rows[at : at + height]), is_first=not at)
            own = tuple(grid.lines[at : at + height])
            headers = (*headers[:_ROWS_SAMPLED], *own) if at and height == 1 else own
            rows += [
                TableRow(
                    grid.lines[index], grid.rows[index], columns, True, is_title=is_title(grid.rows[index])
                )
                for index in range(at, at + height)
            ]
            section, heading = (section, heading) if not at else ("", ())
            height, group = 0, []
        elif is_title(cells) or (is_year(cells[0].text) and not any(cell.text for cell in cells[1:])):
            section, heading, group = cells[0].text[:_LONGEST_LABEL], (line,), []
            rows.append(TableRow(line, cells, columns, True, context=headers, is_title=True))
        else:
            label = " ".join(cell.text for cell in cells[naming]).strip()[:_LONGEST_LABEL]
            label = label or _label_among_figures(cells) or ("Total" if _is_sum(cells, group) else "")
            is_total = _TOTAL.match(label) is not None or (
                bool(section) and _is_sum(cells, group, of_all=True)
            )
            rows.append(TableRow(line, cells, columns, False, label, labelled, section, headers + heading))
            group = [*group[-_ROWS_SAMPLED * 4 :], cells]
            if is_total:
                section, heading, group = "", (), group[-1:]
    return rows


def _renamed(
    old: Sequence[tuple[str, ...]], new: Sequence[tuple[str, ...]], *, is_first: bool
) -> Sequence[tuple[str, ...]]:
    """A single text in the body, such as a period or a scale, adds to the lowest headers."""
    texts = {own for own in new[1:] if own}
    if is_first or len(texts) > 1 or len(old) < 3:
        return new
    added = next(iter(texts))
    return [old[0], *((*added, own[-1]) if own else added for own in old[1:])]


def _label_columns(body: Sequence[Sequence[Cell]]) -> slice:
    """The first, with the second where that names the rows and the first only numbers, dates or groups them.

    Where the first holds sums of money, it is the nearest column of names.
    """
    rows = [row for row in body[: _ROWS_SAMPLED * 4] if not is_title(row)]
    if not rows or len(rows[0]) < 3:
        return slice(0, 1)

    def mostly(column: int, test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(row[column].text)) for row in rows) > len(rows)

    if mostly(0, _is_sum_of_money):
        named = next((at for at in range(1, len(rows[0])) if mostly(at, _is_name)), 0)
        return slice(named, named + 1)
    is_numbered = mostly(0, lambda text: text.rstrip(".").isdecimal() and not is_year(text))
    is_grouped = len({row[0].text for row in rows} - {""}) < len(rows) - 1
    is_shared = is_numbered or is_grouped or mostly(0, _DATE.fullmatch)
    return slice(0, 2 if is_shared and mostly(1, _is_name) else 1)


def _label_among_figures(cells: Sequence[Cell]) -> str:
    """An invoice puts "Subtotal" beside its figure, in another column than the items' names."""
    texts = [cell.text for cell in cells if cell.text]
    is_label = len(texts) > 1 and _is_name(texts[0]) and all(map(is_amount, texts[1:]))
    return texts[0][:_LONGEST_LABEL] if is_label else ""


def _is_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and not is_amount(text)


def _is_sum_of_money(text: str) -> bool:
    """Unlike the number of a row or a clause, such as 12 or 4.1."""
    return is_amount(text) and _MONEY.search(text) is not None


def _is_sum(cells: Sequence[Cell], above: Sequence[Sequence[Cell]], *, of_all: bool = False) -> bool:
    """Whether the row totals the last few rows, or all of them, in its first column of amounts."""
    column = next((at for at, cell in enumerate(cells) if is_amount(cell.text)), None)
    if column is None or len(above) < 2:
        return False
    totals = list(accumulate(size_of(row[column].text) for row in reversed(above)))
    return any(abs(total - size_of(cells[column].text)) < 1e-3 for total in totals[-1 if of_all else 1 :])
