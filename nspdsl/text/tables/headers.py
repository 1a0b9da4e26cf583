"""Tells header rows from the body, and gives each column the headers that stand over it."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Final

from nspdsl.text.tables.cells import Cell, Grid, is_amount, is_placeholder

Rows = Sequence[Sequence[Cell]]

_DATED: Final = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?![\d]|[.,]\d)|\b(?:F?Y|Q[1-4]|H[12]) ?['’]?\d\d\b")
_PERIOD: Final = re.compile(
    rf"{_DATED.pattern}|\b(?:Q[1-4]|H[12]|Jan|Feb|Mar(?!g|k)|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec(?!r))"
)
_MEASURE: Final = re.compile(
    r"[%$£€¥₹]|thousand|[mb]illion|000\b|^\(.*\)$|^No\b|^Number|^Amount", re.IGNORECASE
)
_FORMAL_AMOUNT: Final = re.compile(r"[$£€¥₹]|\d[.,]\d|^\(")
_LENGTH_OF_PERIOD: Final = re.compile(r"(?:5[23]|2[67]|1[234]) weeks|(?:3|6|9|12) months", re.IGNORECASE)
_CORNER: Final = re.compile(r"\(.*\)|\W*(?:in )?(?:thousands?|[mb]illions?|m|bn|000s?)\W*", re.IGNORECASE)
_CAPTION: Final = re.compile(r"\(?(?:\S+ )?in (?:thousands|[mb]illions|lakhs|crores)", re.IGNORECASE)
_UNFINISHED: Final = re.compile(r"\b(?:of|at|and|to|in|for|from|per|the)$|-$", re.IGNORECASE)
_MOST_HEADER_ROWS: Final = 6
_ROWS_SAMPLED: Final = 12


def header_height(grid: Grid, start: int = 0) -> int:
    """How many rows from `start` on are headers. Titles in the first column count, if headers follow them."""
    rows, height = grid.rows, 0
    for at in range(start, min(start + _MOST_HEADER_ROWS + 2, len(rows) - 1)):
        if is_title(rows[at]):
            continue
        above = [row for row in rows[start:at] if not is_title(row)]
        below = rows[at + 1 : at + 1 + _ROWS_SAMPLED]
        if not (
            _continues_header(rows[at], above, below)
            if above
            else _opens_header(rows[at], below, at < grid.ruled)
        ):
            break
        height = at + 1 - start
    return height


def is_title(row: Sequence[Cell]) -> bool:
    """Whether the row has one text, which starts in its first column."""
    return (
        bool(row[0].text)
        and all(cell.text in ("", row[0].text) for cell in row)
        and not is_amount(row[0].text)
    )


def restarts_header(row: Sequence[Cell], below: Rows) -> bool:
    """Whether a row in the body heads the columns anew, as where two tables are stacked."""
    texts = [(at, cell.text) for at, cell in enumerate(row) if at and cell.text]
    if not texts or any(is_amount(text) or is_placeholder(text) for _, text in texts):
        return False
    over_amounts = all(_holds_amounts(below, at) for at, _ in texts)
    are_periods = len(texts) > 1 and all(_DATED.search(text) for _, text in texts)
    return over_amounts and (not row[0].text or (are_periods and _differ_in_kind(row, below)))


def column_headers(rows: Rows) -> list[tuple[str, ...]]:
    """For each column, the texts over it from the top down. An upper text spans the blank cells beside it."""
    levels = [[cell.text for cell in row] for row in rows if not is_title(row)]
    for at, level in enumerate(levels[:-1]):
        under = [any(lower[column] for lower in levels[at + 1 :]) for column in range(len(level))]
        levels[at] = _spread(level, under, levels[-1])
    if len(levels) > 1 and (caption := _centred_caption(levels[-1][1:])):
        levels[-1][1:] = [
            own or ("" if "%" in above else caption)
            for own, above in zip(levels[-1][1:], levels[-2][1:], strict=True)
        ]
    return [tuple(dict.fromkeys(filter(None, texts))) for texts in zip(*levels, strict=True)]


def _centred_caption(level: Sequence[str]) -> str | None:
    """A text such as "(in thousands)" is of all the columns, though it covers only one or a few."""
    texts = list(filter(None, level))
    if len(set(texts)) != 1 or len(texts[0].split()) < 2 or not _MEASURE.search(texts[0]):
        return None
    return texts[0] if len(texts) == 1 or _CAPTION.match(texts[0]) else None


def _opens_header(row: Sequence[Cell], below: Rows, is_ruled: bool) -> bool:
    amounts = [cell.text for cell in row[1:] if is_amount(cell.text)]
    words = [at for at, cell in enumerate(row) if at and cell.text and not _is_figure(cell.text)]
    if not amounts:
        # A list of names and values has no header, and its first value may well be words.
        return bool(words) and (len(row) > 2 or is_ruled or not row[0].text.endswith(":"))
    if any(_holds_amounts(below, at) for at in words) or not row[0].text:
        return True
    # Sizes or rounds are plain figures. Without a rule, only their counting shows them to be headers.
    counts = [str(number) for number in range(1, len(amounts) + 1)]
    is_plain = len(amounts) > 1 and not any(map(_FORMAL_AMOUNT.search, amounts))
    return is_plain and (amounts == counts or (is_ruled and len(amounts) == len(row) - 1))


def _continues_header(row: Sequence[Cell], above: Rows, below: Rows) -> bool:
    texts = [(at, cell.text) for at, cell in enumerate(row) if at and cell.text]
    is_period = not any(_LENGTH_OF_PERIOD.fullmatch(cell.text) for own in below[:1] for cell in own)
    figures = [
        text
        for _, text in texts
        if _is_figure(text) and not (is_period and _LENGTH_OF_PERIOD.fullmatch(text))
    ]
    if figures or len(above) >= _MOST_HEADER_ROWS:
        return False
    over_amounts = [text for at, text in texts if _holds_amounts(below, at)]
    if not row[0].text or _CORNER.fullmatch(row[0].text):
        return bool(over_amounts) or _has_spans(above[-1])
    is_marked = any(_DATED.search(text) or _MEASURE.search(text) for text in over_amounts)
    if _has_spans(above[-1]) or not any(own[0].text for own in above):
        return (is_marked and _differ_in_kind(row, below)) or (bool(over_amounts) and _has_spans(above[-1]))
    # Under a finished header, a label with a lone year is a row: "Opened | 1998".
    if len(texts) == 1 and texts[0][1].isdecimal():
        return False
    return is_marked and len(over_amounts) == len(texts) and _differ_in_kind(row, below)


def _is_figure(text: str) -> bool:
    return is_amount(text) or is_placeholder(text)


def _has_spans(row: Sequence[Cell]) -> bool:
    texts = [cell.text for cell in row[1:]]
    return len(set(texts) - {""}) < len(texts)


def _holds_amounts(rows: Rows, column: int) -> bool:
    texts = [row[column].text for row in rows if row[column].text and not is_placeholder(row[column].text)]
    return 2 * sum(map(is_amount, texts)) >= max(len(texts), 1)


def _differ_in_kind(row: Sequence[Cell], below: Rows) -> bool:
    """Whether its four-digit texts are periods, such as 2023 and 2024, and no figures like 2010 and 1985."""
    years = sorted({int(cell.text) for cell in row[1:] if cell.text.isdecimal()})
    steps = {later - earlier for earlier, later in pairwise(years)}
    if len(years) > 1:
        return steps in ({1}, {5}, {10}) or (len(years) > 2 and max(steps) <= 2)
    plain = (cell.text for own in below[:2] for cell in own[1:])
    return not (years and any(len(text) == 4 and text.isdecimal() and is_amount(text) for text in plain))


def _spread(level: list[str], under: Sequence[bool], lowest: Sequence[str]) -> list[str]:
    """Converters put a spanning text in the first of its columns, or in the middle one."""
    filled = [at for at in range(1, len(level)) if level[at]]
    columns = [at for at in range(1, len(level)) if under[at] or level[at]]
    if not filled or len(filled) == len(columns):
        return level
    size, rest = divmod(len(columns), len(filled))
    is_even = not rest and all(
        at in columns[index * size : (index + 1) * size] for index, at in enumerate(filled)
    )
    spread, passed = list(level), 0
    for index, column in enumerate(columns):
        passed += passed < len(filled) and filled[passed] <= column
        if is_even:
            owner = filled[index // size]
        elif filled[0] == columns[0]:
            owner = filled[passed - 1]
        else:
            owner = min(filled[max(passed - 1, 0) : passed + 1], key=lambda at: abs(at - column))
        # What heads May and June doesn't reach back over a column of something else.
        is_apart = (
            column < owner
            and _PERIOD.search(lowest[owner])
            and lowest[column]
            and not _PERIOD.search(lowest[column])
        )
        if not level[column] and not is_apart and not _UNFINISHED.search(level[owner]):
            spread[column] = level[owner]
    return spread
