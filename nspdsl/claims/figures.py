"""Each figure's status, from the readings of its gap."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final, NamedTuple

from nspdsl.claims.comparison import Comparison, compare
from nspdsl.claims.gates import ClaimGate
from nspdsl.claims.labels import Label, Status
from nspdsl.claims.readings import ClaimDrafts, GapDrafts
from nspdsl.claims.words import ClassifierOutput
from nspdsl.features.v2.claim_gates import Judged, Side, status_features
from nspdsl.language import Call, Language, Symbol
from nspdsl.language.rewriting import call, symbols_in
from nspdsl.tagging.document import Document

# A classifier that is this sure counts without a fitted gate.
SURE: Final = 0.9
_COUNTED: Final = {"add", "avg", "diff"}


class FigureRuling(NamedTuple):
    """A status, its probability if that is known, and the comparison behind it if there is one."""

    status: Status
    score: float | None
    comparison: Comparison | None


def status_inputs(claim: ClaimDrafts, reading: GapDrafts, words: ClassifierOutput | None) -> list[float]:
    """The gate's features."""
    premise = claim.case.prepared.documents[0]

    def side(status: Status) -> Side:
        if (found := reading.best(status)) is None:
            return Side()
        weight = sum(pool.weight for pool in reading.pools(status)[:1])
        return side_of(found, premise)._replace(weight=weight, is_shown=found is reading.likeliest)

    others = [each for each in claim.figures if each is not reading]
    doubt = max((each.weight(Status.REFUTED) for each in others), default=0.0)
    weights = [*map(reading.weight, Status), reading.votes.null_probability, doubt]
    sides, values = (side(Status.SUPPORTED), side(Status.REFUTED)), [each.gap.figure.value for each in others]
    gap, answers = reading.gap, (words.probabilities, words.as_stated) if words else (None, None)
    judged = Judged(*([each[label] for label in Label] if each else None for each in answers))
    return status_features(
        gap.figure, gap.question, gap.is_period, sides, weights, reading.likenesses, premise, values, judged
    )


def side_of(found: Comparison, premise: Document) -> Side:
    return Side(0.0, found.expected, found.operands(premise), isinstance(found.quantity, Call), found.unit)


def find_statuses(
    claim: ClaimDrafts,
    words: ClassifierOutput | None,
    gate: ClaimGate | None,
    min_score: float,
    language: Language | None,
) -> list[FigureRuling]:
    findings = [_finding(claim, reading, words, gate, min_score) for reading in claim.figures]
    return [
        _lent(reading, claim, findings, language) or own if own.status is Status.UNSUPPORTED else own
        for reading, own in zip(claim.figures, findings, strict=True)
    ]


def _finding(
    claim: ClaimDrafts,
    reading: GapDrafts,
    words: ClassifierOutput | None,
    gate: ClaimGate | None,
    min_score: float,
) -> FigureRuling:
    if gate:
        scores = dict(zip(Status, gate.probabilities(status_inputs(claim, reading, words)), strict=True))
    else:
        # Drafts that disagree on what the source gives don't add up to a refutation.
        supported, refuted = (
            min(reading.weight(Status.SUPPORTED), 1.0),
            sum(pool.weight for pool in reading.pools(Status.REFUTED)[:1]),
        )
        scores = {
            Status.UNSUPPORTED: max(1 - supported - refuted, 0.0),
            Status.SUPPORTED: supported,
            Status.REFUTED: refuted,
        }
    status = max(scores, key=scores.__getitem__)
    # However likely it is, a status needs a program to show for it.
    status = status if scores[status] >= min_score and reading.best(status) else Status.UNSUPPORTED
    unsettled = reading.votes.pools[0].result if reading.votes.pools else None
    found = (
        reading.best(status)
        if status is not Status.UNSUPPORTED or (unsettled and unsettled.status is status)
        else None
    )
    return FigureRuling(status, scores[status] if gate or reading.votes.has_probabilities else None, found)


def _lent(
    reading: GapDrafts, claim: ClaimDrafts, findings: Sequence[FigureRuling], language: Language | None
) -> FigureRuling | None:
    """The support that another figure's program gives one: the "three" of "three tickets cost $36" is its
    operand, and the "two" of "the two shops took $600" counts its terms."""
    figure = reading.gap.figure
    for status, score, found in findings:
        if status is not Status.SUPPORTED or found is None:
            continue
        if figure.symbol in symbols_in(found.quantity):
            return FigureRuling(
                status,
                score,
                replace(found, quantity=Symbol(figure.symbol), expected=figure.value, unit=figure.unit),
            )
        if (
            isinstance(found.quantity, Call)
            and found.quantity.name in _COUNTED
            and figure.value == len(found.quantity.arguments)
        ):
            counted = compare(
                call("count", *found.quantity.arguments), reading.gap, claim.case.prepared, language
            )
            return FigureRuling(status, score, counted) if counted.status is status else None
    return None
