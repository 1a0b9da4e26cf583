"""A claim's label, from its figures' statuses and from its words."""

from collections.abc import Sequence
from typing import NamedTuple

from nspdsl.claims.cases import ClaimInput
from nspdsl.claims.changes import the_other_way
from nspdsl.claims.comparison import Comparison
from nspdsl.claims.figures import SURE, FigureRuling, side_of
from nspdsl.claims.gaps import Gap
from nspdsl.claims.gates import ClaimGate
from nspdsl.claims.identifiers import unknown_identifier
from nspdsl.claims.labels import Label, Probabilities, Status
from nspdsl.claims.readings import ClaimDrafts
from nspdsl.claims.verdict import Claim, ClaimExpert, Figure
from nspdsl.claims.words import ClassifierOutput
from nspdsl.evidence.index import index_of
from nspdsl.features.v2.claim_gates import words_features
from nspdsl.language import Call, Node, Symbol, unparse
from nspdsl.language.bounds import NEVER
from nspdsl.language.rewriting import call, negate, symbols_in
from nspdsl.tagging.directions import direction_to
from nspdsl.text.words import Span


class _ClaimRuling(NamedTuple):
    label: Label
    expert: ClaimExpert
    score: float | None
    reason: str | None = None


def words_inputs(
    reading: ClaimDrafts, findings: Sequence[FigureRuling], words: ClassifierOutput
) -> tuple[list[float], list[bool]]:
    """The gate's features, and the labels that the figures leave open."""
    premise = reading.case.prepared.documents[0]
    is_settled = all(finding.status is Status.SUPPORTED for finding in findings)
    sides = [side_of(finding.comparison, premise) for finding in findings if finding.comparison]
    # Once a doubted figure is cleared, the words that were read with its rival are beside the point.
    is_cleared = is_settled and not any(side.is_computed for side in sides)
    labels = words.as_stated if words.as_stated and is_cleared else words.probabilities
    features = words_features(
        words.pair,
        [labels[label] for label in Label],
        [reading.condition_weight(truth) for truth in (True, False)],
        [figure.weight(Status.SUPPORTED) for figure in reading.figures],
        is_settled,
        sides,
        premise,
    )
    return features, [is_settled or label is not Label.ENTAILMENT for label in Label]


def decide_claim(
    reading: ClaimDrafts,
    findings: Sequence[FigureRuling],
    words: ClassifierOutput | None,
    gate: ClaimGate | None,
    min_score: float,
) -> Claim:
    case, ruling = reading.case, _ruling(reading, findings, words, gate, min_score)
    programs = [each.comparison.programs if each.comparison else (NEVER, NEVER) for each in findings]
    pools = reading.condition.pools if reading.condition else ()
    if pools and pools[0].weight >= 0.5 and (ruling.label is not Label.ENTAILMENT or pools[0].result[1]):
        programs.append((pools[0].result[0], negate(pools[0].result[0])))
    if turned := _wrong_direction(case, findings):
        programs.append((negate(turned[0]), turned[0]))
    entailed, contradicted = (
        _joined("&", [each for each, _ in programs]),
        _joined("|", [each for _, each in programs]),
    )
    used = [
        *symbols_in(entailed),
        *symbols_in(contradicted),
        *(s for each in programs for s in symbols_in(each[0])),
    ]
    return Claim(
        case.text,
        *case.span,
        ruling.label,
        ruling.expert,
        ruling.score,
        e_program=unparse(entailed) if used else "NULL",
        c_program=unparse(contradicted) if used else "NULL",
        bindings={
            symbol: case.prepared.bindings[symbol]
            for symbol in sorted(used, key=lambda each: (each[0], int(each[1:])))
        },
        unchecked=tuple(
            gap.figure for gap in case.gaps if gap.figure.symbol and gap.figure.symbol not in used
        ),
        evidence=case.evidence,
        reason=ruling.reason,
        figures=tuple(_figure(case, *each) for each in zip(case.gaps, findings, strict=True)),
    )


def classified(case: ClaimInput, probabilities: Probabilities) -> Claim:
    """The classifier's own answer, with no figure checked."""
    label, unchecked = (
        max(probabilities, key=probabilities.__getitem__),
        tuple(gap.figure for gap in case.gaps if gap.figure.symbol),
    )
    return Claim(
        case.text,
        *case.span,
        label,
        ClaimExpert.CLASSIFIER,
        probabilities[label],
        None,
        None,
        {},
        unchecked,
        case.evidence,
        None,
    )


def _ruling(
    reading: ClaimDrafts,
    findings: Sequence[FigureRuling],
    words: ClassifierOutput | None,
    gate: ClaimGate | None,
    min_score: float,
) -> _ClaimRuling:
    if refuted := [each.score for each in findings if each.status is Status.REFUTED]:
        return _ClaimRuling(
            Label.CONTRADICTION,
            ClaimExpert.PROGRAM,
            None if None in refuted else max(filter(None, refuted), default=0.0),
        )
    if turned := _wrong_direction(reading.case, findings):
        return _ClaimRuling(Label.CONTRADICTION, ClaimExpert.PROGRAM, turned[1], "it moved the other way")
    scores = _label_scores(reading, findings, words, gate)
    label = max(scores, key=scores.__getitem__)
    label = Label.NEUTRAL if label is Label.CONTRADICTION and scores[label] < min_score else label
    is_computed = reading.condition_weight(label is Label.ENTAILMENT) >= 0.5 and label is not Label.NEUTRAL
    expert = ClaimExpert.CLASSIFIER if words and not is_computed else ClaimExpert.PROGRAM
    is_scored = words or all(votes.has_probabilities for votes in reading.votes)
    score = scores[label] if is_scored else None
    if label is Label.CONTRADICTION:
        return _ClaimRuling(label, expert, score, "the source contradicts its words" if findings else None)
    for figure, finding in zip(reading.figures, findings, strict=True):
        if finding.status is Status.UNSUPPORTED:
            cause = finding.comparison.reason if finding.comparison else figure.votes.fault
            return _ClaimRuling(
                Label.NEUTRAL,
                ClaimExpert.PROGRAM,
                finding.score,
                f'the source doesn\'t settle "{figure.gap.figure.text}"' + (f": {cause}" if cause else ""),
            )
    if label is Label.NEUTRAL:
        reason: str | None = (reading.condition and reading.condition.fault) or (
            "its figures are supported, but its words don't follow"
            if findings
            else "no program applies"
            if not words
            else "its words don't follow"
        )
        return _ClaimRuling(label, expert, score, reason)
    if identifier := unknown_identifier(reading.case):
        certain = 1.0 if is_scored else None
        return _ClaimRuling(Label.NEUTRAL, ClaimExpert.PROGRAM, certain, f'the source has no "{identifier}"')
    if findings:
        known = [each.score for each in findings if each.score is not None]
        reason = None if words else "only the figures were compared, and not the words"
        return _ClaimRuling(
            label,
            ClaimExpert.PROGRAM,
            min([score, *known]) if score is not None and len(known) == len(findings) else None,
            reason,
        )
    return _ClaimRuling(label, expert, score)


def _wrong_direction(case: ClaimInput, findings: Sequence[FigureRuling]) -> tuple[Node, float | None] | None:
    """What shows that a right figure isn't one that something "fell to", with that figure's score."""
    premise, claim = case.prepared.documents
    # With a second figure, the claim may say itself what it compares with.
    amounts = [pair for pair in zip(case.gaps, findings, strict=True) if not pair[0].is_period]
    match amounts:
        case [(gap, FigureRuling(Status.SUPPORTED, score, Comparison(Symbol(name))))] if (
            name in premise.by_symbol
        ):
            shown = (way := direction_to(gap.figure, claim.text)) and the_other_way(
                way, premise.by_symbol[name], premise
            )
            return (shown, score) if shown else None
    return None


def _label_scores(
    reading: ClaimDrafts,
    findings: Sequence[FigureRuling],
    words: ClassifierOutput | None,
    gate: ClaimGate | None,
) -> Probabilities:
    if words and gate and findings:
        return dict(zip(Label, gate.probabilities(*words_inputs(reading, findings, words)), strict=True))
    true, false = (min(reading.condition_weight(truth), 1.0) for truth in (True, False))
    if words and not findings and max(true, false) < max(0.5, min(max(words.probabilities.values()), SURE)):
        return words.probabilities
    if words and max(true, false) < 0.5 and words.probabilities[Label.ENTAILMENT] < 1 - SURE:
        computed = (each.comparison and isinstance(each.comparison.quantity, Call) for each in findings)
        if not any(computed):
            return words.probabilities
    true = 1 - false if findings else true
    return {Label.NEUTRAL: max(1 - true - false, 0.0), Label.ENTAILMENT: true, Label.CONTRADICTION: false}


def _joined(connective: str, conditions: Sequence[Node]) -> Node:
    parts = [
        part
        for each in conditions
        for part in (each.arguments if isinstance(each, Call) and each.name == connective else [each])
    ]
    kept = list(dict.fromkeys(part for part in parts if connective == "&" or part != NEVER))
    return call(connective, *kept) if len(kept) > 1 else kept[0] if kept else NEVER


def _figure(case: ClaimInput, gap: Gap, finding: FigureRuling) -> Figure:
    claimed, found, premise = gap.figure, finding.comparison, case.prepared.documents[0]
    operands = found.operands(premise) if found else []
    places = {
        Span(tag.start, tag.end) if tag.row or tag.column else index_of(premise).piece_at(tag.start).span
        for tag in operands
    }
    return Figure(
        claimed.text,
        claimed.start,
        claimed.end,
        claimed.value,
        finding.status,
        found.expected if found else None,
        found.unit if found else None,
        unparse(found.quantity) if found else None,
        tuple(sorted(places)),
        finding.score,
    )
