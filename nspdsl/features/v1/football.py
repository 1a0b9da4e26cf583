"""The synonyms and periods of play of game reports, which most of DROP's passages are."""

import re

# Content words come without a final s, so "pass" is "pas".
SYNONYMS = {
    word: group[0]
    for group in map(
        str.split,
        (
            "touchdown td",
            "goal fg",
            "pass pas passe passing threw throw throwing thrown caught catch catche catching reception "
            "receiving strike completing completed",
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
_PLAY_REACH = 90
_MISS_REACH = 25
_PLAY_START = re.compile(r"[a-z\d]{2}\. |\d-\d| (?:while|but|followed|then|along|yet) ")
_PLAY_END = re.compile(r"[;,(]|(?<=[a-z\dD])\.(?: |$)| (?:while|but|followed|then|along|and|after|before) ")
_MORE_YARDS = re.compile(r"^[\w-]+(?:(?:,|,? and)(?: an?)? \d[\w-]*)*")
_NO_PLAY = re.compile(r"(?: yards?)?[ -](?:line|penalty|drive|loss|gain|(?:touchdown|scoring) drive)")
_KICK = re.compile(r"field goal|\bFG|\b(?:kicked|kicker|nail|boot)")
_TOUCHDOWN = re.compile(r"touchdown|\bTD|end ?zone")
_SCORED = re.compile(r"\bscor(?:e\b|ed on|ing)|\bmak(?:e|ing) (?:it|the score)|\bin from")
_WAYS = {
    "interception": re.compile(r"intercept|\bpick"),
    "fumble": re.compile(r"fumble"),
    "punt": re.compile(r"\bpunt\b"),
    "return": re.compile(r"return"),
    "pass": re.compile(
        r"\b(?:pass|recept|catch|caught|strike|thr[eo]w|toss|found|finding|complet|connect|hook)"
    ),
    "run": re.compile(r"\b(?:run\b|ran\b|rush|scrambl|scamper|plunge|sneak|dive)"),
}
_LAST_QUARTER = 4
_OVERTIME = 5


def periods(text: str) -> list[tuple[int, frozenset[int]]]:
    """Where the text names a period of play, and the quarters in it."""
    named: list[tuple[int, frozenset[int]]] = []
    for found in _PERIOD.finditer(text):
        quarters = _quarters(found)
        # "To close the first half" doesn't undo "in the second quarter".
        named.append((found.start(), named[-1][1] if named and named[-1][1] < quarters else quarters))
    return named


def play_at(text: str, position: int) -> frozenset[str]:
    """What kind of scoring play the yards at the position measure, by the words around them."""
    before, after = text[max(position - _PLAY_REACH, 0) : position], text[position : position + _PLAY_REACH]
    before = _PLAY_START.split(before)[-1]
    after = _PLAY_END.split(_MORE_YARDS.sub("", after, count=1))[0]
    if _NO_PLAY.match(after) or MISSED.search(before[-_MISS_REACH:] + after[:_MISS_REACH]):
        return frozenset()
    for words in after, f"{before} {after}":
        if _KICK.search(words) and not _TOUCHDOWN.search(words):
            return frozenset({"goal"})
        if _TOUCHDOWN.search(words) or (words != after and _SCORED.search(words)):
            ways = ([way for way, cue in _WAYS.items() if cue.search(each)] for each in (after, before))
            return frozenset({"touchdown", *next(filter(None, ways), [])[:2]})
    return frozenset()


def without_periods(text: str) -> str:
    return _PERIOD.sub(" ", text)


def _quarters(found: re.Match[str]) -> frozenset[int]:
    if found[3]:
        return frozenset({_OVERTIME})
    if found[4]:
        return frozenset({2})
    number = _ORDINALS.get(found[1].lower(), _LAST_QUARTER)
    return frozenset({number} if found[2].lower() != "half" else {1, 2} if number == 1 else {3, 4})
