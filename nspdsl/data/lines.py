"""The numbered lines of a text file, which may be gzipped, or of standard input."""

import gzip
import io
import re
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Final, TextIO, TypeAlias

from nspdsl.data.fields import RowFile
from nspdsl.errors import InputError, LimitError
from nspdsl.limits import MAX_LINE_CHARACTERS

Line: TypeAlias = tuple[int, str]

_UNDECODED_BYTE: Final = re.compile("[\udc80-\udcff]")
_OTHER_FORMS: Final = {
    "\x1f\udc8b": ("gzipped", ".gz"),
    "PK\x03\x04": ("zipped, as a workbook is", ".xlsx"),
    "PAR1\x15": ("Parquet", ".parquet"),
}
_PIECE: Final = 2**20


def read_lines(file: RowFile) -> Generator[Line, None, None]:
    """Each line with its ending. Raises `InputError` at one that is too long, or in another encoding."""
    undecodable = (
        f"this is not {file.encoding} text; name its encoding, as in --encoding cp1252 or --encoding utf-16"
    )
    try:
        with _opened(str(file), file.encoding) as stream:
            for number, text in enumerate(iter(partial(_next_line, stream), ""), 1):
                if text is None:
                    raise LimitError(
                        f"line {number}: it is longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
                    )
                if number == 1:
                    _refuse_other_forms(text)
                if (number == 1 and "\0" in text) or _UNDECODED_BYTE.search(text):
                    raise InputError(f"line {number}: {undecodable}")
                # Files that were joined end to end have a byte order mark at each seam.
                yield number, text.removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(undecodable) from None


def _refuse_other_forms(first_line: str) -> None:
    if first_line.startswith("ï»¿"):
        raise InputError("line 1: its byte order mark shows that this is UTF-8; leave out --encoding")
    for mark, (form, suffix) in _OTHER_FORMS.items():
        if first_line.startswith(mark):
            raise InputError(f"line 1: this is {form}; give it as a file whose name ends in {suffix}")


def _next_line(stream: TextIO) -> str | None:
    """None for a line past the limit, which is read in pieces so that it is never held twice."""
    pieces, length = list[str](), 0
    while length <= MAX_LINE_CHARACTERS:
        if pieces and (len(pieces[-1]) < _PIECE or pieces[-1].endswith(("\n", "\r"))):
            return "".join(pieces)
        pieces.append(stream.readline(_PIECE))
        length += len(pieces[-1])
    return None


@contextmanager
def _opened(name: str, encoding: str) -> Iterator[TextIO]:
    # Undecodable bytes pass here, to be refused with the number of their line.
    decoding: dict[str, Any] = {"encoding": encoding, "errors": "surrogateescape", "newline": ""}
    if name == "-":
        if sys.stdin is None:
            raise InputError("it is closed")
        stream = io.TextIOWrapper(sys.stdin.buffer, **decoding)
        try:
            yield stream
        finally:
            stream.detach()
    else:
        opener: Any = gzip.open if name.lower().endswith(".gz") else open
        with opener(name, "rt", **decoding) as stream:
            yield stream
