"""Joins each time of a stamp to its date and its offset, so that a gap across midnight or zones is right."""

import re
from dataclasses import replace
from typing import Final

from nspdsl.tagging.prose import FoundFigure
from nspdsl.values import Date, Time

_BEFORE_A_TIME: Final = re.compile(r"[T:]|[ \t|,;]{1,24}(?:at )?")
_OFFSET: Final = re.compile(
    r"(?:[.,]\d+)? ?(?P<zone>Z\b|UTC|GMT)?"
    r"(?:(?P<sign>[-+])(?P<hours>[01]?\d):?(?P<minutes>00|30|45)?(?![\d:]))?"
)


def with_dated_times(text: str, figures: list[FoundFigure]) -> list[FoundFigure]:
    """Each time with the date that stands right before it, and the offset from UTC that follows it."""
    dated = list(figures)
    for at, figure in enumerate(figures):
        if isinstance(time := figure.value, Time):
            last = figures[at - 1] if at else None
            day = last.value if last and _BEFORE_A_TIME.fullmatch(text, last.end, figure.start) else None
            date = day if isinstance(day, Date) and day.day else None
            dated[at] = figure._replace(value=replace(time, date=date, offset=_offset(text, figure)))
    return dated


def _offset(text: str, time: FoundFigure) -> int | None:
    found = _OFFSET.match(text, time.end)
    # In "09:00-10:30", the second is a time of its own.
    is_a_range = found and found["sign"] == "-" and time.end - time.start < 8 and text[time.start - 1] != "T"
    if found is None or (is_a_range and not found["zone"]) or not (found["zone"] or found["sign"]):
        return None
    return (-1 if found["sign"] == "-" else 1) * (60 * int(found["hours"] or 0) + int(found["minutes"] or 0))
