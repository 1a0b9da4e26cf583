"""The synonyms and periods of play of game reports, which most of DROP's passages are."""

from __future__ import annotations

import re

SYNONYMS = {
    word: group[0]
    for group in map(
        str.split,
        (
            "touchdown td",
            "goal fg",
            "pass threw throw throwing thrown passing passe caught catch catche catching reception receiving "
            "strike completing completed",
            "run ran rush rushe rushed rushing scamper plunge",
        ),
    )
    for word in group
}
PLAYS = frozenset({"touchdown", "goal", "pass", "run", "interception", "fumble", "punt", "return"})

_ORDINALS = {"first": 1, "1st": 1, "opening": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3}
_PERIOD = re.compile(
    rf"\b(?:({'|'.join(_ORDINALS)}|fourth|4th|final|last)[ -](quarter|period|half)"
    r"|(overtime)|(half[ -]?time|the half|intermission))\b",
    re.IGNORECASE,
)
MISSED = re.compile(r"\b(?:miss|block|attempt|fail)|\bwide (?:left|right)|no good")
_LAST_QUARTER = 4
_OVERTIME = 5


def periods(text: str) -> list[tuple[int, frozenset[int]]]:
    """Where the text names a period of play, and the quarters in it."""
    return [(found.start(), _quarters(found)) for found in _PERIOD.finditer(text)]


def without_periods(text: str) -> str:
    return _PERIOD.sub(" ", text)


def _quarters(found: re.Match[str]) -> frozenset[int]:
    if found[3]:
        return frozenset({_OVERTIME})
    if found[4]:
        return frozenset({2})
    number = _ORDINALS.get(found[1].lower(), _LAST_QUARTER)
    return frozenset({number} if found[2].lower() != "half" else {1, 2} if number == 1 else {3, 4})
