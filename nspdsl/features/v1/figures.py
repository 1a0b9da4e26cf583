"""Each figure's features: its kind, and its rank among those of that kind."""

import math
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

from nspdsl.features.v1.terms import ORDINAL, SCORE, YEAR, implied_unit
from nspdsl.tagging import Prepared, Tag
from nspdsl.values import Date

_KINDS = YEAR, "percent", "yard", SCORE, ORDINAL, ""
_LARGEST = 10**15
FIGURE_FEATURES = len(_KINDS) + 17


@dataclass(frozen=True, slots=True)
class SizedTag:
    """A tag with its `kind`, which dates share with years, and a `size` that orders those of one kind."""

    tag: Tag
    kind: str
    size: float

    @property
    def is_asked(self) -> bool:
        return self.tag.symbol[0] == "Q"


def figures_of(prepared: Prepared) -> list[SizedTag]:
    return [_figure(tag, prepared.sources[tag.symbol[0] == "Q"]) for tag in prepared.tags]


def figure_features(figures: list[SizedTag]) -> list[list[float]]:
    """`FIGURE_FEATURES` numbers from 0 to 1 for each figure."""
    alike: dict[str, list[SizedTag]] = defaultdict(list)
    for figure in figures:
        if not figure.is_asked:
            alike[figure.kind].append(figure)
    sizes = {kind: sorted({figure.size for figure in group}) for kind, group in alike.items()}
    bounds = [figure.size for figure in figures if figure.is_asked and figure.kind != ORDINAL]
    rows = []
    for figure in figures:
        group, ranked = ([], []) if figure.is_asked else (alike[figure.kind], sizes[figure.kind])
        value = figure.tag.value
        flags = [
            *(figure.kind == kind for kind in _KINDS),
            figure.is_asked,
            isinstance(value, Date),
            isinstance(value, Date) and value.day is not None,
            isinstance(value, Date) and value.year is None,
            not any(map(str.isdigit, figure.tag.text)),
            *([figure.size] == place for place in (ranked[:1], ranked[1:2], ranked[-2:-1], ranked[-1:])),
            group[:1] == [figure],
            group[-1:] == [figure],
            figure.size in bounds,
            bool(bounds) and figure.size > max(bounds),
            bool(bounds) and figure.size < min(bounds),
            bool(bounds) and min(bounds) < figure.size < max(bounds),
        ]
        rank = ranked.index(figure.size) / len(ranked) if ranked else 0.0
        rows.append([*map(float, flags), rank, math.log(1 + abs(figure.size), _LARGEST)])
    return rows


def _figure(tag: Tag, source: str) -> SizedTag:
    if isinstance(date := tag.value, Date):
        return SizedTag(tag, YEAR, (date.year or 0) + (date.month or 0) / 13 + (date.day or 0) / 416)
    if isinstance(tag.value, int | Fraction):
        size = float(max(-_LARGEST, min(tag.value, _LARGEST)))
        return SizedTag(tag, tag.unit or implied_unit(tag, source) or "", size)
    return SizedTag(tag, tag.type, 0.0)
