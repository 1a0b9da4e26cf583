"""For the answerer's gate: how much of the question the text holds, and each answer's part of it."""

import math
import re
from collections.abc import Sequence
from typing import Final

from nspdsl.evidence.index import index_of
from nspdsl.evidence.ranking import search_terms
from nspdsl.features.v1.answer_gate import floored_log, with_logs
from nspdsl.features.v2.drafts import AROUND, PROGRAM_FEATURES, program_features
from nspdsl.features.v2.figures import periods_asked
from nspdsl.language import parse
from nspdsl.language.rewriting import symbols_in
from nspdsl.tagging import Prepared
from nspdsl.values import Value

COVERAGE_FEATURES: Final = 25 + PROGRAM_FEATURES


def coverage_features(
    prepared: Prepared,
    program: str,
    value: Value | None,
    weights: Sequence[float],
    span: tuple[int, int] | None,
    absence: float,
    listed: tuple[float, int],
) -> list[float]:
    """`weights` are those of the drafts' pools, and `absence` the predictors' probability of no answer.

    `listed` is their probability of a list, and the number of items that they found.
    """
    passage, question = prepared.documents
    ranking, asked = index_of(passage).by_piece, set(search_terms(question.text))
    held = {term for term in asked if ranking.holds(term)}
    names = set(search_terms(" ".join(re.findall(r"(?<=[a-z,] )[A-Z]\w+", question.text))))
    years = {str(period.year) for period in periods_asked(prepared) if period.year}
    of_question = [
        len(held) / max(len(asked), 1),
        math.log1p(len(asked - held)),
        bool(names - held),
        bool(years - held),
        bool(passage.tables),
        math.log1p(len(passage.tags)) / 3,
        *with_logs([absence]),
        *with_logs([1 - absence]),
        listed[0],
        floored_log(1 - listed[0]) * (listed[1] > 1),
    ]
    figures = [
        tag for name in symbols_in(parse(program)) if name[0] == "N" and (tag := prepared.tag_of(name))
    ]
    best, second = (*weights, 0.0, 0.0)[:2]
    of_program = [
        *program_features(prepared, program, value),
        len(figures) / max(len(passage.tags), 1),
        len(figures) == len(passage.tags) > 1,
        second,
        sum(weights),
        *with_logs([1 - min(best, 1.0)]),
    ]
    start, end = span or (0, 0)
    around, inside = (
        set(search_terms(passage.text[max(start - reach, 0) : end + reach])) for reach in (AROUND, 0)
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
