"""Rows of results in a file: CSV or TSV if its name says so, and else JSON Lines."""

import csv
import gzip
import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, Final, TypeAlias

from nspdsl.data.atomic import replacing
from nspdsl.data.formulas import guarded
from nspdsl.data.json_rows import decode, json_line
from nspdsl.data.workbooks import WORKBOOK_SUFFIXES
from nspdsl.errors import InputError

OutputRow: TypeAlias = Mapping[str, Any]

_DELIMITERS: Final = {".csv": ",", ".tsv": "\t"}
_UNWRITTEN: Final = ".parquet", ".pq", *WORKBOOK_SUFFIXES


def delimiter_of(path: Path) -> str | None:
    """None unless the name is a table's. Raises InputError for a form that isn't written."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in _UNWRITTEN:
        raise InputError(f"can't write {path}: name it .jsonl, .csv or .tsv")
    return _DELIMITERS.get(suffix)


@contextmanager
def row_writer(path: Path) -> Iterator[Callable[[OutputRow], object]]:
    """A function that writes a row. The file appears, whole, when the block ends well."""
    delimiter = delimiter_of(path)
    with ExitStack() as stack:
        file: Any = stack.enter_context(replacing(path))
        if path.suffix.lower() == ".gz":
            file = stack.enter_context(gzip.GzipFile("", "wb", fileobj=file, mtime=0))
        # A table's header needs the fields of every row, so its rows wait on the disk.
        lines = stack.enter_context(TemporaryFile()) if delimiter else file
        yield lambda row: lines.write(f"{json_line(row)}\n".encode())
        if delimiter:
            _write_table(lines, file, delimiter)


def _write_table(lines: IO[bytes], file: Any, delimiter: str) -> None:
    def rows() -> Iterator[dict[str, str]]:
        lines.seek(0)
        for line in lines:
            yield {guarded(name): _cell(value) for name, value in decode(line.decode()).items()}

    names, is_ascii = dict[str, str](), True
    for row in rows():
        names |= row
        is_ascii = is_ascii and all(map(str.isascii, (*row, *row.values())))
    # Without the byte order mark, Excel misreads all but ASCII.
    text = io.TextIOWrapper(file, "utf-8" if is_ascii else "utf-8-sig", "backslashreplace", newline="")
    if names:
        writer = csv.DictWriter(text, sorted(names, key=lambda name: name != "id"), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows())
    text.detach()


def _cell(value: object) -> str:
    """A list of one text is that text, unless it would be read back as JSON."""
    match value:
        case None:
            return ""
        case str():
            return guarded(value)
        case [str(text)] if not text.lstrip().startswith(("[", "{")):
            return guarded(text)
    return json_line(value)
