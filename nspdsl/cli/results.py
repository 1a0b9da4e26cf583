"""The contract of `--file`, `--out` and `--html`, for every command that has them."""

from __future__ import annotations

import os
import select
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any, TypeVar

from nspdsl.cli.output import print_json, print_message
from nspdsl.data.atomic import check_writable, replace_file, replacing
from nspdsl.data.fields import Source
from nspdsl.data.json_rows import json_line
from nspdsl.data.records import Record, read_records
from nspdsl.data.row_writer import OutputRow, delimiter_of, row_writer
from nspdsl.errors import InputError
from nspdsl.progress import Tally
from nspdsl.row_tasks import RowTask, as_row
from nspdsl.viewable import Viewable

if TYPE_CHECKING:
    from nspdsl.reports import Page

_Result = TypeVar("_Result", bound=Viewable)


class Results(ExitStack):
    """Rows go to `out` or else to standard output, and onto the page `html`. Both appear if all ends well.

    A result is a row, or has `to_json`. Rows that were `paid_for` outlast a failure, in a file beside `out`.
    """

    def __init__(
        self,
        *inputs: Source | None,
        out: Path | None = None,
        html: Path | None = None,
        paid_for: bool = False,
    ) -> None:
        super().__init__()
        out = None if str(out) == "-" else out
        check_outputs(inputs, out, html)
        self._out, self._html, self._is_piped = out, html, "-" in map(str, inputs)
        self._write: Callable[[OutputRow], object] = print_json
        self._page: Page | None = None
        self._paid_for = paid_for
        self._copies: IO[bytes] | None = None
        self._progress = Tally("rows written")
        self._count, self._faults, self._first_fault = 0, 0, ""

    def __enter__(self) -> Results:
        if self._html:
            from nspdsl.reports import Page

            self._page = Page()
            self.push(self._save_page)
        if self._out and self._paid_for:
            self._copies = self.enter_context(TemporaryFile())
            self.push(self._save_unfinished)
        if self._out:
            self._write = self.enter_context(row_writer(self._out))
        self.push(self._keep_older_files)
        return self

    @property
    def has_faults(self) -> bool:
        return self._faults > 0

    def add(self, result: Any, record: Record | None = None) -> None:
        row = as_row(result, record)
        if self._copies:
            self._copies.write(f"{json_line(row)}\n".encode())
        self._write(row)
        self._count += 1
        if self._out:
            self._progress.advance()
        if self._page:
            self._page.add(result, record and record.fields.get("id"))

    def show(self, result: _Result, as_json: bool, print_plain: Callable[[_Result], None]) -> None:
        """The one result of a command without `--file`."""
        if as_json or self._out:
            self.add(result)
            return
        print_plain(result)
        self._count += 1
        if self._page:
            self._page.add(result)

    def answer(self, records: Iterable[Record], task: RowTask, batch_size: int = 1) -> None:
        """One result for each record, in order. A bad row gets an `error` and its `line`."""
        for batch in _batches(records, batch_size, self._is_piped):
            for record, result in zip(batch, task.results(batch), strict=True):
                if isinstance(result, InputError):
                    self.add(task.failure(record, result), record)
                    self._faults += 1
                    self._first_fault = self._first_fault or f"line {record.line}: {result}"
                else:
                    self.add(result, record)
        self._keep_older_files(None)
        if not self._count:
            print_message("The file holds no rows.")
        elif self._faults and self._out:
            print_message(
                f"{self._faults:,} of {self._count:,} rows got an error. The first is on {self._first_fault}"
            )

    def _keep_older_files(self, failure: object, *_: object) -> None:
        for path in filter(None, (self._out, self._html)):
            if not failure and self._faults == self._count and path.is_file() and path.stat().st_size:
                cause = self._first_fault or "there are none"
                raise InputError(f"no row gave a result, so {path} is left as it was; {cause}")

    def _save_unfinished(self, failure: object, *_: object) -> None:
        if failure and self._out and self._copies and self._count > self._faults:
            path = self._out.with_name(f"{self._out.name}.unfinished.jsonl")
            self._copies.seek(0)
            with replacing(path) as file:
                shutil.copyfileobj(self._copies, file)
            print_message(f"The {self._count - self._faults:,} rows that were finished are in {path}.")

    def _save_page(self, failure: object, *_: object) -> None:
        if self._page and self._html and not failure:
            replace_file(self._html, self._page.html().encode())


def opened(file: Source, required: Sequence[str]) -> Iterator[Record]:
    """The records. A file that can't be read is refused here, before a model loads."""
    records = read_records(file, required)
    return chain(list(islice(records, 1)), records)


def save_page(result: Viewable, path: Path | None) -> None:
    if path:
        replace_file(path, result.to_html().encode())


def check_outputs(inputs: Iterable[Source | None], *outputs: Path | None) -> None:
    """Refuses a path that can't be written, or that is an input or another output."""
    taken = {_identity(path): "standard input" if str(path) == "-" else path for path in inputs if path}
    for path in filter(None, outputs):
        refuse_dash(path)
        if (identity := _identity(path)) in taken:
            raise InputError(f"writing {path} would overwrite {taken[identity]}: choose another name")
        check_writable(path)
        delimiter_of(path)
        taken[identity] = path


def refuse_dash(output: Source | None) -> None:
    if str(output) == "-":
        raise InputError("only the rows of --out can go to standard output: give a name in place of -")


def _identity(path: Source) -> object:
    """The same for every name of one file, and for standard input if that is the file."""
    with suppress(AttributeError, OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if str(path) == "-" else os.stat(path)
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return os.path.realpath(path)


def _batches(records: Iterable[Record], size: int, is_piped: bool) -> Iterator[list[Record]]:
    """The rows before a fault in the file still get their results, and none waits for a slow pipe's next."""
    batch = []
    try:
        for record in records:
            batch.append(record)
            if len(batch) == size or (is_piped and _is_pipe_empty()):
                yield batch
                batch = []
    except InputError:
        yield batch
        raise
    if batch:
        yield batch


def _is_pipe_empty() -> bool:
    # Windows can't ask this of a pipe.
    with suppress(OSError, ValueError):
        return not select.select([sys.stdin], [], [], 0)[0]
    return False
