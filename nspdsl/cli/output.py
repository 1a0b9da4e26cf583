"""Results to standard output, and messages to standard error. Neither can carry escape codes."""

from collections.abc import Mapping, Sequence
from typing import Final

from nspdsl.data.json_rows import json_line as json_line
from nspdsl.printing import escape_controls, format_value, shorten
from nspdsl.printing import print_message as print_message
from nspdsl.values import Value

EXIT_NULL: Final = 1
EXIT_WRONG_CALL: Final = 2


def print_result(text: str) -> None:
    # Flushed here, where a closed pipe ends the command quietly, and not at exit, where it would not.
    print(escape_controls(text), flush=True)


def print_json(data: object) -> None:
    print_result(json_line(data))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Rows of cells in aligned columns."""
    rows = [list(map(escape_controls, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print_result("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))


def listed(bindings: Mapping[str, Value]) -> str:
    return ", ".join(f"{symbol} = {format_value(value)}" for symbol, value in bindings.items())


def excerpt(text: str, parts: Sequence[tuple[int, int]]) -> str | None:
    """What a model read of the text, unless that is all of it."""
    read = [" ".join(text[start:end].split()) for start, end in parts]
    return None if read == [" ".join(text.split())] else " [...] ".join(shorten(part, 400) for part in read)
