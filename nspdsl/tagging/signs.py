"""Tells whether an amount is negative: "-5", "minus five", "$(0.37)", "(8.9)%"."""

from fractions import Fraction
from typing import Final

from nspdsl.tagging.cardinals import CARDINALS, SCALES
from nspdsl.tagging.currencies import SIGNS, currency_before
from nspdsl.tagging.mentions import Mention
from nspdsl.tagging.tokens import Tokens, word_set

_OPENS_A_SIGN: Final = word_set("( [ { = : , ; ~ ≈ < > / \" “ ' |")
_LEADS_TO_A_SIGN_WORD: Final = word_set(
    "is are was were be to from at of between and about around below above reached hit equals ( ."
)
_NOT_BEFORE_A_SIGN_WORD: Final = word_set("or total sum number price cost amount x n tested test tests")
_GLUED_TO_A_BRACKET: Final = word_set("% m mn bn k x bp bps pp pts p ¢")
_AFTER_A_BRACKET: Final = word_set("percent percentage million billion thousand")


def is_minus(tokens: Tokens, index: int, previous: Mention | None) -> bool:
    """Tells a minus from the dash of a score, a range or a name, and from a subtraction."""
    word, before = tokens.words[index], tokens.words[index - 1]
    if word in ("minus", "negative"):
        return before in _LEADS_TO_A_SIGN_WORD or (not previous and before not in _NOT_BEFORE_A_SIGN_WORD)
    following = tokens.words[index + 1]
    if word != "-" or not tokens.is_glued(index + 1) or following in CARDINALS or following in ("a", "half"):
        return False
    if tokens.reads(index - 2, "+", "/"):
        return False
    is_true_minus = tokens.written(index) == "−"
    if not tokens.is_glued(index):
        return previous is None or index != previous.after or is_true_minus
    if before == "-" and previous is not None and previous.after == index - 1:
        # "-12--7" ends below zero, but "pages 7--12" has only a long dash.
        return is_true_minus or (isinstance(previous.value, int | Fraction) and previous.value < 0)
    return before in _OPENS_A_SIGN


def is_accounting_negative(tokens: Tokens, first: int, stop: int, floor: int) -> bool:
    """Whether the number is in brackets that leave its currency or its unit outside.

    Brackets around all of an amount, as in "the fee ($2,950)", are an aside in prose.
    """
    opening = first - 1
    if opening < floor or tokens.words[opening] != "(" or tokens.words[stop] != ")":
        return False
    if not tokens.words[first][-1].isdecimal():
        return False
    is_plain = stop == first + 1
    currency = currency_before(tokens, opening)
    if currency is not None and currency.edge >= floor:
        if tokens.is_glued(opening):
            return True
        # "Prices in $ (2019)" and "in USD (1)" have a date and a footnote.
        is_note = is_plain and (tokens.is_year(first) or tokens.words[opening - 1] not in SIGNS)
        if not is_note and tokens.words[currency.edge - 1] != "in":
            return True
    before, following = tokens.words[opening - 1], tokens.words[stop + 1]
    if before in CARDINALS or before in SCALES or before == "half":  # "ten (10)%" says it twice
        return False
    if tokens.is_glued(stop + 1):
        return following in _GLUED_TO_A_BRACKET
    if following == "%":  # "(1) % of sales" is a footnote
        return not is_plain or tokens.words[stop + 2] not in ("of", "change", "increase", "growth")
    if following in ("bp", "bps") or tokens.reads(stop + 1, "basis", "points"):
        return True
    return tokens.written(stop + 1) in _AFTER_A_BRACKET and (not is_plain or currency is not None)


def leaves_scale_outside(tokens: Tokens, first: int, stop: int, floor: int) -> bool:
    """Whether brackets hold an amount of money but for its scale, as in "($3.2) million". No aside does."""
    if first <= floor or tokens.words[first - 1] != "(" or tokens.words[stop] != ")":
        return False
    if tokens.words[first - 2] in CARDINALS:  # "five ($5) million" says it twice
        return False
    is_glued = tokens.is_glued(stop + 1) and tokens.words[stop + 1] in ("k", "m", "mn", "bn")
    return is_glued or tokens.written(stop + 1) in ("thousand", "million", "billion")
