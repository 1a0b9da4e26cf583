"""Figures that stand for a run of years: "the 1970s", "her 30s", "the 18th century", "'08"."""

import re
from typing import Final

from nspdsl.tagging import Tag

_DECADE: Final = re.compile(r"\d{1,3}0['’]?s")
_CENTURY: Final = re.compile(r"[ -]century\b(?! B\.?C)", re.IGNORECASE)
_SHORT_YEAR: Final = re.compile(r"(?<=\s['’‘])\d\d(?!['’\w])")
_LATEST_SHORT_YEAR: Final = 49


def era_of(figure: Tag, text: str) -> range | None:
    value = figure.value
    if not isinstance(value, int) or figure.unit or figure.qualifier:
        return None
    if _DECADE.fullmatch(figure.text):
        return range(value, value + (10 if value % 100 else 100))
    if _CENTURY.match(text, figure.end):
        return range(100 * (value - 1), 100 * value + 1)
    if _SHORT_YEAR.match(text, figure.start):
        year = value + (2000 if value <= _LATEST_SHORT_YEAR else 1900)
        return range(year, year + 1)
    return None
