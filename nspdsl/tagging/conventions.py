"""How a document writes what is ambiguous alone, as shown by its figures that are not."""

import re
from dataclasses import dataclass
from typing import Final

_MEASURED_WITH_A_COMMA: Final = re.compile(
    r"[€$£][ ]?\d[\d .]{0,15},\d\d(?!,?\d)|,(?<=\d,)\d\d?[ ]?(?:[%€]|(?:EUR|[ckm]?m|[km]?g|m?[lL]|t)\b)"
)
_DECIMAL: Final = re.compile(r"(?<![\d.,])\d++(?:\.\d{3})*([.,])\d\d?(?![.,]?\d)")
_NUMERIC_DATE: Final = re.compile(r"(?<![\d/.-])(\d\d?)([-/.])(\d\d?)\2(?:19|20)\d\d(?!\d)")


@dataclass(frozen=True, slots=True)
class Conventions:
    """`is_day_first` is None unless the dates that can be read only one way all agree."""

    has_decimal_commas: bool = False
    is_day_first: bool | None = None


def find_conventions(text: str, is_day_first: bool | None = None) -> Conventions:
    """`is_day_first` is the order of the whole document, if the text is a part of one that shows it."""
    marks = _DECIMAL.findall(text) if _MEASURED_WITH_A_COMMA.search(text) else []
    order = find_day_order(text) if is_day_first is None else is_day_first
    return Conventions(marks.count(",") > marks.count("."), order)


def find_day_order(text: str) -> bool | None:
    fields = [(int(first), int(second)) for first, _, second in _NUMERIC_DATE.findall(text)]
    orders = {first > 12 for first, second in fields if min(first, second) <= 12 < max(first, second) <= 31}
    return orders.pop() if len(orders) == 1 else None
