"""Results to standard output, and messages to standard error. Neither can carry escape codes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Final

from nspdsl.data.json_rows import json_line as json_line
from nspdsl.printing import escape_controls, format_value, shorten
from nspdsl.printing import print_message as print_message
from nspdsl.values import Value

if TYPE_CHECKING:
    from nspdsl.tagging import Prepared

_MOST_LISTED: Final = 20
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


def listed(bindings: Mapping[str, Value], prepared: "Prepared | None" = None) -> str:
    """On one line, unless they are cells, which get a line each with their row and column."""
    cells = {
        symbol: tag.cell for symbol in bindings if prepared and (tag := prepared.tag_of(symbol)) and tag.cell
    }
    parts = [
        f"{symbol} = {format_value(value)}" + (f" ({cells[symbol]})" if symbol in cells else "")
        for symbol, value in bindings.items()
    ]
    shown = parts[:_MOST_LISTED] + [f"and {len(parts) - _MOST_LISTED:,} more"] * (len(parts) > _MOST_LISTED)
    return ("\n" if cells else ", ").join(shown)


def print_details(details: Iterable[tuple[str, str | None]], indent: str = "  ") -> None:
    """Names beside their texts, which may have several lines. Those without a text are left out."""
    rows = [
        (indent + name * (not at), line)
        for name, text in details
        for at, line in enumerate((text or "").splitlines())
    ]
    if rows:
        print_table(rows)


def excerpt(text: str, parts: Sequence[tuple[int, int]]) -> str | None:
    """What a model read of the text, unless that is all of it."""
    read = [" ".join(text[start:end].split()) for start, end in parts]
    return None if read == [" ".join(text.split())] else " [...] ".join(shorten(part, 400) for part in read)
