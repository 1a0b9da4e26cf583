"""Where each figure of a passage stands: its line, its headers' words and its period."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Final

from nspdsl.features.v1.terms import stems
from nspdsl.features.v1.words import word_at, words_of
from nspdsl.tagging import Tag
from nspdsl.tagging.document import Document
from nspdsl.tagging.periods import Period
from nspdsl.tagging.years import is_bare_year
from nspdsl.text.calendar import spelled_out
from nspdsl.values import Date, Type

_TOTAL: Final = re.compile(r"total|\bnet\b|\bbalance\b|\bdue\b", re.IGNORECASE)
_CAPTION_WORDS: Final = 25
_LONGEST_LINE: Final = 30


@dataclass(frozen=True, slots=True)
class Placement:
    """Its words by their indexes. Outside a table, a short line's first words serve as the `label`.

    `row` and `column` are equal for figures that share one, and None in prose.
    """

    label: tuple[int, ...]
    section: tuple[int, ...]
    heading: tuple[int, ...]
    line: tuple[int, ...]
    caption: tuple[int, ...]
    table: int | None
    row: int | None
    column: tuple[int, str] | None
    period: Period | None
    is_total: bool


def full_stem(stem: str) -> str:
    """By which a column "Sep" matches a question's "September"."""
    return "".join(stems(name)) if (name := spelled_out(stem)) != stem else stem


def period_named(tag: Tag, source: str) -> Period | None:
    """The period that a figure is, as a year or a date is."""
    if isinstance(tag.value, Date):
        return Period(tag.value.year) if tag.value.year else None
    if tag.row is None and tag.period and not tag.text.isdecimal():
        return tag.period
    return Period(tag.value) if isinstance(tag.value, int) and is_bare_year(tag, source) else None


@lru_cache(maxsize=64)
def placements(document: Document) -> list[Placement]:
    text, words = document.text, words_of(document.text)
    breaks = [found.start() for found in re.finditer("\n", text)]
    by_line: dict[int, list[int]] = defaultdict(list)
    for at, word in enumerate(words):
        if word.stem:
            by_line[bisect_right(breaks, word.start)].append(at)
    lines = [bisect_right(breaks, tag.start) for tag in document.tags]
    in_prose, found = _periods_in_prose(document), []
    table, body, last = -1, 0, -9
    for tag, line in zip(document.tags, lines, strict=True):
        own, place = by_line[line], word_at(words, tag.start)
        spoken = (
            tuple(at for at in own if words[at].stem.isalpha()) if len(own) < _LONGEST_LINE or tag.row else ()
        )
        if tag.row is None:
            label = tuple(at for at in spoken if at < place)[:8] if len(breaks) > 2 and not tag.column else ()
            found.append(
                Placement(label, (), (), spoken, (), None, None, None, in_prose.get(tag.symbol), False)
            )
            continue
        if line - last > 3:
            table, body = table + 1, own[0] if own else place
        last = line
        section, _, name = tag.row.rpartition(": ")
        start = own[0] if own else place
        heading = _nearest(document, tag.column or "", start, body)
        top = min((*heading, body))
        found.append(
            Placement(
                tuple(at for at in own if words[at].stem in stems(name) and at <= place),
                _nearest(document, section, start, start),
                heading,
                spoken,
                tuple(at for at in range(max(top - _CAPTION_WORDS, 0), top) if words[at].stem),
                table,
                line,
                (table, tag.column or ""),
                tag.period,
                bool(_TOTAL.search(name)),
            )
        )
    return found


@lru_cache(maxsize=256)
def _nearest(document: Document, header: str, row: int, body: int) -> tuple[int, ...]:
    """Each of the header's words, where it last stands above the table's body, or else above the row."""
    words, found = words_of(document.text), []
    for stem in dict.fromkeys(stems(header)):
        order = (*range(body - 1, max(body - 80, -1), -1), *range(row - 1, body - 1, -1))
        found += [at for at in order if words[at].stem == stem][:1]
    return tuple(found)


def _periods_in_prose(document: Document) -> dict[str, Period]:
    """Where a sentence has as many like figures as periods, they go together in order."""
    words = words_of(document.text)
    by_sentence: dict[int, list[Tag]] = defaultdict(list)
    for tag in document.tags:
        if tag.row is None:
            by_sentence[words[word_at(words, tag.start)].sentence].append(tag)
    found: dict[str, Period] = {}
    for tags in by_sentence.values():
        named = {tag: period for tag in tags if (period := period_named(tag, document.text))}
        periods, by_unit = list(dict.fromkeys(named.values())), defaultdict(list)
        for tag in tags:
            if tag not in named and tag.type is Type.NUMBER:
                by_unit[tag.unit].append(tag)
        for alike in by_unit.values():
            if periods and len(alike) % len(periods) == 0:
                found |= {tag.symbol: periods[at % len(periods)] for at, tag in enumerate(alike)}
        found |= {tag.symbol: period for tag, period in named.items()}
    return found
