"""The cells of delimited lines, where a quote may enclose a cell or be just a character."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Final

from nspdsl.data.lines import Line
from nspdsl.limits import MAX_LINE_CHARACTERS

_ID: Final = re.compile(r"\S*\d\S*")
_SERIAL_NUMBER: Final = re.compile(r"([A-Za-z_-]{0,12})([0-9]{1,18})")


def first_row(texts: Iterable[str], delimiter: str, *, padded: bool, strict: bool) -> list[str] | None:
    """The cells of the first row, which may take several lines. None if its quotes are wrong."""
    # The limit is the whole process's, so it is put back.
    limit = csv.field_size_limit(MAX_LINE_CHARACTERS)
    try:
        return next(csv.reader(texts, delimiter=delimiter, skipinitialspace=padded, strict=strict), [])
    except csv.Error:
        return None
    finally:
        csv.field_size_limit(limit)


def split_rows(
    lines: Iterator[Line], delimiter: str, width: int, note: Callable[[str], None], *, padded: bool
) -> Iterator[tuple[int, list[str] | None]]:
    """Each row's line and cells, or None for cells that can't be told apart.

    `note` is told of lines that could be one row with a quoted cell, or several rows of this `width`.
    """
    given_back: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        while line := given_back.popleft() if given_back else next(lines, None):
            taken.append(line)
            yield line[1]

    while True:
        cells = first_row(feed(), delimiter, padded=padded, strict=True)
        if not taken:
            return
        number, text = taken[0]
        unquoted = text.rstrip("\r\n").split(delimiter)
        if cells and len(taken) > 1 and (starts := _starts_of_rows(taken, delimiter, width, padded)):
            # Tab-separated files often have no quoting, while in CSV it is the rule.
            is_stray = len(cells) != width or (width > 1 and (delimiter == "\t" or _counts_up(starts)))
            readings = f"{len(starts):,} rows with stray quotes", "one row with a quoted cell"
            chosen, other = readings if is_stray else reversed(readings)
            note(f"line {number}: lines {number} to {taken[-1][0]} are read as {chosen}, but may be {other}")
            cells = None if is_stray else cells
        elif cells and delimiter == "\t" and len(taken) == 1 and len(cells) < width == len(unquoted):
            cells = unquoted
        if cells is None:
            # A stray quote must not swallow the rows below it.
            given_back.extendleft(reversed(taken[1:]))
            cells = unquoted if delimiter == "\t" else None
        taken.clear()
        yield number, cells


def _starts_of_rows(lines: list[Line], delimiter: str, width: int, padded: bool) -> list[str]:
    """The first cell of each line, if every line would also be a whole row on its own."""
    texts = [text for _, text in lines if text.strip()]
    starts = [text.partition(delimiter)[0].strip() for text in texts]
    if width > 1 and delimiter in texts[-1] and _counts_up(starts):
        return starts
    is_prose = delimiter != "\t" and not padded and all(f"{delimiter} " in text for text in texts[1:])
    # Only a program that quotes its cells doubles the quotes in them.
    if is_prose or any('""' in text or not _is_whole_row(text, delimiter, width) for text in texts):
        return []
    lacks_ids = width > 1 and _ID.fullmatch(starts[0]) and not all(map(_ID.fullmatch, starts))
    return [] if lacks_ids else starts


def _is_whole_row(text: str, delimiter: str, width: int) -> bool:
    """Between tabs, which prose seldom has, the last cells may be missing or idle."""
    return text.count(delimiter) == width - 1 or (delimiter == "\t" and 0 < text.rstrip().count("\t") < width)


def _counts_up(cells: list[str]) -> bool:
    """Whether the last id is as far past the first as it would be with a row on each line."""
    first, last = (_SERIAL_NUMBER.fullmatch(cell) for cell in (cells[0], cells[-1]))
    return bool(first and last and first[1] == last[1] and int(last[2]) - int(first[2]) == len(cells) - 1 > 0)
