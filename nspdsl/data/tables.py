"""CSV and TSV: the header among the first lines, and the cells under it."""

import csv
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Final, NamedTuple

from nspdsl.data.fields import RowFile, is_blank
from nspdsl.data.formulas import unguarded
from nspdsl.data.lines import Line
from nspdsl.errors import InputError
from nspdsl.printing import shorten

# The tab comes first, so that a table of one column keeps its commas.
_DELIMITERS: Final = "\t,;|"
_LINES_SEARCHED_FOR_HEADER: Final = 30
_LONGEST_FIELD: Final = 2**31 - 1


class _Header(NamedTuple):
    """Of several readings of the first lines, the greatest is the header."""

    fields_found: int
    has_several: bool
    height: int
    width: int
    delimiter: str
    names: list[str]


def table_rows(
    lines: Iterator[Line], file: RowFile, required: Sequence[str]
) -> Iterator[tuple[int, dict[str, str], str | None]]:
    """Each row's line, its fields, and what is wrong with it."""
    csv.field_size_limit(_LONGEST_FIELD)
    top, header = _find_header(lines, file, file.wanted(required))
    (number, text), delimiter, names = top[-header.height], header.delimiter, header.names
    check_columns(names, file, required, f"line {number}: ")
    below = chain(top[1 - header.height :], lines)
    for number, cells in _rows(below, delimiter, padded=f"{delimiter} " in text):
        if cells is None:
            yield number, {}, 'the row has a stray or unclosed quote; inside quotes, write " as ""'
        elif not all(map(is_blank, cells)) and file.field_names(cells) != names:
            fields = {name: unguarded(cell) for name, cell in zip(names, cells, strict=False) if name}
            error = file.lack([name for name in required if is_blank(fields.get(name))])
            if not all(map(is_blank, cells[len(names) :])):
                error = f"the row has more cells than the header; put cells that hold {delimiter!r} in quotes"
            yield number, fields, error


def check_columns(names: Sequence[str], file: RowFile, required: Sequence[str], where: str = "") -> None:
    if missing := next((name for name in file.wanted(required) if name not in names), None):
        own = (file.columns.get(name) or name.removeprefix("original_") for name in names if name)
        advice = "" if missing in file.columns else f" (name yours with --column {missing}=COLUMN)"
        raise InputError(
            f'{where}there is no "{file.columns.get(missing, missing)}" column; '
            f"the columns are {shorten(', '.join(own), 120)}{advice}"
        )
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise InputError(f'{where}{count} columns are named "{shorten(name)}"')


def _find_header(lines: Iterator[Line], file: RowFile, wanted: Sequence[str]) -> tuple[list[Line], _Header]:
    """The lines that were read, and the header among them. Titles and notes may stand above it."""
    top, readings = list[Line](), []
    for line in islice(lines, _LINES_SEARCHED_FOR_HEADER):
        for delimiter in _DELIMITERS:
            names = file.field_names(next(csv.reader([line[1]], delimiter=delimiter, skipinitialspace=True)))
            width = sum(map(bool, names))
            readings.append(_Header(len({*wanted} & {*names}), width > 1, -len(top), width, delimiter, names))
        top.append(line)
        best = max(readings, key=lambda each: each[:4])
        # No later line can do better, and a pipe's next one may be slow to come.
        if best.fields_found == len({*wanted}) and (best.has_several or (wanted and str(file) == "-")):
            break
    return top, best


def _rows(lines: Iterator[Line], delimiter: str, *, padded: bool) -> Iterator[tuple[int, list[str] | None]]:
    """Each row's line and cells, or None for cells that can't be told apart."""
    given_back: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        while line := given_back.popleft() if given_back else next(lines, None):
            taken.append(line)
            yield line[1]

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=padded, strict=True):
                yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error:
            # A stray quote must not swallow the rows below it. In TSV it is often just a character.
            number, text = taken[0]
            given_back.extendleft(reversed(taken[1:]))
            taken.clear()
            yield number, text.rstrip("\r\n").split("\t") if delimiter == "\t" else None
