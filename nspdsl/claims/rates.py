"""The period of a rate, which is part of what is claimed: £2,300 a month is not £2,300 a week."""

import re
from typing import Final

from nspdsl.tagging import Tag
from nspdsl.tagging.units import is_currency

_PERIODS: Final = {
    "hour": "hourly|{per}(?:hour|hr)",
    "day": "daily|nightly|{per}(?:day|night)",
    "week": "weekly|{per}(?:week|wk)",
    "month": "monthly|pcm|{per}(?:calendar )?(?:month|mo)",
    "quarter": "quarterly|(?:per|each|every) quarter",
    "year": r"annual(?:ly)?|yearly|p\.a|{per}(?:year|yr|annum)",
}
_NAMED: Final = "|".join(
    f"(?P<{name}>{words.format(per='(?:(?:an?|per|each|every) |/ ?)')})" for name, words in _PERIODS.items()
)
# "A year ago" says when.
_AFTER: Final = re.compile(rf" ?(?:{_NAMED})\b(?![ -](?:ago|earlier|later|before|after))", re.IGNORECASE)
_IN_A_LABEL: Final = re.compile(rf"(?!an? )(?:(?<![\w-])|(?=/))(?:{_NAMED})\b", re.IGNORECASE)
_BEFORE_A_LABEL: Final = re.compile(r"[\n;(]|[.,] |\d| (?:and|or|but|in|with|from|billed|paid) ")
_LABEL_REACH: Final = 40


def period_of(figure: Tag, text: str) -> str | None:
    if found := _AFTER.match(text, figure.end):
        return found.lastgroup
    # Before a count or a percentage, "annual" is as often of a report or a meeting.
    if not is_currency(figure.unit):
        return None
    lead = _BEFORE_A_LABEL.split(text[max(figure.start - _LABEL_REACH, 0) : figure.start])[-1]
    named = {found.lastgroup for found in _IN_A_LABEL.finditer(figure.cell or lead)}
    return named.pop() if len(named) == 1 else None
