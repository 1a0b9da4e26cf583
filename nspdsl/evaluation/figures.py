"""Whether an answer is the date or the measure that a gold text gives, however each is written."""

import re
from dataclasses import astuple
from fractions import Fraction

from nspdsl.language.units import converted, units_agree
from nspdsl.questions.answers import Answer
from nspdsl.questions.response import Amount, Candidate
from nspdsl.tagging import Tag, prepare
from nspdsl.tagging.units import units_named
from nspdsl.values import Date, magnitude

# Past a qualifier, a unit and a noun, a text says more than its figure.
_MOST_WORDS = 4


def is_same_figure(candidate: Candidate, golds: tuple[str, ...]) -> bool | None:
    """Two dates are the same or not. For all else that isn't the same it is None, and the words decide."""
    if len(golds) != 1 or len(candidate.answer) != 1:
        return None
    given, gold = _figures(candidate.answer[0]), _figures(golds[0])
    said, meant = _other_words(candidate.answer[0], given), _other_words(golds[0], gold)
    if not (said <= meant or meant <= said):
        return None
    match [tag.value for tag in (*given, *gold)]:
        case [Date() as one, Date() as other] if given and gold:
            fields = zip(astuple(one), astuple(other), strict=True)
            stated = [ours == theirs for ours, theirs in fields if ours and theirs]
            return False if not all(stated) else one == other or None
    amount, wanted = next(iter(candidate.amounts), None) or _total(given), _total(gold)
    if not (amount and wanted and units_agree(amount.unit, wanted.unit)):
        return None
    number = amount.number
    if amount.unit and wanted.unit:
        number = converted(number, amount.unit, wanted.unit)
    last = Answer.read(gold[-1].text)
    is_rounded = gold[-1].qualifier == "about" or "." in gold[-1].text
    return magnitude(number - wanted.number) <= (last.step / 2 if last and is_rounded else 0) or None


def _figures(text: str) -> list[Tag]:
    """None in a name, such as "Gate 7" or "Q2 2025"."""
    tags = list(prepare(passage=text, question="").tags)
    if not tags or len(text.split()) >= _MOST_WORDS + len(tags):
        return []
    is_a_name = tags[0].period or (tags[0].start and not tags[0].qualifier)
    return [] if is_a_name and not isinstance(tags[0].value, Date) else tags


def _other_words(text: str, figures: list[Tag]) -> set[str]:
    """Less "about" and the figures' own units."""
    for tag in figures:
        text = text.replace(tag.text, " ")
    units = {tag.unit for tag in figures}
    words = re.findall(r"[^\W\d]+", text)
    return {word.lower() for word in words if not units_named(word) & units} - {"about"}


def _total(parts: list[Tag]) -> Amount | None:
    """Of one number, or of a measure in falling units such as "2 hours 35 minutes", in the last."""
    units = [tag.unit for tag in parts]
    if not parts or len({*units}) < len(units) or (len(parts) > 1 and not all(units)):
        return None
    total, unit = Fraction(0), units[-1]
    for tag in parts:
        if not isinstance(tag.value, int | Fraction) or not units_agree(tag.unit, unit):
            return None
        total += converted(tag.value, tag.unit, unit) if tag.unit and unit else tag.value
    return Amount(total, unit)
