"""For the answerer's gate: how much of the question the text holds, and each answer's part of it."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Final

from nspdsl.evidence.grids import grids_of
from nspdsl.evidence.index import index_of
from nspdsl.evidence.ranking import search_terms
from nspdsl.features.v1.answer_gate import with_logs
from nspdsl.features.v2.figures import periods_asked
from nspdsl.features.v2.layout import period_named
from nspdsl.language import Call, Symbol, parse, walk
from nspdsl.tagging import Prepared, Tag
from nspdsl.values import Value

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
_AROUND: Final = 160
COVERAGE_FEATURES: Final = 36 + len(_FAMILIES)


def coverage_features(
    prepared: Prepared,
    program: str,
    value: Value | None,
    weights: Sequence[float],
    span: tuple[int, int] | None,
    absence: float,
) -> list[float]:
    """`weights` are those of the drafts' pools, and `absence` the predictors' probability of no answer."""
    passage, question = prepared.documents
    ranking, asked = index_of(passage).by_piece, set(search_terms(question.text))
    held = {term for term in asked if ranking.holds(term)}
    names = set(search_terms(" ".join(re.findall(r"(?<=[a-z,] )[A-Z]\w+", question.text))))
    periods = periods_asked(prepared)
    years = {str(period.year) for period in periods if period.year}
    of_question = [
        len(held) / max(len(asked), 1),
        math.log1p(len(asked - held)),
        bool(names - held),
        bool(years - held),
        bool(passage.tables),
        math.log1p(len(passage.tags)) / 3,
        *with_logs([absence]),
        *with_logs([1 - absence]),
    ]
    nodes = list(walk(parse(program)))
    functions = {node.name for node in nodes if isinstance(node, Call)}
    used = [tag for node in nodes if isinstance(node, Symbol) and (tag := prepared.tag_of(node.name))]
    figures = [tag for tag in used if tag.symbol[0] == "N"]
    cells = [cell for tag in figures[:20] if (cell := grids_of(passage).cells.get(tag.symbol))]
    covered = {term for tag in figures[:20] for term in search_terms(_context(tag, passage.text))}
    labels = [set(search_terms(cell.label)) for cell in cells]
    headers = {term for tag in passage.tags[:500] for term in search_terms(tag.cell or "")}
    dated = [tag.period for tag in figures if tag.period]
    best, second = (*weights, 0.0, 0.0)[:2]
    of_program = [
        *(bool(functions & family) for family in _FAMILIES),
        bool(used) and not functions,
        isinstance(value, bool),
        isinstance(value, int | Fraction) and value < 0,
        value == 0 and value is not False,
        math.log1p(len(functions)),
        math.log1p(len(used)) / 2,
        len(cells) / max(len(figures[:20]), 1),
        len({tag.unit for tag in used}) > 1,
        len(held & covered) / max(len(held), 1),
        math.log1p(len(held - covered)),
        math.log1p(len((held & headers) - covered)) * bool(cells),
        min((len(each & asked) / len(each) for each in labels if each), default=0.0),
        bool(dated) and any(not any(map(period.matches, dated)) for period in periods),
        bool(periods) and any(not any(map(period.matches, periods)) for period in dated),
        any(tag not in used and not period_named(tag, question.text) for tag in question.tags),
        second,
        sum(weights),
        *with_logs([1 - min(best, 1.0)]),
    ]
    start, end = span or (0, 0)
    around, inside = (
        set(search_terms(passage.text[max(start - reach, 0) : end + reach])) for reach in (_AROUND, 0)
    )
    of_span = [
        len(held & around) / max(len(held), 1),
        math.log1p(len(held - around)),
        math.log1p(len(inside)) / 2,
        bool(inside) and inside <= asked,
        any(map(str.isdigit, passage.text[start:end])),
        any(table.span.start <= start < table.span.end for table in passage.tables),
        any(start < tag.end and tag.start < end for tag in figures),
    ]
    return list(map(float, [*of_question, *of_program, *of_span]))


def _context(tag: Tag, text: str) -> str:
    line = (
        text[max(tag.start - _AROUND, 0) : tag.start].rpartition("\n")[2]
        + text[tag.start : tag.end + _AROUND].partition("\n")[0]
    )
    return f"{tag.cell or ''} {line}"
