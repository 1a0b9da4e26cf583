"""Bytes as text, and the limits that every reader checks as it goes."""

from nspdsl.errors import InputError, LimitError
from nspdsl.limits import MAX_DOCUMENT_BYTES, MAX_TEXT_CHARACTERS


def decode(data: bytes, encoding: str) -> str:
    """The text without a byte-order mark, and with every line end a line feed."""
    advice = "name its encoding with --encoding, such as cp1252 or utf-16"
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"line {line} is not {encoding.upper()} text; {advice}") from None
    except (LookupError, ValueError):
        raise InputError(f'"{encoding}" is no known encoding') from None
    if text.startswith("ï»¿"):
        raise InputError("its byte order mark shows that it is UTF-8; leave out --encoding")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(
            f"line {line} has a NUL, so it is not {encoding.upper()} text; if it is text, {advice}"
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def check_length(characters: int) -> None:
    if characters > MAX_TEXT_CHARACTERS:
        raise LimitError(f"its text is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters")


def check_unpacked(size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise LimitError(f"it unpacks to more than the limit of {MAX_DOCUMENT_BYTES:,} bytes")
