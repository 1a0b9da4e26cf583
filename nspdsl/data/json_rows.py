"""JSON Lines and JSON documents, with every digit of their numbers."""

import json
import math
import re
import sys
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, Final

from nspdsl.errors import InputError, LimitError
from nspdsl.limits import MAX_DEPTH, MAX_DIGITS
from nspdsl.printing import decimal_places, format_number, to_json
from nspdsl.values import Date, Duration, Null, Pair, Time

_BETWEEN_ITEMS: Final = re.compile(r"[\s,]*")
# NaN is how pandas spells a missing value.
_CONSTANTS: Final = {"NaN": None, "Infinity": math.inf, "-Infinity": -math.inf}


def _read_decimal(digits: str) -> float | Decimal:
    exact, nearest = Decimal(digits), float(digits)
    return nearest if Decimal(repr(nearest)) == exact else exact


def _read_integer(digits: str) -> int | Decimal:
    # Python refuses to read very long ints, and the digit limit has the better message.
    return int(digits) if len(digits) <= MAX_DIGITS else Decimal(digits)


_DECODER: Final = json.JSONDecoder(
    parse_float=_read_decimal, parse_int=_read_integer, parse_constant=_CONSTANTS.get, strict=False
)
_JSON_FAILURES: Final = (json.JSONDecodeError, RecursionError, ArithmeticError)


def decode(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except _JSON_FAILURES as error:
        raise InputError(_json_problem(error)) from None


def check_depth(data: Any) -> Any:
    """The data, unless it is nested too deeply to be copied or written."""
    level = [data]
    for _ in range(MAX_DEPTH + 1):
        if not (nested := [each for each in level if isinstance(each, dict | list)]):
            return data
        level = [item for each in nested for item in (each.values() if isinstance(each, dict) else each)]
    raise LimitError(f"nested past the limit of {MAX_DEPTH} levels")


def _json_problem(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return "not usable JSON: it is nested too deeply, or a number is out of range"


def document_items(text: str, first_line: int) -> Iterator[tuple[int, Any]]:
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
        yield line, item
    if in_array and text[position:].strip() != "]":
        raise InputError(f'line {line}: not valid JSON: the file must end with the "]" of its array')


def json_line(data: object) -> str:
    """One line of JSON. It may hold the language's values, and terminating decimals keep every digit."""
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
