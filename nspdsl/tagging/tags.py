"""What the tagger returns."""

import re
from dataclasses import dataclass
from functools import lru_cache

from nspdsl.errors import InputError, LimitError
from nspdsl.limits import MAX_TEXT_CHARACTERS
from nspdsl.printing import to_json
from nspdsl.tagging.periods import Period, find_periods
from nspdsl.values import Type, Value

_YEAR = re.compile(r"(?<![\d.,$£€])(?:19|20)\d\d(?![.,]?\d)")


@dataclass(frozen=True, slots=True)
class Tag:
    """A value found in a text, where `text` is `source[start:end]`.

    In a table, `row` and `column` are the texts of its cell's headers.
    """

    symbol: str
    text: str
    start: int
    end: int
    type: Type
    value: Value
    unit: str | None = None
    qualifier: str | None = None
    row: str | None = None
    column: str | None = None

    @property
    def cell(self) -> str | None:
        """Its row and column as one text, to show beside its value."""
        return " | ".join(filter(None, (self.row, self.column))) or None

    @property
    def period(self) -> Period | None:
        """The year, quarter or half that its headers name, or that it names itself, as "FY23" does."""
        if self.row or self.column:
            return _period_of(self.column or "", self.row or "")
        return (
            _period_of(self.text)
            if self.type is Type.NUMBER and not self.text.isdecimal() and not self.unit
            else None
        )

    def to_json(self) -> dict[str, object]:
        return {
            "symbol": self.symbol,
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "type": self.type.value,
            "value": to_json(self.value),
            "unit": self.unit,
            "qualifier": self.qualifier,
            "row": self.row,
            "column": self.column,
            "period": None if self.period is None else str(self.period),
        }


def check_length(text: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"expected a text, but got {type(text).__name__}")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise LimitError(f"the text has {len(text):,} characters, past the limit of {MAX_TEXT_CHARACTERS:,}")


@lru_cache(maxsize=4096)
def _period_of(*texts: str) -> Period | None:
    """The year and the part may stand in different headers. One with two years names no period."""
    periods = [period for text in texts for _, _, period in find_periods(text)]
    years = (
        {period.year for _, _, period in find_periods(text)} - {None} or set(map(int, _YEAR.findall(text)))
        for text in texts
    )
    year = next(filter(None, years), {None})
    part = next((period.part for period in periods if period.part), None)
    if len(year) > 1 or (year == {None} and part is None):
        return None
    return Period(next(iter(year)), part, any(period.is_fiscal for period in periods))
