"""Checks and reads the tags that a training row brings with it."""

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Final

from nspdsl.errors import InputError
from nspdsl.printing import to_json
from nspdsl.tagging.literals import read_value
from nspdsl.tagging.numerals import checked_number
from nspdsl.tagging.tags import Tag
from nspdsl.values import Date, Type, Value, type_of

_SYMBOL: Final = re.compile(r"[A-Z](?:0|[1-9][0-9]{0,8})")
_KEYS: Final = ("symbol", "start", "end", "value")


def read_supplied_tags(rows: object, sources: Mapping[str, str]) -> dict[str, list[Tag]]:
    """The tags of each source text, in text order, under the same symbol letters as `sources`."""
    if isinstance(rows, str) or not isinstance(rows, Sequence):
        raise InputError(f"tags must be a list of objects with {', '.join(_KEYS)}, not {type(rows).__name__}")
    found: dict[str, list[Tag]] = {prefix: [] for prefix in sources}
    symbols: set[str] = set()
    for position, row in enumerate(rows, 1):
        tag = _read_tag(row, position, sources)
        if tag.symbol in symbols:
            raise InputError(f"tag {tag.symbol} is given twice")
        symbols.add(tag.symbol)
        found[tag.symbol[0]].append(tag)
    for tags in found.values():
        tags.sort(key=lambda tag: tag.start)
        for earlier, later in pairwise(tags):
            if later.start < earlier.end:
                raise InputError(f"tags {earlier.symbol} and {later.symbol} overlap")
    return found


def _read_tag(row: object, position: int, sources: Mapping[str, str]) -> Tag:
    if not isinstance(row, Mapping):
        raise InputError(
            f"tag {position} must be an object with {', '.join(_KEYS)}, not {type(row).__name__}"
        )
    if missing := [key for key in _KEYS if key not in row]:
        raise InputError(f"tag {position} has no {' or '.join(missing)}")
    symbol, start, end = row["symbol"], row["start"], row["end"]
    if not isinstance(symbol, str) or not _SYMBOL.fullmatch(symbol) or symbol[0] not in sources:
        raise InputError(
            f"tag {position} has the symbol {symbol!r}; these texts take {' or '.join(sources)} and a number"
        )
    source = sources[symbol[0]]
    if type(start) is not int or type(end) is not int or not 0 <= start < end <= len(source):
        raise InputError(
            f"tag {symbol} runs from {start!r} to {end!r}; "
            f"expected whole numbers with 0 <= start < end <= {len(source)}, the length of its text"
        )
    value = _read_value(row["value"], symbol, source[start:end])
    if row.get("type") == Type.DATE and isinstance(value, int) and value:  # a lone year prints as a number
        value = Date(value)
    notes = (_optional_text(row, key, symbol) for key in ("unit", "qualifier", "row", "column"))
    return Tag(symbol, source[start:end], start, end, type_of(value), value, *notes)


def _read_value(given: object, symbol: str, span: str) -> Value:
    if isinstance(given, float) and math.isfinite(given):
        # JSON can't hold two-thirds, but the span that it was read from still does.
        spelled = read_value(span)
        if isinstance(spelled, Fraction) and to_json(spelled) == given:
            return spelled
        return checked_number(Fraction(repr(given)))
    if isinstance(given, int | Fraction) and not isinstance(given, bool):
        return checked_number(given)
    value = read_value(given) if isinstance(given, str) else None
    if value is None:
        raise InputError(f"tag {symbol} has the value {given!r}; expected a number, date, time or duration")
    return value


def _optional_text(row: Mapping[str, object], key: str, symbol: str) -> str | None:
    given = row.get(key)
    if given is None or isinstance(given, str):
        return given
    raise InputError(f"tag {symbol} has the {key} {given!r}; expected text or null")
