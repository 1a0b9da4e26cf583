"""Tags a whole text, its prose and its tables, and remembers the last few texts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Final

from nspdsl.tagging.captions import read_prose, table_scales
from nspdsl.tagging.cells import read_table
from nspdsl.tagging.conventions import find_day_order
from nspdsl.tagging.instants import with_dated_times
from nspdsl.tagging.prose import FoundFigure
from nspdsl.tagging.scales import Scale
from nspdsl.tagging.tags import Tag, check_length
from nspdsl.text.tables import Table, find_tables
from nspdsl.values import Value, type_of

_STRAY_MARKER: Final = re.compile(r"@(?=[MNQ]\d)")
_LONGEST_SHORT_TEXT: Final = 20_000


@dataclass(frozen=True, eq=False)
class Document:
    """A text with its tags, in order. What is worked out from them is kept, for all the questions on it."""

    text: str
    tags: tuple[Tag, ...]

    @cached_property
    def tables(self) -> Sequence[Table]:
        return find_tables(self.text)

    @cached_property
    def scales(self) -> Sequence[Scale | None]:
        """The statement in the prose that gives each table its scale, if any."""
        return table_scales(self.text, self.tables)

    @cached_property
    def marked(self) -> str:
        return mark(self.text, self.tags)

    @cached_property
    def by_symbol(self) -> dict[str, Tag]:
        return {tag.symbol: tag for tag in self.tags}

    @cached_property
    def bindings(self) -> dict[str, Value]:
        return {tag.symbol: tag.value for tag in self.tags}


def tag(text: str, prefix: str = "N") -> list[Tag]:
    """The numbers, dates, times and game clocks in the text, in order, as N1, N2 and so on.

    Raises LimitError for a text or a number that is too long. Any other text can be tagged.
    """
    check_length(text)
    return list(_tagged(text, prefix).tags)


def tagged(text: str, prefix: str) -> Document:
    """The text with its tags. A text that came lately isn't tagged again."""
    check_length(text)
    return (_short_texts if len(text) <= _LONGEST_SHORT_TEXT else _long_texts)(text, prefix)


def mark(text: str, tags: Iterable[Tag]) -> str:
    """The text with "@SYMBOL" after each tag.

    A marker that the text already holds gets a full-width "＠", so that it can't pass for a real one.
    """
    text = _STRAY_MARKER.sub("＠", text)
    pieces, position = [], 0
    for each in sorted(tags, key=lambda each: each.end):
        # A digit straight after the marker would read as part of its symbol.
        gap = " " if text[each.end : each.end + 1].isdecimal() else ""
        pieces.append(f"{text[position : each.end]}@{each.symbol}{gap}")
        position = each.end
    return "".join(pieces) + text[position:]


def _tagged(text: str, prefix: str) -> Document:
    tables = find_tables(text)
    scales = table_scales(text, tables)
    figures, done, carried = list[FoundFigure](), 0, None
    # Without tables the text is read in one piece, which shows its own order.
    is_day_first = find_day_order(text) if tables else None
    for table, scale in zip(tables, scales, strict=True):
        figures += read_prose(text, done, table.span.start, is_day_first)
        found, carried = read_table(
            text, table, (carried if table.continues else None) or scale, is_day_first
        )
        figures += found
        done = table.span.end
    figures += read_prose(text, done, len(text), is_day_first)
    figures = with_dated_times(text, figures)
    tags = (
        Tag(
            f"{prefix}{number}",
            text[start:end],
            start,
            end,
            type_of(value),
            value,
            unit,
            qualifier,
            row,
            column,
        )
        for number, (start, end, value, unit, qualifier, _, row, column) in enumerate(figures, 1)
    )
    document = Document(text, tuple(tags))
    vars(document).update(tables=tables, scales=scales)
    return document


# Two stores, so that many questions don't push out their long document.
_short_texts, _long_texts = lru_cache(maxsize=256)(_tagged), lru_cache(maxsize=4)(_tagged)
