"""Figures that stand for a run of years: "the 1970s", "her 30s", "the 18th century", "'08"."""

import re
from typing import Final

from nspdsl.language import Literal, Node
from nspdsl.language.bounds import NEVER
from nspdsl.language.rewriting import call, negate
from nspdsl.tagging import Tag

_DECADE: Final = re.compile(r"\d{1,3}0['’]?s")
_CENTURY: Final = re.compile(r"[ -]century\b(?! B\.?C)", re.IGNORECASE)
_SHORT_YEAR: Final = re.compile(r"(?<=\s['’‘])\d\d(?!['’\w])")
_BEFORE_A_DECADE: Final = re.compile(
    r"\b(?:the|his|her|their|my|our|early|mid|late)[ -]['’‘]?\Z", re.IGNORECASE
)
_A_PART: Final = re.compile(r"\b(?:early|mid|late)[ -]['’‘]?\Z", re.IGNORECASE)
_OUTSIDE: Final = re.compile(
    r"\b(?:before|after|until|by|pre|post)(?: the)?(?: early| mid| late)?[ -]\Z", re.IGNORECASE
)
_LOOK_BACK: Final = 20


def era_of(figure: Tag, text: str) -> range | None:
    """Without its century, if that is left out."""
    value = figure.value
    if not isinstance(value, int) or figure.unit or figure.qualifier:
        return None
    if _DECADE.fullmatch(figure.text) and (value > 100 or _follows(_BEFORE_A_DECADE, figure, text)):
        return range(value, value + (100 if value % 100 == 0 and value < 2000 else 10))
    if _CENTURY.match(text, figure.end):
        return range(100 * (value - 1), 100 * value + 1)
    return range(value, value + 1) if _SHORT_YEAR.match(text, figure.start) else None


def are_ordinals(source: Tag | None, figure: Tag) -> bool:
    """Two centuries are compared by their numbers."""
    return source is not None and all(tag.text.endswith(("st", "nd", "rd", "th")) for tag in (source, figure))


def within(quantity: Node, value: int, era: range, figure: Tag, claim: str) -> tuple[Node, Node]:
    """The E- and C-program. "Late" and "before" leave too much open to be checked in full."""
    # The 18 of another "18th century" is no year.
    if value < 100 <= era.start or _follows(_OUTSIDE, figure, claim):
        return NEVER, NEVER
    century = value // 100 * 100 if era.stop <= 100 and value >= 1000 else 0
    low, high = Literal(century + era.start), Literal(century + era.stop)
    inside = call("&", call(">=", quantity, low), call("<", quantity, high))
    third = ("early", "mid", "late")[min(max(3 * (value - century - era.start) // len(era), 0), 2)]
    part = _follows(_A_PART, figure, claim)
    return inside if not part or part.lower().startswith(third) else NEVER, negate(inside)


def _follows(words: re.Pattern[str], figure: Tag, text: str) -> str:
    found = words.search(text, max(figure.start - _LOOK_BACK, 0), figure.start)
    return found[0] if found else ""
