"""The one reader of input rows: JSON Lines, JSON arrays, DROP's JSON, CSV and TSV, gzipped or piped."""

from __future__ import annotations

import csv
import gzip
import io
import json
import os
import re
import sys
import zlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, islice
from typing import Any, Final, TextIO, TypeAlias

from nspdsl.data.layouts import rows_in
from nspdsl.errors import InputError
from nspdsl.limits import MAX_DIGITS
from nspdsl.printing import shorten

_Line: TypeAlias = tuple[int, str]

_ALIASES: Final = {
    "sentence1": "premise",
    "sentence2": "hypothesis",
    "gold_label": "label",
    "query_id": "id",
    # The paper's release of AWPNLI.
    "s1raw": "premise",
    "s2raw": "hypothesis",
}
# The tab comes first, so that a table of one column keeps its commas.
_DELIMITERS: Final = "\t,;|"
_LINES_SEARCHED_FOR_HEADER: Final = 30
_LONGEST_FIELD: Final = 2**31 - 1
_UNDECODED_BYTE: Final = re.compile("[\udc80-\udcff]")
_START_OF_DOCUMENT: Final = re.compile(r"\s*(\[\s*(\{|\]?\s*$)|\{\s*$)")
_FENCE: Final = re.compile(r"```\w*\s*")
# A "#" next to a delimiter is the name of a column of row numbers.
_BLANK_OR_COMMENT: Final = re.compile(r"\s*($|//|#[^\t,;|]*$)")
_BETWEEN_ITEMS: Final = re.compile(r"[\s,]*")


@dataclass(frozen=True, slots=True)
class Record:
    """A row with the line that it starts on. A bad row has an `error`, and whatever fields could be read."""

    line: int
    fields: dict[str, Any]
    error: str | None = None

    def text(self, name: str) -> str:
        """A field that must be text. Raises `InputError` if it is missing or is something else."""
        value = self.fields.get(name)
        if value is None:
            raise InputError(self.error or f'the row has no "{name}"')
        if not isinstance(value, str):
            raise InputError(f'"{name}" must be text, but is {shorten(json.dumps(value, default=float))}')
        return value

    def optional_text(self, name: str) -> str | None:
        """Like `text`, but None for a field that is missing or blank."""
        return None if _is_blank(self.fields.get(name)) else self.text(name)

    def structure(self, name: str) -> Any:
        """A list or an object, which a table's cell spells in JSON. None if the field is blank."""
        value = self.fields.get(name)
        if _is_blank(value):
            return None
        try:
            return _decode(value) if isinstance(value, str) else value
        except InputError as error:
            raise InputError(f'"{name}" is {error}') from None


def read_records(path: str | os.PathLike[str], required: Sequence[str] = ()) -> Iterator[Record]:
    """The rows of a file, or of standard input for "-", as they are read. Blank rows are left out.

    Field names are stripped and in lower case, and SNLI's names become `premise`, `hypothesis` and `label`.
    A JSON number is an int, a float, or a `Decimal` where a float would lose digits.
    Raises `InputError` for a file that can't be read, or a table that lacks a required column.
    """
    name = os.fspath(path)
    shown = "standard input" if name == "-" else name
    try:
        with _opened(name) as stream:
            yield from _records(_checked_lines(stream), name.lower().removesuffix(".gz"), required)
    except InputError as error:
        raise InputError(f"{shown}, {error}") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"can't read {shown}: {getattr(error, 'strerror', None) or error}") from None


@contextmanager
def _opened(name: str) -> Iterator[TextIO]:
    # Bytes that aren't UTF-8 pass here, to be refused with the number of their line.
    decoding: dict[str, Any] = {"encoding": "utf-8-sig", "errors": "surrogateescape", "newline": ""}
    if name == "-":
        stream = io.TextIOWrapper(sys.stdin.buffer, **decoding)
        try:
            yield stream
        finally:
            stream.detach()
    else:
        opener: Any = gzip.open if name.lower().endswith(".gz") else open
        with opener(name, "rt", **decoding) as stream:
            yield stream


def _checked_lines(stream: TextIO) -> Iterator[_Line]:
    for number, text in enumerate(stream, 1):
        if (number == 1 and "\0" in text) or _UNDECODED_BYTE.search(text):
            raise InputError(f"line {number}: this is not UTF-8 text; save the file as CSV or JSON in UTF-8")
        yield number, text


def _records(lines: Iterator[_Line], name: str, required: Sequence[str]) -> Iterator[Record]:
    lines = _without_fence(lines)
    first = next((line for line in lines if _has_content(line[1])), None)
    if first is None:
        return iter(())
    lines = chain([first], lines)
    if _START_OF_DOCUMENT.match(first[1]):
        return _document_records("".join(text for _, text in lines), first[0], required)
    if first[1].lstrip().startswith("{") or name.endswith((".jsonl", ".ndjson", ".json")):
        filled = (line for line in lines if _has_content(line[1]))
        return chain.from_iterable(_json_line_records(*line, required) for line in filled)
    return _table_records(lines, required)


def _without_fence(lines: Iterator[_Line]) -> Iterator[_Line]:
    """Rows copied from a chat or a web page come between Markdown's fences."""
    fenced = False
    for number, text in lines:
        if (fenced or number == 1) and _FENCE.fullmatch(text):
            fenced = not fenced
        else:
            yield number, text


def _has_content(text: str) -> bool:
    return not _BLANK_OR_COMMENT.match(text)


def _read_decimal(digits: str) -> float | Decimal:
    exact, nearest = Decimal(digits), float(digits)
    return nearest if Decimal(repr(nearest)) == exact else exact


def _read_integer(digits: str) -> int | Decimal:
    # Python refuses to read very long ints, and the digit limit has the better message.
    return int(digits) if len(digits) <= MAX_DIGITS else Decimal(digits)


_DECODER: Final = json.JSONDecoder(parse_float=_read_decimal, parse_int=_read_integer, strict=False)
_JSON_FAILURES: Final = (json.JSONDecodeError, RecursionError, ArithmeticError)


def _decode(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except _JSON_FAILURES as error:
        raise InputError(_json_problem(error)) from None


def _json_problem(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return "not usable JSON: it is nested too deeply, or a number is out of range"


def _json_line_records(number: int, text: str, required: Sequence[str]) -> list[Record]:
    try:
        return _json_records(number, _decode(text.rstrip().removesuffix(",")), required)
    except InputError as error:
        return [Record(number, {}, f"the row is {error}")]


def _document_records(text: str, first_line: int, required: Sequence[str]) -> Iterator[Record]:
    """The items of a JSON array, or indented objects one after another, each with its own line."""
    in_array = text.lstrip().startswith("[")
    position, counted, line = text.index("[") + 1 if in_array else 0, 0, first_line
    while True:
        if gap := _BETWEEN_ITEMS.match(text, position):
            position = gap.end()
        line, counted = line + text.count("\n", counted, position), position
        if position == len(text) or (in_array and text[position] == "]"):
            break
        try:
            item, position = _DECODER.raw_decode(text, position)
        except _JSON_FAILURES as error:
            where = first_line + error.lineno - 1 if isinstance(error, json.JSONDecodeError) else line
            raise InputError(f"line {where}: {_json_problem(error)}") from None
        yield from _json_records(line, item, required)
    if in_array and text[position:].strip() != "]":
        raise InputError(f'line {line}: not valid JSON: the file must end with the "]" of its array')


def _json_records(number: int, item: Any, required: Sequence[str]) -> list[Record]:
    return [_json_record(number, row, required) for row in rows_in(item)]


def _json_record(number: int, item: Any, required: Sequence[str]) -> Record:
    if not isinstance(item, dict):
        return Record(number, {}, "the row is not a JSON object")
    fields = dict(zip(_field_names(item), item.values(), strict=True))
    return Record(number, fields, _lack([name for name in required if fields.get(name) is None]))


def _table_records(lines: Iterator[_Line], required: Sequence[str]) -> Iterator[Record]:
    csv.field_size_limit(_LONGEST_FIELD)
    top = list(islice(lines, _LINES_SEARCHED_FOR_HEADER))
    index, delimiter, names = _find_header(top, required)
    number, header = top[index]
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise InputError(f'line {number}: {count} columns are named "{shorten(name)}"')
    for number, cells in _rows(chain(top[index + 1 :], lines), delimiter, padded=f"{delimiter} " in header):
        if cells is None:
            yield Record(number, {}, 'the row has a stray or unclosed quote; inside quotes, write " as ""')
        elif not all(map(_is_blank, cells)) and _field_names(cells) != names:
            fields = {name: cell for name, cell in zip(names, cells, strict=False) if name}
            error = _lack([name for name in required if _is_blank(fields.get(name))])
            if not all(map(_is_blank, cells[len(names) :])):
                error = f"the row has more cells than the header; put cells that hold {delimiter!r} in quotes"
            yield Record(number, fields, error)


def _find_header(top: Sequence[_Line], required: Sequence[str]) -> tuple[int, str, list[str]]:
    """The header's index, its delimiter and its names. Titles and notes may stand above it."""
    readings = [
        (index, delimiter, _field_names(next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))))
        for index, (_, text) in enumerate(top)
        for delimiter in _DELIMITERS
    ]

    def likeness(reading: tuple[int, str, list[str]]) -> tuple[int, bool, int, int]:
        index, _, names = reading
        named = sum(map(bool, names))
        return len(set(required) & set(names)), named > 1, -index, named

    index, delimiter, names = max(readings, key=likeness)
    if missing := [name for name in required if name not in names]:
        found = shorten(", ".join(filter(None, names)), 120)
        raise InputError(f'line {top[index][0]}: there is no "{missing[0]}" column; the columns are {found}')
    return index, delimiter, names


def _rows(lines: Iterator[_Line], delimiter: str, *, padded: bool) -> Iterator[tuple[int, list[str] | None]]:
    """Each row's line and cells, or None for cells that can't be told apart."""
    given_back: deque[_Line] = deque()
    taken: list[_Line] = []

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


def _field_names(given: Iterable[str]) -> list[str]:
    names = [name.strip().lower() for name in given]
    return [name if _ALIASES.get(name) in names else _ALIASES.get(name, name) for name in names]


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _lack(missing: Sequence[str]) -> str | None:
    return "the row has no " + " and no ".join(f'"{name}"' for name in missing) if missing else None
