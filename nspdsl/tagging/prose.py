"""Reads the figures of running text, before they are numbered."""

from fractions import Fraction
from typing import NamedTuple

from nspdsl.tagging.numerals import checked_number
from nspdsl.tagging.qualifiers import find_qualifier
from nspdsl.tagging.scanner import scan
from nspdsl.tagging.tokens import Tokens
from nspdsl.values import Value


class FoundFigure(NamedTuple):
    """A tag but for its symbol. It `is_plain` if it is a cardinal without a scale of its own."""

    start: int
    end: int
    value: Value
    unit: str | None = None
    qualifier: str | None = None
    is_plain: bool = False
    row: str | None = None
    column: str | None = None


def read_figures(text: str, offset: int = 0, is_day_first: bool | None = None) -> list[FoundFigure]:
    """The figures of a text that stands at the offset in a longer one."""
    tokens, figures = Tokens(text, is_day_first=is_day_first), []
    for mention in scan(tokens):
        start, end = offset + tokens.starts[mention.first], offset + tokens.ends[mention.stop - 1]
        value, is_plain = mention.value, False
        if isinstance(value, int | Fraction):
            value, is_plain = checked_number(value), mention.scale == 1 and not mention.is_ordinal
        figures.append(
            FoundFigure(start, end, value, mention.unit, find_qualifier(tokens, mention), is_plain)
        )
    return figures
