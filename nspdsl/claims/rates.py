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
_COUNTED: Final = (
    r"(?: (?!(?:for|in|of|over|within|after|and|to|from|at|on)\b)[a-z]+){1,2}?(?= ?/| (?:an?|per|each) )"
)
# "A year ago" says when.
_AFTER: Final = re.compile(
    rf"(?:{_COUNTED})?? ?(?:{_NAMED})\b(?![ -](?:ago|earlier|later|before|after))", re.IGNORECASE
)
_IN_A_HEADER: Final = re.compile(rf"(?!an? )(?:(?<![\w-])|(?=/))(?:{_NAMED})\b", re.IGNORECASE)
# In prose, "annual" is as often of a report or a plan.
_OF_A_PAYMENT: Final = re.compile(
    rf"{_IN_A_HEADER.pattern}(?: [a-z]+)? (?:rent|fee|salary|pay|wage|cost|charge|price|premium|payment|rate"
    r"|revenue|income|allowance|bill|instal+ment)s?\b",
    re.IGNORECASE,
)
_BEFORE_A_LABEL: Final = re.compile(r"[\n;(]|[.,] |\d| (?:and|or|but|in|with|from|billed|paid) ")
_LABEL_REACH: Final = 40


def period_of(figure: Tag, text: str) -> str | None:
    if found := _AFTER.match(text, figure.end):
        return found.lastgroup
    if not is_currency(figure.unit):
        return None
    lead = _BEFORE_A_LABEL.split(text[max(figure.start - _LABEL_REACH, 0) : figure.start])[-1]
    labels = _IN_A_HEADER.finditer(figure.cell) if figure.cell else _OF_A_PAYMENT.finditer(lead)
    named = {found.lastgroup for found in labels}
    return named.pop() if len(named) == 1 else None
