"""CSV and TSV: the header among the first lines, and the rows under it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from typing import Final, NamedTuple

from nspdsl.data.cells import first_row, split_rows
from nspdsl.data.fields import RowFile, is_blank
from nspdsl.data.formulas import unguarded
from nspdsl.data.lines import Line
from nspdsl.errors import InputError
from nspdsl.printing import print_message, shorten

# The tab comes first, so that a table of one column keeps its commas.
_DELIMITERS: Final = "\t,;|"
_LINES_SEARCHED_FOR_HEADER: Final = 30
_MOST_NOTES: Final = 10


class _Header(NamedTuple):
    """The lines `start:stop`, read as the names of columns."""

    fields_found: int
    width: int
    start: int
    stop: int
    delimiter: str
    names: list[str]


def table_rows(
    lines: Iterator[Line], file: RowFile, required: Sequence[str]
) -> Iterator[tuple[int, dict[str, str], str | None]]:
    """Each row's line, its fields, and what is wrong with it. Skipped lines get a message, unless blank."""
    notes = count(1)

    def note(text: str) -> None:
        if (place := next(notes)) <= _MOST_NOTES:
            print_message(f"{file.label}, {text}" + " (no more of these are shown)" * (place == _MOST_NOTES))

    search = _HeaderSearch(lines, file, file.wanted(required))
    header, top = search.best(), search.top
    (number, text), delimiter, names = top[header.start], header.delimiter, header.names
    check_columns(names, file, required, f"line {number}: ")
    if any(title.strip(f'{_DELIMITERS}" \r\n') for _, title in top[: header.start]):
        note(f"line {number}: this is read as the header, and the lines above it as titles")
    below = chain(top[header.stop :], lines)
    for number, cells in split_rows(below, delimiter, len(names), note, padded=f"{delimiter} " in text):
        if cells is None:
            yield number, {}, 'the row has a stray or unclosed quote; inside quotes, write " as ""'
        elif header.width > 1 and file.field_names(cells) == names:
            note(f"line {number}: this repeats the header, and is skipped")
        elif not all(map(is_blank, cells)):
            fields = {name: unguarded(cell) for name, cell in zip(names, cells, strict=False) if name}
            error = file.lack([name for name in required if is_blank(fields.get(name))])
            if not all(map(is_blank, cells[len(names) :])):
                error = f"the row has more cells than the header; put cells that hold {delimiter!r} in quotes"
            yield number, fields, error


def has_columns(lines: Iterator[Line], file: RowFile, required: Sequence[str]) -> bool:
    """Whether a header among the first lines names all the fields."""
    wanted = file.wanted(required)
    return _HeaderSearch(lines, file, wanted).best().fields_found == len({*wanted})


def check_columns(names: Sequence[str], file: RowFile, required: Sequence[str], where: str = "") -> None:
    if missing := next((name for name in file.wanted(required) if name not in names), None):
        own = (file.columns.get(name) or name.removeprefix("original_") for name in names if name)
        advice = "" if missing in file.columns else f" (name yours with --column {missing}=COLUMN)"
        raise InputError(
            f'{where}there is no "{file.columns.get(missing, missing)}" column; '
            f"the columns are {shorten(', '.join(own), 120)}{advice}"
        )
    for name, uses in Counter(filter(None, names)).items():
        if uses > 1:
            raise InputError(f'{where}{uses} columns are named "{shorten(name)}"')


class _HeaderSearch:
    """Reads no more lines than it needs, since a pipe's next may be slow to come. `top` holds those read."""

    def __init__(self, lines: Iterator[Line], file: RowFile, wanted: Sequence[str]) -> None:
        self.top: list[Line] = []
        self._lines, self._file, self._wanted = islice(lines, _LINES_SEARCHED_FOR_HEADER), file, {*wanted}

    def best(self) -> _Header:
        """The first line that names every field. Failing that, the nearest to it."""
        tried, headers = list[_Header](), self._headers()
        for header in headers:
            if tried and self._is_a_row_under(header, tried[-1]):
                tried.append(header._replace(fields_found=0))
                continue
            if header.fields_found == len(self._wanted) and (self._wanted or header.width > 1):
                may_be_title = header.width == 1 and str(self._file) != "-"
                return (self._under_title(headers) if may_be_title else None) or header
            tried.append(header)
        return max(tried, key=lambda each: (each.fields_found, each.width > 1))

    def _is_a_row_under(self, line: _Header, above: _Header) -> bool:
        """A title is narrower than its table, so this one's cell only happens to be a field's name."""
        is_alike = line.delimiter == above.delimiter and self._is_padded(line) == self._is_padded(above)
        return is_alike and above.width >= line.width > 1

    def _is_padded(self, line: _Header) -> bool:
        return f"{line.delimiter} " in self.top[line.start][1]

    def _under_title(self, headers: Iterator[_Header]) -> _Header | None:
        """A title may be a field's name, as in "Text". Then a header follows, and all its rows fit it."""
        header = next((each for each in headers if each.width), None)
        if header is None or header.fields_found < len(self._wanted) or header.width == 1:
            return None
        if self._is_padded(header) and self.top[header.start - 1][1].strip():
            return None
        rows = [self._read(each.start, header.delimiter) for each in headers if each.width]
        return header if rows and all(len(row.names) == len(header.names) for row in rows) else None

    def _headers(self) -> Iterator[_Header]:
        start = 0
        while self._has_line(start):
            readings = [self._read(start, delimiter) for delimiter in _DELIMITERS]
            yield max(readings, key=lambda each: (each.fields_found, each.width))
            start += 1

    def _read(self, start: int, delimiter: str) -> _Header:
        stop = start

        def feed() -> Iterator[str]:
            nonlocal stop
            while self._has_line(stop):
                stop += 1
                yield self.top[stop - 1][1]

        names = self._file.field_names(first_row(feed(), delimiter, padded=True, strict=False) or ())
        return _Header(len(self._wanted & {*names}), sum(map(bool, names)), start, stop, delimiter, names)

    def _has_line(self, index: int) -> bool:
        if index == len(self.top):
            self.top += islice(self._lines, 1)
        return index < len(self.top)
