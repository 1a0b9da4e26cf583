"""The year, month, day, hour, minute or second of a value, or of a text that holds one."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Final

from nspdsl.errors import InputError
from nspdsl.language.chronology import completed_units
from nspdsl.language.failures import NoValueError
from nspdsl.printing import format_number, shorten
from nspdsl.values import Date, Duration, Number, Time

if TYPE_CHECKING:
    from nspdsl.tagging import Tag

_DATE_FIELDS: Final = ("year", "month", "day")
_LAST_YEAR: Final = 9999
_LONGEST_CACHED_TEXT: Final = 200


def field_of(holder: Number | str | Date | Time | Duration, field: str) -> int:
    """Raises `NoValueError` where the field is missing or ambiguous. A number stands for a bare year."""
    if isinstance(holder, str):
        read = _cached_field_in_text if len(holder) <= _LONGEST_CACHED_TEXT else _field_in_text
        return read(holder, field)
    if isinstance(holder, Duration):
        return completed_units(holder, field)
    if isinstance(holder, Date | Time):
        value: int | None = getattr(holder, field)
        if value is None:
            raise NoValueError(f"the {field} of {holder} is unknown")
        return value
    if isinstance(holder, int) and 0 < abs(holder) <= _LAST_YEAR:
        return holder
    raise NoValueError(f"{shorten(format_number(holder))} is not a year")


def _field_in_text(text: str, field: str) -> int:
    holders = _holders_in(text, field)
    if not holders:
        raise NoValueError(f'"{shorten(text)}" holds no {"date" if field in _DATE_FIELDS else "time"}')
    values = {field_of(holder, field) for holder in holders}
    if len(values) > 1:
        raise NoValueError(f'"{shorten(text)}" holds more than one {field}')
    return values.pop()


_cached_field_in_text = lru_cache(maxsize=4096)(_field_in_text)


def _holders_in(text: str, field: str) -> list[int | Date | Time | Duration]:
    # Imported late: a program over numbers needs no tagger.
    from nspdsl import tagging

    kind = Date if field in _DATE_FIELDS else Time
    try:
        whole, tags = tagging.read_value(text), tagging.tag(text)
    except InputError as error:
        raise NoValueError(str(error)) from None
    if isinstance(whole, Date | Time) and isinstance(whole, kind):
        return [whole]
    if isinstance(whole, Duration) or (field == "year" and isinstance(whole, int) and text.strip().isdigit()):
        return [whole]
    holders: list[int | Date | Time | Duration] = [tag.value for tag in tags if isinstance(tag.value, kind)]
    if field == "year":
        years = [tag.value for tag in tags if _is_bare_year(tag) and isinstance(tag.value, int)]
        return [*(date for date in holders if isinstance(date, Date) and date.year), *years] or holders
    return holders or [tag.value for tag in tags if kind is Time and isinstance(tag.value, Duration)]


def _is_bare_year(tag: Tag) -> bool:
    # The value counts as well as the spelling: "FY23" and the 45 of "1941-45" are years, and "1,945" is none.
    looks_like_year = re.fullmatch(r"[0-9]{2}|[0-9]{4}|(?i:.*(?:F|CY|Q|H).*[0-9])", tag.text) is not None
    return looks_like_year and tag.unit is None and isinstance(tag.value, int) and 1000 <= tag.value < 3000
