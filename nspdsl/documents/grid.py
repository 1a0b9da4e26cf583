"""Cells with spans, from any kind of file, written as a Markdown table."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from nspdsl.documents.plain import check_length

_FIGURE: Final = re.compile(
    r"[-−–+(<>~≈± ]*(?:[A-Z]{0,2}[$£€¥₹]|(?:USD|EUR|GBP|CHF|JPY|INR) ?)?[-−–( ]*\.?\d[\d,.'’\s]*"
    r"(?:[%)x×$£€¥₹*†‡⁰¹²³⁴-⁹⁽⁾ ]|\(\w\))*(?:[^\W\d]{1,8}[²³]?\)?)?"
)
_PERIOD: Final = re.compile(
    r"(?:19|20)\d\d(?![\d,.%])\D*|\d\d?(?: [A-Z][a-z]+|,(?: \d{4})?)|\d(?:st|nd|rd|th|Q|H)\D*"
)
_BETWEEN_FIGURES: Final = re.compile(r"(?<=\d)[^\S\n]*\n\s*(?=\d{3}(?!\d))")
_DASH: Final = re.compile(r"[-–—−]+")
_CURRENCY: Final = re.compile(r"\(?(?:[A-Z]{0,2}\$|[£€¥₹])\(?|\(")
_CLOSER: Final = re.compile(r"\)|\)? ?%\)?")
_LIST_MARK: Final = re.compile(
    r"[•◦▪●○■·*†‡\uf0a7\uf0b7–-]|\(\w{1,2}\)|\w{1,2}[.)]|\([ivx]+\)|[⁰¹²³⁴-⁹⁽⁾]+|\d+(?:\.\d+)+\."
)


@dataclass(frozen=True, slots=True)
class SpanningCell:
    """A text that covers the columns from `start` up to `end`."""

    text: str
    start: int
    end: int


Row = list[SpanningCell]


def is_amount(text: str) -> bool:
    """Whether a cell is one figure. A year or a day is not, since it may head a column."""
    return len(text) < 60 and bool(_FIGURE.fullmatch(text)) and not _PERIOD.fullmatch(text)


def on_one_line(text: str) -> str:
    """With a blank between them, 500 over 900 would be 500 900."""
    return " ".join(_BETWEEN_FIGURES.sub("; ", text).split())


def has_amount(row: Row) -> bool:
    return any(is_amount(cell.text) for cell in row)


def is_list_item(row: Row) -> bool:
    """Whether a row is only a bullet or a note's number, set apart from its text."""
    return len(row) == 2 and bool(_LIST_MARK.fullmatch(row[0].text)) and not is_amount(row[1].text)


def join_signs(row: Row) -> Row:
    """The row, with a currency sign, a bracket or "%" that has a cell of its own joined to its figure."""
    signs_follow = len(row) > 1 and bool(_CURRENCY.fullmatch(row[-1].text))
    joined: Row = []
    for cell in row:
        last = joined[-1].text if joined else ""
        closes = _CLOSER.fullmatch(cell.text) or (signs_follow and _CURRENCY.fullmatch(cell.text))
        opened = _CURRENCY.fullmatch(last) and _FIGURE.fullmatch(cell.text[:60])
        if opened or (closes and is_amount(last)):
            joined[-1] = SpanningCell(last + cell.text, joined[-1].start, cell.end)
        elif (_CURRENCY.fullmatch(last) and _DASH.fullmatch(cell.text)) or (closes and _DASH.fullmatch(last)):
            joined[-1] = SpanningCell(last if closes else cell.text, joined[-1].start, cell.end)
        else:
            joined.append(cell)
    return joined


def table_blocks(rows: Sequence[Row]) -> list[str]:
    """The table in Markdown, between its titles and its notes. Rows hold their filled cells, left to right.

    With one cell a row there is no table, and each is a paragraph.
    """
    rows = [join_signs(row) for row in rows if row]
    wide = [index for index, row in enumerate(rows) if len(row) > 1]
    if not wide:
        return [row[0].text for row in rows]
    label_end = min(rows[index][0].end for index in wide)
    inner = [
        index
        for index, row in enumerate(rows)
        if len(row) > 1 or row[0].start >= label_end or is_amount(row[0].text)
    ]
    titles, body, notes = rows[: inner[0]], rows[inner[0] : inner[-1] + 1], rows[inner[-1] + 1 :]
    return [*(row[0].text for row in titles), _markdown(body), *(row[0].text for row in notes)]


def _markdown(rows: Sequence[Row]) -> str:
    columns = _needed_columns(rows)
    check_length(3 * len(columns) * len(rows))
    lines, length = [], 0
    for row in _with_labels_first(rows, columns):
        texts = [""] * len(columns)
        is_header = not has_amount(row) and (len(row) > 1 or row[0].start > columns[0])
        for cell in row:
            first = bisect_left(columns, cell.start)
            count = bisect_left(columns, cell.end) - first if is_header else 1
            texts[first : first + count] = [on_one_line(cell.text).replace("|", "\\|")] * count
        check_length(length := length + sum(map(len, texts)))
        lines.append(texts)
    # Markdown takes the first line for the header, and figures under no header stay figures.
    if len(rows) == 1 or _is_headless(rows[0], columns[0]):
        lines.insert(0, [""] * len(columns))
    lines.insert(1, ["---"] * len(columns))
    return "\n".join(f"| {' | '.join(texts)} |" for texts in lines)


def _with_labels_first(rows: Sequence[Row], columns: list[int]) -> Iterator[Row]:
    """An invoice puts "Total" beside its figure, in a column of prices. It is still the row's label."""
    with_figures = {bisect_left(columns, c.start) for row in rows for c in row if is_amount(c.text)} - {0}
    for first, *rest in rows:
        is_label = rest and first.text[0].isalpha() and not is_amount(first.text) and len(first.text) > 3
        if (
            is_label
            and bisect_left(columns, first.start) in with_figures
            and all(is_amount(c.text) for c in rest)
        ):
            first = SpanningCell(first.text, columns[0], first.end)
        yield [first, *rest]


def _is_headless(first: Row, label_column: int) -> bool:
    return first[0].start <= label_column and len(first) > 1 and all(is_amount(c.text) for c in first[1:])


def _needed_columns(rows: Sequence[Row]) -> list[int]:
    """The fewest columns that give every cell one, which leaves out those that only make space."""
    columns: list[int] = []
    for end, start in sorted({(cell.end, cell.start) for row in rows for cell in row}):
        if not columns or columns[-1] < start:
            columns.append(end - 1)
    return columns
