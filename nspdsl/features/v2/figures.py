"""Each figure's features: its kind of unit, its place in its table, and how it suits the question."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Final

from nspdsl.evidence.likeness import likenesses
from nspdsl.features.v2.layout import Placement, period_named, placements
from nspdsl.language.unit_table import CALENDAR, CLOCK
from nspdsl.language.units import kinds_of, units_agree
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.directions import direction_of
from nspdsl.tagging.document import Document, tagged
from nspdsl.tagging.periods import Period, find_periods
from nspdsl.tagging.units import is_currency, units_named
from nspdsl.text.gaps import GAP
from nspdsl.values import Type

_OWN: Final = 27
TABLE_FEATURES: Final = _OWN + 20


def periods_asked(prepared: Prepared) -> list[Period]:
    """In the order in which the question names them."""
    question = prepared.documents[1]
    found = find_periods(question.text)
    years = [
        (tag.start, period)
        for tag in question.tags
        if (period := period_named(tag, question.text))
        and not any(start <= tag.start < end for start, end, _ in found)
    ]
    return [
        period
        for _, period in sorted(
            [*years, *((start, period) for start, _, period in found)], key=lambda each: each[0]
        )
    ]


def gap_unit(question: str) -> str | None:
    at, stated = question.find(GAP), question.replace(GAP, "77")
    return (
        next((tag.unit for tag in tagged(stated, "Q").tags if tag.start <= at < tag.end), None)
        if at >= 0
        else None
    )


def table_features(prepared: Prepared) -> list[list[float]]:
    """`TABLE_FEATURES` numbers for each tag of the passage and the question."""
    passage, question = prepared.documents
    periods, values = periods_asked(prepared), {tag.value for tag in question.tags}
    ordered = sorted(periods, key=order_of)
    unit, named = gap_unit(question.text), units_named(question.text)
    alike = likenesses(passage, question.text) if GAP in question.text else {}
    best = max((each.overall for each in alike.values()), default=0.0)
    places = placements(passage)
    pairs = list(zip(passage.tags, places, strict=True))
    stated = [place for tag, place in pairs if tag.value in values and not period_named(tag, passage.text)]
    rows, columns = {place.row for place in stated} - {None}, {place.column for place in stated} - {None}
    features = []
    for (tag, place), own in zip(pairs, _own_features(passage), strict=True):
        matched = [period for period in periods if place.period and period.matches(place.period)]
        likeness = alike.get(tag.symbol)
        asked = [
            bool(matched),
            bool(periods and place.period and not matched),
            *(
                bool(matched) and matched[0] == each
                for each in ((ordered[-1], ordered[0], periods[0], periods[-1]) if periods else [None] * 4)
            ),
            bool(place.period and ordered and place.period.year == (ordered[0].year or 0) - 1),
            tag.value in values,
            place.row in rows,
            place.column in columns,
            bool(unit) and tag.unit == unit,
            bool(unit and tag.unit) and units_agree(unit, tag.unit),
            bool(unit) != bool(tag.unit) and bool(alike),
            tag.unit in named,
            *(
                (likeness.near / 2, likeness.wide / 4, likeness.before, likeness.after)
                if likeness
                else (0, 0, 0, 0)
            ),
            likeness.overall / best if likeness and best else 0,
            bool(likeness and best) and likeness.overall == best,  # type: ignore[union-attr]
        ]
        features.append([*own, *map(float, asked)])
    return features + [
        [*_kind_features(tag, question.text), *[0.0] * (TABLE_FEATURES - 11)] for tag in question.tags
    ]


def order_of(period: Period) -> tuple[int, str]:
    return period.year or 0, period.part or ""


def _kind_features(tag: Tag, source: str) -> list[float]:
    kinds, direction = {*kinds_of(tag.unit)} if tag.unit else set(), direction_of(tag, source)
    is_number = isinstance(tag.value, int | Fraction)
    flags = [
        is_currency(tag.unit),
        bool(kinds & {CALENDAR, CLOCK}),
        bool(tag.unit) and not is_currency(tag.unit) and tag.unit != "percent",
        tag.type is Type.TIME,
        tag.type is Type.DURATION,
        is_number and tag.value < 0,  # type: ignore[operator]
        isinstance(tag.value, Fraction),
        tag.qualifier is not None,
        direction > 0,
        direction < 0,
        period_named(tag, source) is not None,
    ]
    return list(map(float, flags))


@lru_cache(maxsize=64)
def _own_features(passage: Document) -> list[list[float]]:
    places = placements(passage)
    groups: dict[Hashable, list[Tag]] = defaultdict(list)
    periods: dict[int | None, set[tuple[int, str]]] = defaultdict(set)
    for tag, place in zip(passage.tags, places, strict=True):
        if place.row is not None and not place.is_total:
            groups[place.column, tag.type].append(tag)
        groups[place.row, tag.type, tag.unit].append(tag)
        periods[place.table] |= {order_of(place.period)} if place.period else set()
    sizes = {
        key: sorted(tag.value for tag in tags if isinstance(tag.value, int | Fraction))
        for key, tags in groups.items()
    }
    ranked = {table: sorted(own, reverse=True) for table, own in periods.items()}
    return [
        [*_kind_features(tag, passage.text), *_place_features(tag, place, groups, sizes, ranked[place.table])]
        for tag, place in zip(passage.tags, places, strict=True)
    ]


def _place_features(
    tag: Tag,
    place: Placement,
    groups: dict[Hashable, list[Tag]],
    sizes: dict[Hashable, list[int | Fraction]],
    periods: Sequence[tuple[int, str]],
) -> list[float]:
    is_cell, period = place.row is not None, place.period and order_of(place.period)
    flags = [is_cell, bool(tag.column) and not is_cell, place.is_total, bool(period)]
    flags += [[period] == list(each) for each in (periods[:1], periods[1:2], periods[2:3], periods[-1:])]
    for key in (place.column, tag.type), (place.row, tag.type, tag.unit):
        run, values = (groups.get(key, []), sizes.get(key, [])) if is_cell else ([], [])
        flags += [run[:1] == [tag], run[-1:] == [tag], values[:1] == [tag.value], values[-1:] == [tag.value]]
    return list(map(float, flags))
