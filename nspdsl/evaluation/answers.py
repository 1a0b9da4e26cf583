"""One answer's exact match and F1, with numbers judged by their value."""

from fractions import Fraction

from nspdsl.data.qa import QaExample
from nspdsl.evaluation.figures import is_same_figure
from nspdsl.questions.answers import Answer
from nspdsl.questions.response import Amount, Candidate
from nspdsl.text.f1 import best_score, score

Score = tuple[float, float]


def score_of(candidate: Candidate, example: QaExample) -> Score:
    """Any answer is wrong where there is none. DROP's own rows are scored by their text alone."""
    if not (candidate.answer and example.answer.spans):
        return 0.0, 0.0
    golds = [answer.spans for answer in (example.answer, *example.validated)]
    by_text = best_score(candidate.bare_answer, golds)
    if example.scoring == "text":
        return by_text
    by_value = max(_by_value(candidate, gold) for gold in golds)
    if example.scoring == "value":
        return by_value
    agreements = [is_same_figure(candidate, gold) for gold in golds]
    if True in agreements or None not in agreements:
        return (1.0, 1.0) if any(agreements) else (0.0, 0.0)
    return max(by_text, by_value)


def _by_value(candidate: Candidate, golds: tuple[str, ...]) -> Score:
    """A number is the gold one if it has its value, and shares nothing with it otherwise."""
    numbers = {text: gold for text in golds if (gold := Answer.read(text)) and gold.number is not None}
    texts, left = list(candidate.bare_answer), [text for text in golds if text in numbers]
    for at, amount in enumerate(candidate.amounts):
        if amount and (match := next((text for text in left if _is_equal(amount, numbers[text])), None)):
            texts[at] = match
            left.remove(match)
        elif amount and numbers:
            texts[at] = "?"
    return score(texts, golds)


def _is_equal(amount: Amount, gold: Answer) -> bool:
    """To the gold's last decimal, or to two if it has none. A ratio equals its percentage."""
    text = gold.spans[0]
    is_percentage = "%" in text or "percent" in text or "per cent" in text
    factor = Fraction(100) ** (is_percentage - (amount.unit == "percent"))
    return abs(amount.number * factor - (gold.number or 0)) <= gold.step / (2 if "." in text else 200)
