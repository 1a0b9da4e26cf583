"""The inputs of the verifier's gates: for one figure's status, and for a claim's words."""

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from nspdsl.evidence.index import index_of
from nspdsl.evidence.likeness import Likeness
from nspdsl.evidence.ranking import search_terms
from nspdsl.features.v1.answer_gate import with_logs
from nspdsl.tagging import Tag
from nspdsl.tagging.document import Document
from nspdsl.tagging.units import is_currency
from nspdsl.values import Number, Type, Value, magnitude

_FEW_FIGURES = 8
# A news story has a figure in about 150 characters, and a contract in about 45.
_CHARACTERS_PER_FIGURE = 90
_OF_A_KIND = 0.5
_UNLIKE = Likeness(0.0, 0.0, False, False)
_SLIPS_OF_SCALE = {Fraction(1, 10**power) for power in range(1, 10)}


class Side(NamedTuple):
    """The best program for a status: its `weight` among the drafts, its value, and its operands.

    It `is_shown` if the classifier read the claim with its figure in the gap.
    """

    weight: float = 0.0
    value: Value | None = None
    operands: Sequence[Tag] = ()
    is_computed: bool = False
    unit: str | None = None
    is_shown: bool = False


class Judged(NamedTuple):
    """The classifier's probabilities with the source's figures in the gaps, and for the claim as stated."""

    filled: Sequence[float] | None
    stated: Sequence[float] | None


def is_crowded(premise: Document) -> bool:
    """Whether it has many figures, in tables or close together."""
    count = len(premise.tags)
    is_dense = count * _CHARACTERS_PER_FIGURE > len(premise.text)
    return count > _FEW_FIGURES and (is_dense or bool(premise.tables))


def status_features(
    claimed: Tag,
    question: str,
    is_period: bool,
    sides: tuple[Side, Side],
    weights: Sequence[float],
    likenesses: Mapping[str, Likeness],
    premise: Document,
    others: Sequence[Value],
    judged: Judged,
) -> list[float]:
    """`sides` are the support and the rival. `weights` are for each status, NULL, and against `others`."""
    labels = judged.filled
    features = [
        *_draft_features(claimed, is_period, sides, weights, likenesses, premise, others),
        *_term_features(question, premise, "")[:3],
        *([*with_logs(labels), 1.0] if labels else [0.0] * 7),
        *_rivalry_features(claimed, is_period, sides, others),
        *(each for side in sides for each in _judged_features(side, labels)),
        *_stated_features(sides, judged.stated),
        *_bound_features(claimed, sides[0], premise),
        # A period is seldom wrong where the figures that it dates are right.
        *(
            is_period * bool(others) * each
            for each in (1.0, weights[-1], (1 - weights[-1]) * sides[1].weight)
        ),
    ]
    return _by_kind_of_source(features, premise)


def words_features(
    pair: tuple[str, str],
    labels: Sequence[float],
    truths: Sequence[float],
    supports: Sequence[float],
    is_settled: bool,
    sides: Sequence[Side],
    premise: Document,
) -> list[float]:
    """`truths` weigh the claim's condition as true and as false, and `supports` each of its figures."""
    flags = [
        is_settled,
        any(side.is_computed for side in sides),
        any(tag.row for side in sides for tag in side.operands),
    ]
    features = [
        *with_logs(labels),
        *with_logs(truths),
        *map(float, flags),
        min(supports),
        math.log1p(len(premise.text) / 200) / 2,
        *_term_features(pair[1], premise, pair[0]),
    ]
    return _by_kind_of_source(features, premise)


def _by_kind_of_source(features: Sequence[float], premise: Document) -> list[float]:
    """Again for short prose, and for tables and crowded sources, with weights of their own (Daumé, 2007)."""
    has_tables = bool(premise.tables)
    kinds = len(premise.tags) <= _FEW_FIGURES and not has_tables, has_tables or is_crowded(premise)
    return [*features, *(_OF_A_KIND * each * is_so for is_so in kinds for each in (*features, 1.0))]


def _draft_features(
    claimed: Tag,
    is_period: bool,
    sides: tuple[Side, Side],
    weights: Sequence[float],
    likenesses: Mapping[str, Likeness],
    premise: Document,
    others: Sequence[Value],
) -> list[float]:
    best = max((each.overall for each in likenesses.values()), default=0.0)
    total = sum(math.exp(min(each.overall - best, 0)) for each in likenesses.values()) or 1.0
    features = with_logs(weights)
    for side in sides:
        own = max(
            (likenesses.get(tag.symbol, _UNLIKE) for tag in side.operands),
            key=lambda each: each.overall,
            default=_UNLIKE,
        )
        share = math.exp(own.overall - best) / total * bool(side.operands)
        features += [
            *with_logs([side.weight, share]),
            math.log1p(own.near),
            math.log1p(own.wide),
            own.before,
            own.after,
        ]
        features += [
            bool(side.operands),
            side.is_computed,
            len(side.operands) > 2,
            any(tag.row for tag in side.operands),
        ]
        features += [any(tag.unit != claimed.unit for tag in side.operands) and not side.is_computed]
    rival = sides[1].value
    ratio = _ratio(claimed.value, rival)
    flags = [
        is_period,
        claimed.type is not Type.NUMBER,
        claimed.unit == "percent",
        is_currency(claimed.unit),
        not any(map(str.isdigit, claimed.text)),
        isinstance(claimed.value, int | Fraction) and magnitude(claimed.value) <= 10,
        claimed.qualifier == "about",
        claimed.qualifier not in (None, "about"),
        any(tag.value == claimed.value for tag in premise.tags),
        rival in others,
        ratio,
        ratio == 1,
        bool(others),
        math.log1p(len(premise.tags)) / 3,
    ]
    return list(map(float, [*features, *flags]))


def _judged_features(side: Side, labels: Sequence[float] | None) -> list[float]:
    """The classifier's word counts for the side that it read, and a copied figure is more to it."""
    seen = [1.0, *with_logs([labels[0], labels[2]])] if labels and side.is_shown else [0.0] * 5
    return [each * flag for flag in (not side.is_computed, side.is_computed) for each in seen]


def _stated_features(sides: tuple[Side, Side], labels: Sequence[float] | None) -> list[float]:
    """The classifier can read a copied figure, and not work one out."""
    support, rival = sides
    seen, is_doubted = [1.0, *with_logs(labels)] if labels else [0.0] * 7, not support.is_shown
    cases = not rival.is_computed, rival.is_computed, bool(support.operands)
    return [
        each * flag for flag in (*(is_doubted and case for case in cases), not is_doubted) for each in seen
    ]


def _bound_features(claimed: Tag, support: Side, premise: Document) -> list[float]:
    """A bound may hold by chance, if it has the source's hedge and a number from elsewhere."""
    match support.operands:
        case [source] if claimed.qualifier not in (None, "about") and source.value != claimed.value:
            is_elsewhere = any(tag.value == claimed.value for tag in premise.tags)
            return [float(is_elsewhere), float(source.qualifier == claimed.qualifier)]
    return [0.0, 0.0]


def _rivalry_features(
    claimed: Tag, is_period: bool, sides: tuple[Side, Side], others: Sequence[Value]
) -> list[float]:
    """The marks of a figure from the wrong place: loose or repeated support, or a rival next door."""
    support, rival = sides
    pairs = [(ours, theirs) for ours in support.operands for theirs in rival.operands]
    is_loose = isinstance(support.value, int | Fraction) and 0 < _ratio(claimed.value, support.value) < 0.8
    flags = [
        is_loose,
        claimed.value in others,
        any(ours.row and ours.row == theirs.row for ours, theirs in pairs),
        any(ours.column and ours.column == theirs.column for ours, theirs in pairs),
        bool(pairs) and {*support.operands} == {*rival.operands},
        bool(rival.operands) and all(tag.unit == claimed.unit for tag in rival.operands),
        rival.weight * rival.is_computed,
        rival.weight * (not support.operands),
        support.weight / (support.weight + rival.weight + 1e-3),
        bool(support.operands) and not support.weight,
        bool(rival.operands) and rival.unit != claimed.unit,
        is_period
        and bool(rival.operands)
        and _ratio(claimed.value, rival.value) < 0.9
        and claimed.type is Type.NUMBER,
        bool(rival.operands) and _ratio(claimed.value, rival.value) < 0.2,
        rival.is_computed and bool(support.operands) and not support.is_computed,
        support.is_computed and bool(rival.operands) and not rival.is_computed,
        _ratio(claimed.value, rival.value) in _SLIPS_OF_SCALE,
        bool({*support.operands} & {*rival.operands}),
    ]
    return list(map(float, flags))


def _ratio(one: Value | None, other: Value | None) -> Number:
    """The smaller size over the larger, or 0 unless both are numbers."""
    sizes = [magnitude(each) for each in (one, other) if isinstance(each, int | Fraction) and each]
    return Fraction(min(sizes)) / max(sizes) if len(sizes) == 2 else 0


def _term_features(claim: str, premise: Document, evidence: str) -> list[float]:
    """How much of the claim's wording the premise holds, and how much the evidence."""
    ranking, terms = index_of(premise).by_piece, {term for term in search_terms(claim) if term.isalpha()}
    lacking, read = {term for term in terms if not ranking.holds(term)}, set(search_terms(evidence))
    names = set(search_terms(" ".join(re.findall(r"(?<=[a-z,] )[A-Z]\w+", claim))))
    size = max(len(terms), 1)
    return [
        len(lacking) / size,
        math.log1p(len(lacking)),
        float(bool(names & lacking)),
        len(terms - lacking - read) / size,
        math.log1p(size) / 2,
    ]
