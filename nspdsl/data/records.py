"""The one reader of input rows: JSON Lines, JSON, CSV, TSV, workbooks and Parquet, gzipped or piped."""

import json
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, starmap
from typing import Any, Final, TypeVar

from nspdsl.data.fields import RowFile, Source, is_blank
from nspdsl.data.json_rows import check_depth, decode, document_items
from nspdsl.data.layouts import rows_in
from nspdsl.data.lines import Line, read_lines
from nspdsl.data.parquet import parquet_items
from nspdsl.data.tables import table_rows
from nspdsl.data.workbooks import WORKBOOK_SUFFIXES, workbook_lines
from nspdsl.errors import InputError
from nspdsl.printing import shorten

_Row = TypeVar("_Row")

_START_OF_DOCUMENT: Final = re.compile(r"\s*(\[\s*(\{|\]?\s*$)|\{\s*$)")
_FENCE: Final = re.compile(r"```\w*\s*")
# A "#" next to a delimiter is the name of a column of row numbers.
_BLANK_OR_COMMENT: Final = re.compile(r"\s*($|//|#[^\t,;|]*$)")


@dataclass(frozen=True, slots=True)
class Record:
    """A row with the line that it starts on. A bad row has an `error`, and whatever fields could be read."""

    line: int
    fields: dict[str, Any]
    error: str | None = None

    def check(self) -> None:
        """Raises `InputError` for a bad row."""
        if self.error:
            raise InputError(self.error)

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
        return None if is_blank(self.fields.get(name)) else self.text(name)

    def word(self, name: str) -> str:
        """A label or a count in lower case, without the ".0" that pandas gives it. "" if it is missing."""
        value = self.fields.get(name)
        return "" if value is None else str(value).strip().lower().removesuffix(".0")

    def structure(self, name: str) -> Any:
        """A list or an object, which a table's cell spells in JSON. None if the field is blank."""
        value = self.fields.get(name)
        if is_blank(value):
            return None
        try:
            return check_depth(decode(value)) if isinstance(value, str) else value
        except InputError as error:
            raise InputError(f'"{name}" is {error}') from None


def read_records(path: Source, required: Sequence[str] = ()) -> Iterator[Record]:
    """The rows of a file, or of standard input for "-", as they are read. Blank rows are left out.

    Field names are stripped and in lower case, and SNLI's names become `premise`, `hypothesis` and `label`.
    A JSON number is an int, a float, or a `Decimal` where a float would lose digits.
    Raises `InputError` for a file that can't be read, or a table that lacks a required column.
    """
    file = path if isinstance(path, RowFile) else RowFile(path)
    name = str(file)
    try:
        if name.lower().endswith((".parquet", ".pq")):
            for number, item in enumerate(parquet_items(file, required), 1):
                yield from _json_records(file, required, number, item)
            return
        if name.lower().endswith(WORKBOOK_SUFFIXES):
            if first := next(rows := workbook_lines(file, required), None):
                yield from starmap(Record, table_rows(chain([first], rows), file, required))
            return
        with closing(read_lines(file)) as lines:
            yield from _records(lines, file, required)
    except InputError as error:
        raise InputError(f"{file.label}, {error}") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"can't read {file.label}: {getattr(error, 'strerror', None) or error}") from None


def records_in(items: Sequence[Any], required: Sequence[str]) -> list[Record]:
    """The rows of decoded JSON. Each has its item's number for a line."""
    numbered = (_json_records(RowFile("-"), required, *each) for each in enumerate(items, 1))
    return list(chain.from_iterable(numbered))


def read_rows(path: Source, required: Sequence[str], read: Callable[[Record], _Row]) -> Iterator[_Row]:
    """What `read` makes of each record. An `InputError` from it ends the file, and names the line."""
    for record in read_records(path, required):
        try:
            yield read(record)
        except InputError as error:
            raise InputError(f"{path}, line {record.line}: {error}") from error


def _records(lines: Iterator[Line], file: RowFile, required: Sequence[str]) -> Iterator[Record]:
    lines = _without_fence(lines)
    first = next((line for line in lines if _has_content(line[1])), None)
    if first is None:
        return iter(())
    lines = chain([first], lines)
    is_document = bool(_START_OF_DOCUMENT.match(first[1]))
    if not is_document and first[1].lstrip().startswith("{"):
        is_document, lines = _opens_long_object(lines)
    if is_document:
        items = document_items("".join(text for _, text in lines), first[0])
        return chain.from_iterable(starmap(partial(_json_records, file, required), items))
    is_json = str(file).lower().removesuffix(".gz").endswith((".jsonl", ".ndjson", ".json"))
    if is_json or first[1].lstrip().startswith("{"):
        filled = (line for line in lines if _has_content(line[1]))
        return chain.from_iterable(starmap(partial(_json_line_records, file, required), filled))
    return starmap(Record, table_rows(lines, file, required))


def _opens_long_object(lines: Iterator[Line]) -> tuple[bool, Iterator[Line]]:
    """Whether the first line's object ends on a later line, as when it is indented; and the lines again."""
    top = [next(lines)]
    with suppress(InputError):
        decode(top[0][1].rstrip().removesuffix(","))
        return False, chain(top, lines)
    for line in lines:
        top.append(line)
        # A brace at the margin opens the next row.
        if line[1].startswith("{"):
            break
    with suppress(InputError):
        next(document_items("".join(text for _, text in top), 1))
        return True, chain(top, lines)
    return False, chain(top, lines)


def _without_fence(lines: Iterator[Line]) -> Iterator[Line]:
    """Rows copied from a chat or a web page come between Markdown's fences."""
    fenced = False
    for number, text in lines:
        if (fenced or number == 1) and _FENCE.fullmatch(text):
            fenced = not fenced
        else:
            yield number, text


def _has_content(text: str) -> bool:
    return not _BLANK_OR_COMMENT.match(text)


def _json_line_records(file: RowFile, required: Sequence[str], number: int, text: str) -> list[Record]:
    try:
        return _json_records(file, required, number, decode(text.rstrip().removesuffix(",")))
    except InputError as error:
        return [Record(number, {}, f"the row is {error}")]


def _json_records(file: RowFile, required: Sequence[str], number: int, item: Any) -> list[Record]:
    return [_json_record(file, required, number, row) for row in rows_in(item)]


def _json_record(file: RowFile, required: Sequence[str], number: int, item: Any) -> Record:
    if not isinstance(item, dict):
        return Record(number, {}, "the row is not a JSON object")
    try:
        check_depth(item)
    except InputError as error:
        return Record(number, {}, f"the row is {error}")
    names = file.field_names(item)
    fields = dict(zip(names, item.values(), strict=True))
    if repeated := next((name for name in required if names.count(name) > 1), None):
        return Record(number, fields, f'the row has more than one "{repeated}"')
    missing = [name for name in required if fields.get(name) is None]
    return Record(number, fields, file.lack(missing or [n for n in file.wanted(()) if n not in fields]))
