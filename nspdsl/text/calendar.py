"""The months and the days of the week, which a table abbreviates and a question spells out."""

from typing import Final

_NAMES: Final = (
    "january february march april june july august september october november december "
    "monday tuesday wednesday thursday friday saturday sunday"
)
_FULL: Final = {name[:3]: name for name in _NAMES.split()}
_FULL.update(sept="september", tues="tuesday", thur="thursday", thurs="thursday")


def spelled_out(word: str) -> str:
    """The name that a word in lower case abbreviates, or else the word."""
    return _FULL.get(word, word)
