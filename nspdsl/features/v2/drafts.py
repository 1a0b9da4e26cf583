"""For choosing among a decoder's drafts: how well each fits the question, and how its result looks."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Final

from nspdsl.evidence.grids import grids_of
from nspdsl.evidence.index import index_of
from nspdsl.evidence.ranking import search_terms
from nspdsl.features.v2.figures import periods_asked
from nspdsl.features.v2.layout import period_named
from nspdsl.language import Call, Literal, Node, Symbol, parse, walk
from nspdsl.language.units import units_agree
from nspdsl.printing import decimal_places
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.document import Document
from nspdsl.tagging.units import is_currency, units_named
from nspdsl.values import Value, magnitude

AROUND: Final = 160
_FAMILIES: Final = (
    {"diff"},
    {"add", "avg"},
    {"growth", "percent"},
    {"mul", "div"},
    {"max", "min", "largest", "smallest"},
    {"argmax", "argmin"},
    {"list"},
    {"year", "month", "day", "hour", "minute", "convert"},
)
_DIVIDING: Final = {"div", "percent", "growth", "avg"}
_OF_ONE_UNIT: Final = {"add", "diff", "avg", "growth", "percent", ">", "<", ">=", "<="}
_MOST_FIGURES, _MOST_TAGS = 20, 500
PROGRAM_FEATURES: Final = 15 + len(_FAMILIES)
RESULT_FEATURES: Final = 21


def program_features(prepared: Prepared, program: str, value: Value | None) -> list[float]:
    """Its functions, and how much of the question its figures' surroundings hold."""
    passage, question = prepared.documents
    asked, periods = set(search_terms(question.text)), periods_asked(prepared)
    held = set(filter(index_of(passage).by_piece.holds, asked))
    calls, used = _parts(prepared, program)
    functions, figures = {node.name for node in calls}, [tag for tag in used if tag.symbol[0] == "N"]
    cells = [cell for tag in figures[:_MOST_FIGURES] if (cell := grids_of(passage).cells.get(tag.symbol))]
    covered = {term for tag in figures[:_MOST_FIGURES] for term in search_terms(_context(tag, passage.text))}
    labels = [set(search_terms(cell.label)) for cell in cells]
    dated = [tag.period for tag in figures if tag.period]
    features = [
        *(bool(functions & family) for family in _FAMILIES),
        bool(used) and not functions,
        isinstance(value, bool),
        isinstance(value, int | Fraction) and value < 0,
        value == 0 and value is not False,
        math.log1p(len(functions)),
        math.log1p(len(used)) / 2,
        len(cells) / max(len(figures[:_MOST_FIGURES]), 1),
        len({tag.unit for tag in used}) > 1,
        len(held & covered) / max(len(held), 1),
        math.log1p(len(held - covered)),
        math.log1p(len((held & _header_terms(passage)) - covered)) * bool(cells),
        min((len(each & asked) / len(each) for each in labels if each), default=0.0),
        bool(dated) and any(not any(map(period.matches, dated)) for period in periods),
        bool(periods) and any(not any(map(period.matches, periods)) for period in dated),
        any(tag not in used and not period_named(tag, question.text) for tag in question.tags),
    ]
    return list(map(float, features))


def result_features(prepared: Prepared, program: str, value: Value | None, unit: str | None) -> list[float]:
    """What the decoder never sees, since it runs nothing: the result's size and unit, and clashing units."""
    calls, used = _parts(prepared, program)
    figures, named = [tag for tag in used if tag.symbol[0] == "N"], units_named(prepared.sources[1])
    number = value if isinstance(value, int | Fraction) and not isinstance(value, bool) else None
    size, places = magnitude(number or 0), decimal_places(number or 0)
    divides, starts = any(node.name in _DIVIDING for node in calls), [tag.start for tag in figures] or [0]
    cells = [tag for tag in figures if tag.row]
    features = [
        math.log1p(len(calls)),
        any(
            isinstance(each, Literal) and not isinstance(each.value, str)
            for node in calls
            for each in node.arguments
        ),
        divides and places is None,
        divides and places == 0,
        divides and places in (1, 2),
        unit == "percent" and places is None,
        unit == "percent" and size > 100,
        0 < size < 1,
        bool(calls) and number is not None and any(tag.value == number for tag in prepared.tags[:_MOST_TAGS]),
        unit in named,
        bool(named and unit) and not any(units_agree(unit, each) for each in named),
        bool(named) and not unit and number is not None,
        bool(re.search(r"[/*^]| per ", unit or "")),
        number is not None and not unit and any(tag.unit for tag in figures),
        is_currency(unit),
        isinstance(value, str),
        len(cells) == 2 and cells[0].row != cells[1].row and cells[0].column != cells[1].column,
        0 < len(cells) < len(figures),
        len({tag.type for tag in figures}) > 1,
        any(_mixes_units(node, prepared) for node in calls if node.name in _OF_ONE_UNIT),
        math.log1p((max(starts) - min(starts)) / 100),
    ]
    return list(map(float, features))


def _parts(prepared: Prepared, program: str) -> tuple[Sequence[Call], Sequence[Tag]]:
    nodes = _nodes(program)
    used = [tag for node in nodes if isinstance(node, Symbol) and (tag := prepared.tag_of(node.name))]
    return [node for node in nodes if isinstance(node, Call)], used


@lru_cache(maxsize=64)
def _nodes(program: str) -> tuple[Node, ...]:
    return tuple(walk(parse(program)))


def _mixes_units(node: Call, prepared: Prepared) -> bool:
    tags = (prepared.tag_of(each.name) for each in node.arguments if isinstance(each, Symbol))
    return len({tag.unit for tag in tags if tag}) > 1


@lru_cache(maxsize=8)
def _header_terms(passage: Document) -> frozenset[str]:
    return frozenset(term for tag in passage.tags[:_MOST_TAGS] for term in search_terms(tag.cell or ""))


def _context(tag: Tag, text: str) -> str:
    line = (
        text[max(tag.start - AROUND, 0) : tag.start].rpartition("\n")[2]
        + text[tag.start : tag.end + AROUND].partition("\n")[0]
    )
    return f"{tag.cell or ''} {line}"
