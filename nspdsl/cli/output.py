"""Results to standard output, messages to standard error, and the contract of `--file`."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any, Final, TypeAlias, TypeVar

from nspdsl.data.records import Record
from nspdsl.errors import InputError
from nspdsl.printing import decimal_places, format_number, to_json
from nspdsl.values import Date, Duration, Null, Pair, Time

EXIT_NULL: Final = 1
EXIT_WRONG_CALL: Final = 2

Row: TypeAlias = Mapping[str, Any]
_Input = TypeVar("_Input")


def print_result(text: str) -> None:
    # Flushed here, where a closed pipe ends the command quietly, and not at exit, where it would not.
    print(text, flush=True)


def print_message(text: str) -> None:
    print(text, file=sys.stderr)


def print_json(data: object) -> None:
    """One line of JSON. It may hold the language's values, and terminating decimals keep every digit."""
    print_result(json_line(data))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Rows of cells in aligned columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print_result("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))


def print_rows(records: Iterable[Record], answer: Callable[[Record], Row], keys: Sequence[str] = ()) -> None:
    """One JSON line for each record, in order, with its `id`.

    A bad row, or one where `answer` raises `InputError`, gets an `error`, its `line`, and null for `keys`.
    """
    print_rows_in_batches(records, answer, lambda answers: answers, batch_size=1, keys=keys)


def print_rows_in_batches(
    records: Iterable[Record],
    read: Callable[[Record], _Input],
    answer_all: Callable[[list[_Input]], Iterable[Row]],
    *,
    batch_size: int,
    keys: Sequence[str] = (),
) -> None:
    """Like `print_rows`, for a model: `read` may refuse a row, and `answer_all` gets the rest of a batch."""
    remaining, is_empty = iter(records), True
    while batch := list(islice(remaining, batch_size)):
        is_empty = False
        readings = [_try_reading(record, read) for record in batch]
        inputs = [reading for reading in readings if not isinstance(reading, InputError)]
        answers = iter(answer_all(inputs) if inputs else ())
        for record, reading in zip(batch, readings, strict=True):
            identity = {"id": record.fields["id"]} if "id" in record.fields else {}
            if isinstance(reading, InputError):
                print_json({**identity, **dict.fromkeys(keys), "error": str(reading), "line": record.line})
            else:
                print_json({**identity, **next(answers)})
    if is_empty:
        print_message("The file holds no rows.")


def _try_reading(record: Record, read: Callable[[Record], _Input]) -> _Input | InputError:
    if record.error is not None:
        return InputError(record.error)
    try:
        return read(record)
    except InputError as error:
        return error


def json_line(data: object) -> str:
    # The json module can only write a number by way of a float.
    if isinstance(data, Mapping):
        return (
            "{" + ", ".join(f"{json.dumps(str(key))}: {json_line(item)}" for key, item in data.items()) + "}"
        )
    if isinstance(data, list | tuple):
        return "[" + ", ".join(map(json_line, data)) + "]"
    if isinstance(data, Fraction):
        fits_a_float = sys.float_info.min < abs(data) < sys.float_info.max
        return repr(float(data)) if fits_a_float and decimal_places(data) is None else format_number(data)
    if isinstance(data, Decimal | float):
        return str(data) if isinstance(data, Decimal) or math.isfinite(data) else "null"
    return json.dumps(to_json(data) if isinstance(data, Date | Time | Duration | Pair | Null) else data)
