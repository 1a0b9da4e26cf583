"""Whether a figure is stated as a rise or a fall: "grew 6%", "a 6% drop", "three fewer"."""

import re
from typing import Final

from nspdsl.tagging.qualifiers import qualifier_start
from nspdsl.tagging.tags import Tag
from nspdsl.values import Type

_VERBS: Final = (
    "rose fell,rise fall,rises falls,risen fallen,rising falling,increased decreased,increase decrease,"
    "increases decreases,increasing decreasing,grew shrank,grown shrunk,grow shrink,grows shrinks,"
    "growing shrinking,growth decline,climbed declined,climbs declines,climbing declining,jumped dropped,"
    "jump drop,jumps drops,jumping dropping,surged plunged,soared tumbled,widened narrowed,"
    "expanded contracted,raised lowered,boosted reduced,hiked cut,hike reduction,advanced slipped,"
    "rallied slid,firmed eased,spiked dipped,uptick dip,leapt slumped,rocketed plummeted,"
    "lengthened shortened,raises lowers,boosts reduces"
)
_COMPARATIVES: Final = (
    "more less,extra fewer,higher lower,larger smaller,longer shorter,above below,dearer cheaper,"
    "heavier lighter,older younger,later earlier,up down,ahead behind"
)
_PAIRS: Final = [pair.split() for pair in f"{_VERBS},{_COMPARATIVES}".split(",")]
# These give a direction only before a mark, and not in "over the year".
_PAST_A_MARK: Final = [["over", "short of"], ["over", "under"], ["ahead of", "behind"]]
OPPOSITES: Final = {one: other for pair in _PAIRS + _PAST_A_MARK for one, other in (pair, pair[::-1])}
_SIGNS: Final = {
    word: sign for pair in _PAIRS + _PAST_A_MARK for word, sign in zip(pair, (1, -1), strict=True)
}
_ALWAYS_SIGNED: Final = {word for pair in _PAIRS for word in pair}
_VERB: Final = _VERBS.replace(",", " ").replace(" ", "|")
_OWN: Final = "(?:its|their|our|his|her)"
_MARK: Final = (
    r"(?:budget|target|goal|plan|forecast|estimate|quota|limit|allowance)"
    r"(?![\w-]| (?:period|year|horizon|term|cycle|window)s?\b)"
)
_BEFORE: Final = re.compile(
    rf"\b(?:(?P<verb>{_VERB})(?:(?: (?!to\b|from\b|at\b|and\b)[a-z'’-]+){{0,5}} (?:by|of))?"
    r"|(?P<near>up|down|higher|lower)(?: by)?)"
    r"(?: (?:an?|just|only|a further|another|slightly|sharply|well))* \Z",
    re.IGNORECASE,
)
_AFTER: Final = re.compile(
    r"(?: (?!and\b|to\b|from\b|in\b|on\b|for\b|of\b|an?\b|or\b|was\b|is\b|were\b|with\b)[a-z-]+){0,2}? "
    r"(?P<word>more|less|fewer|higher|lower|larger|smaller|longer|shorter|above|below|dearer|cheaper|heavier|"
    r"lighter|increase|decrease|rise|fall|drop|decline|growth|jump|reduction|cut|hike|dip|"
    rf"(?:ahead of|behind|short of)(?=(?: the| {_OWN})?(?: [a-z-]+)? {_MARK})"
    # "Under the new budget" may mean that the budget says so.
    rf"|(?:over|under)(?=(?: {_OWN}| the(?! budget| plan| forecast))? {_MARK}))\b",
    re.IGNORECASE,
)
_TO_A_LEVEL: Final = re.compile(
    r"(?<!not )(?<!n't )\b(?P<verb>rose|fell|increased|decreased|grew|shrank|climbed|declined|jumped|dropped"
    r"|rises|falls|grows|shrinks|climbs|jumps|drops)"
    r"(?: [a-z]+ly)? to \Z",
    re.IGNORECASE,
)
# With other words before it, a plan is as often a product.
_PAST_A_NAMED_MARK: Final = (
    r"(?:(?P<over>over|above|ahead of|exceed(?:s|ed))|under|below|behind|short of)"
    rf"(?: (?:the|{_OWN})(?:(?: [^ ]+){{1,2}}(?= )(?! plan))?)? (?P<mark>{_MARK})"
)
_PAST_A_MARK_BY: Final = re.compile(rf"\b{_PAST_A_NAMED_MARK} by \Z", re.IGNORECASE)
_THEN_PAST_A_MARK: Final = re.compile(rf"(?:,? or [^ ]+,)? {_PAST_A_NAMED_MARK}", re.IGNORECASE)
_LOOK_BACK: Final = 80


def direction_word(tag: Tag, source: str) -> tuple[int, int] | None:
    """Where the word stands that gives the figure its direction. A level, as in "fell to 5", has none."""
    if tag.type is not Type.NUMBER or tag.row or tag.column:
        return None
    start = qualifier_start(source, tag.start)
    if found := _BEFORE.search(source, max(start - _LOOK_BACK, 0), start):
        return found.span(found.lastgroup or 0)
    return found.span("word") if (found := _AFTER.match(source, tag.end)) else None


def direction_of(tag: Tag, source: str) -> int:
    """1 for a rise, -1 for a fall, and 0 for neither."""
    place = direction_word(tag, source)
    return _SIGNS[source[slice(*place)].lower()] if place else 0


def direction_to(tag: Tag, source: str) -> int:
    """1 for the level in "rose to 5", -1 for that in "fell to 5", and else 0."""
    start = qualifier_start(source, tag.start)
    found = _TO_A_LEVEL.search(source, max(start - _LOOK_BACK, 0), start)
    return _SIGNS[found["verb"].lower()] if found else 0


def direction_from_a_mark(tag: Tag, source: str) -> tuple[int, str] | None:
    """1 and "budget" for the gap in "over budget by 5" or "5 over budget", and -1 for that under it."""
    start = qualifier_start(source, tag.start)
    found = _PAST_A_MARK_BY.search(source, max(start - _LOOK_BACK, 0), start)
    found = found or _THEN_PAST_A_MARK.match(source, tag.end)
    return (1 if found["over"] else -1, found["mark"]) if found else None


def is_over_time(tag: Tag, source: str) -> bool:
    """Whether it is a rise or a fall, and not a comparison such as "5 more"."""
    place = direction_word(tag, source)
    return place is not None and source[slice(*place)].lower() in _VERB.split("|")


def directions_in(text: str) -> set[int]:
    return {_SIGNS[word] for word in re.findall(r"[a-z]+", text.lower()) if word in _ALWAYS_SIGNED}
