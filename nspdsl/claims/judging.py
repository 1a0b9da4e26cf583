"""One claim's label, from what its programs found and what the classifier said."""

from __future__ import annotations

from fractions import Fraction

from nspdsl.claims.findings import Finding
from nspdsl.claims.gate import Probabilities
from nspdsl.claims.labels import Label
from nspdsl.claims.verdict import Claim, Expert, Policy
from nspdsl.tagging import Tag

_MOST_COUNTED_BY_EYE = 10


def question_for(finding: Finding, policy: Policy) -> tuple[str, str] | None:
    """The pair that the classifier must read before the claim can be judged, if any."""
    premise, claim = finding.case.local.sources
    if policy is Policy.PROGRAM:
        return None
    if finding.label is None:
        return premise, claim
    return None if finding.rewording is None else (premise, finding.rewording)


def judge(finding: Finding, answer: Probabilities | None, neutral_odds: float) -> Claim:
    """`answer` is the classifier's to `question_for`."""
    if answer is None:
        reason = "only the figures were compared, and not the words" if finding.rewording else finding.reason
        return finding.as_claim(finding.label or Label.NEUTRAL, Expert.PROGRAM, finding.score, reason)
    label = max(answer, key=answer.__getitem__)
    score, reason = answer[label], finding.reason
    if finding.label is not None:
        if label is Label.ENTAILMENT:
            return finding.as_claim(finding.label, Expert.PROGRAM, finding.score, reason)
        reason = "the claim doesn't follow even with the premise's own figure in it"
        if finding.label is Label.CONTRADICTION:
            label, score = Label.NEUTRAL, 1 - answer[Label.ENTAILMENT]
    elif finding.programs is not None and any(
        label is not Label.ENTAILMENT or _needs_arithmetic(figure) for figure in finding.new_figures
    ):
        label, score = _not_entailed(answer, neutral_odds)
    return finding.as_claim(label, Expert.CLASSIFIER, score, reason)


def _needs_arithmetic(figure: Tag) -> bool:
    """A classifier can count a few things and judge a rough figure, but it only guesses at an exact one."""
    is_large = isinstance(figure.value, int | Fraction) and figure.value > _MOST_COUNTED_BY_EYE
    return is_large and not figure.qualifier


def _not_entailed(answer: Probabilities, neutral_odds: float) -> tuple[Label, float]:
    """A classifier takes two figures for a conflict even where they count different things."""
    weights = {
        Label.NEUTRAL: neutral_odds * answer[Label.NEUTRAL],
        Label.CONTRADICTION: answer[Label.CONTRADICTION],
    }
    label = max(weights, key=weights.__getitem__)
    return label, (1 - answer[Label.ENTAILMENT]) * weights[label] / sum(weights.values())
