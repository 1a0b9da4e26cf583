"""Chooses between the programs and the classifier for one claim."""

from __future__ import annotations

from nspdsl.claims.findings import Finding, Probabilities
from nspdsl.claims.labels import Label
from nspdsl.claims.verdict import Claim, Expert, Policy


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
    if answer is None or (finding.label is not None and _best(answer) is Label.ENTAILMENT):
        return finding.as_claim(finding.label or Label.NEUTRAL, Expert.PROGRAM, finding.score, finding.reason)
    if finding.label is not None:
        label = _best(answer) if finding.label is Label.ENTAILMENT else Label.NEUTRAL
        score = answer[label] if finding.label is Label.ENTAILMENT else 1 - answer[Label.ENTAILMENT]
        reason = "the claim doesn't follow even with the premise's own figure in it"
        return finding.as_claim(label, Expert.CLASSIFIER, score, reason)
    if is_unmatched(finding):
        answer = with_neutral_odds(answer, neutral_odds)
    return finding.as_claim(_best(answer), Expert.CLASSIFIER, answer[_best(answer)], finding.reason)


def is_unmatched(finding: Finding) -> bool:
    """Whether the decoder saw the claim and found nothing to check a new figure against."""
    return finding.label is None and finding.programs is not None and bool(finding.new_figures)


def with_neutral_odds(answer: Probabilities, odds: float) -> Probabilities:
    """Multiply the odds of neutral against contradiction, and leave entailment's chances as they are.

    A classifier takes any two different numbers for a conflict, even where they count different things.
    """
    if _best(answer) is Label.ENTAILMENT:
        return answer
    rest, weighted = 1 - answer[Label.ENTAILMENT], odds * answer[Label.NEUTRAL]
    neutral = rest * weighted / (weighted + answer[Label.CONTRADICTION])
    return {**answer, Label.NEUTRAL: neutral, Label.CONTRADICTION: rest - neutral}


def _best(answer: Probabilities) -> Label:
    return max(answer, key=answer.__getitem__)
