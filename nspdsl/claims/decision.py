"""Decides one claim's label, from its programs' result and the classifier's answer."""

from fractions import Fraction

from nspdsl.claims.execution import DraftResult
from nspdsl.claims.gate import Probabilities
from nspdsl.claims.labels import Label
from nspdsl.claims.verdict import Claim, ClaimExpert, Policy
from nspdsl.tagging import Tag

_MOST_COUNTED_BY_EYE = 10


def classifier_input(result: DraftResult, policy: Policy) -> tuple[str, str] | None:
    """The pair that the classifier must read before the claim can be judged, if any."""
    premise, claim = result.case.excerpt.local.sources
    if policy is Policy.PROGRAM:
        return None
    if result.label is None:
        return premise, claim
    return None if result.rewording is None else (premise, result.rewording)


def decide_claim(result: DraftResult, answer: Probabilities | None, neutral_odds: float) -> Claim:
    """`answer` is the classifier's to `classifier_input`."""
    if answer is None:
        reason = "only the figures were compared, and not the words" if result.rewording else result.reason
        return result.as_claim(result.label or Label.NEUTRAL, ClaimExpert.PROGRAM, result.score, reason)
    label = max(answer, key=answer.__getitem__)
    score, reason = answer[label], result.reason
    if result.label is not None:
        if label is Label.ENTAILMENT:
            return result.as_claim(result.label, ClaimExpert.PROGRAM, result.score, reason)
        reason = "the claim doesn't follow even with the premise's own figure in it"
        if result.label is Label.CONTRADICTION:
            label, score = Label.NEUTRAL, 1 - answer[Label.ENTAILMENT]
    elif result.programs is not None and any(
        label is not Label.ENTAILMENT or _needs_arithmetic(figure) for figure in result.new_figures
    ):
        label, score = _not_entailed(answer, neutral_odds)
    return result.as_claim(label, ClaimExpert.CLASSIFIER, score, reason)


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
