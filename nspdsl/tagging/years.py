"""A bare year is tagged as a number. This tells one from a count of the same size."""

import re

from nspdsl.tagging.periods import find_periods
from nspdsl.tagging.tags import Tag
from nspdsl.text.words import content_words

_YEAR = re.compile(r"1\d{3}|20\d\d")
_BEFORE_A_YEAR = re.compile(
    r"\b(?:in|by|since|until|from|the|of|before|after|during|early|late)\s+$", re.IGNORECASE
)
# "Its 2025 target", and not "its 2000 staff".
_OWNED_YEAR = re.compile(
    r"(?:\b(?:its|their|his|her|our)|['’]s) \d{4} (?![a-z-]+(?:s|men)\b|people|staff|children|strong)",
    re.IGNORECASE,
)
_NEXT_WORD = re.compile(r" [a-z]+")
_LOOK_BACK = 12


def is_bare_year(tag: Tag, source: str) -> bool:
    if tag.unit or not _YEAR.fullmatch(str(tag.value)):
        return False
    if not tag.text.isdecimal():
        return bool(find_periods(tag.text))
    following = _NEXT_WORD.match(source, tag.end)
    counts_something = following is not None and bool(content_words(following[0]))
    start = max(tag.start - _LOOK_BACK, 0)
    owned = _OWNED_YEAR.search(source, start, tag.end + 2 * _LOOK_BACK)
    return (
        not counts_something
        or bool(_BEFORE_A_YEAR.search(source[start : tag.start]))
        or bool(owned and owned.end() == tag.end + 1)
    )
