"""Choose a file's reader, and turn whatever goes wrong into one line."""

import logging
import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Final

from nspdsl.documents.plain import check_length, decode
from nspdsl.errors import InputError, LimitError
from nspdsl.limits import MAX_DOCUMENT_BYTES

_TEXT_SUFFIXES: Final = ".txt", ".md", ".markdown", ".csv", ".tsv"
_HTML_SUFFIXES: Final = ".html", ".htm", ".xhtml"
_OFFICE_SUFFIXES: Final = ".docx", ".docm", ".xlsx", ".xlsm"
_HTML_START: Final = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|body|table)\b",
    re.IGNORECASE | re.DOTALL,
)
_OLE_MARK: Final = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_LIBRARIES: Final = {
    "HTML": ("lxml", "cssselect"),
    "Office": ("lxml", "cssselect", "mammoth", "openpyxl"),
    "PDF": ("pdfminer",),
}


def read_document(path: str | os.PathLike[str], *, encoding: str = "utf-8") -> str:
    """The text of a local file, or of standard input for "-". A tag's offsets count in this text.

    Text, Markdown, CSV and TSV come back as they are, but for a byte-order mark and line ends. They are UTF-8
    unless `encoding` names another. HTML, Word, Excel and PDF need the `documents` extra, and their tables
    become Markdown. Raises `InputError` for a file that can't be read, and `LimitError` for one too large.
    """
    name = os.fspath(path)
    with _naming("standard input" if name == "-" else name):
        return _checked_text(_bytes_of(name), name, encoding)


def document_text(data: bytes, name: str, encoding: str = "utf-8") -> str:
    """As `read_document`, for a file's content. Its `name` only tells its form."""
    with _naming(name or "the document"):
        return _checked_text(data, name, encoding)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"can't read {name}: {error}") from None


def _checked_text(data: bytes, name: str, encoding: str) -> str:
    text = _text_of(data, Path(name).suffix.lower(), encoding)
    check_length(len(text))
    return text


def _bytes_of(name: str) -> bytes:
    if os.path.isdir(name):
        raise InputError("it is a folder; give one file")
    try:
        if name == "-":
            data = sys.stdin.buffer.read(MAX_DOCUMENT_BYTES + 1)
        else:
            with open(name, "rb") as stream:
                data = stream.read(MAX_DOCUMENT_BYTES + 1)
    except (OSError, ValueError) as error:
        if re.match(r"(?:https?|ftp):/", name):
            raise InputError("nothing is fetched; save the document and give its file") from None
        raise InputError(getattr(error, "strerror", None) or error) from None
    if len(data) > MAX_DOCUMENT_BYTES:
        raise LimitError(f"it is larger than the limit of {MAX_DOCUMENT_BYTES:,} bytes")
    return data


def _text_of(data: bytes, suffix: str, encoding: str) -> str:
    if data.startswith(_OLE_MARK):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError("it is encrypted; save a copy without the password")
        raise InputError("it is in an old Office format; save it as .docx or .xlsx")
    if data.startswith(b"{\\rtf"):
        raise InputError("it is in Rich Text Format; save it as .docx")
    if data.startswith(b"PK\x03\x04") or suffix in _OFFICE_SUFFIXES:
        kind = "Office"
    elif data.startswith(b"%PDF-") or suffix == ".pdf":
        kind = "PDF"
    elif suffix in _HTML_SUFFIXES or (suffix not in _TEXT_SUFFIXES and _HTML_START.match(data)):
        kind = "HTML"
    else:
        return decode(data, encoding)
    if not all(map(find_spec, _LIBRARIES[kind])):
        raise InputError(
            f'{kind} files need the documents extra: run pip install ".[documents]" in the nspdsl folder'
        )
    try:
        with _quiet_libraries():
            text = _convert(kind, data, encoding)
    except InputError:
        raise
    except Exception:
        # The libraries raise whatever a broken structure trips over, from KeyError to AssertionError.
        raise InputError(f"it is damaged, or is no {kind} file") from None
    if not text.strip():
        raise InputError("it holds no text")
    return text + "\n"


def _convert(kind: str, data: bytes, encoding: str) -> str:
    if kind == "PDF":
        from nspdsl.documents.pdf import pdf_text

        return pdf_text(data)
    if kind == "HTML":
        from nspdsl.documents.html import declared_encoding, html_text

        return html_text(decode(data, declared_encoding(data) if encoding == "utf-8" else encoding))
    from nspdsl.documents import archive, excel, word

    parts = archive.unpack(data)
    content_types = parts.get("[Content_Types].xml", b"")
    if b"wordprocessingml" in content_types and "xl/workbook.xml" not in parts:
        return word.word_text(parts)
    if "xl/workbook.xml" in parts:
        return excel.excel_text(parts)
    raise InputError("it is an archive, but no Word (.docx) or Excel (.xlsx) file")


@contextmanager
def _quiet_libraries() -> Iterator[None]:
    logger = logging.getLogger("pdfminer")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)
