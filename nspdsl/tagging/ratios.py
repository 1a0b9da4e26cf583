"""Tells a ratio such as "1:12" from a time of day."""

from typing import Final

from nspdsl.tagging.tokens import Tokens, word_set

_NAMES_A_RATIO: Final = word_set("ratio ratios dilution dilutions titre titer odds")
# These also tell of times, so they count only right beside the figures.
_MAY_NAME_A_RATIO: Final = _NAMES_A_RATIO | word_set(
    "scale split mix mixed mixture blend dilute diluted leverage proportion randomised randomized"
)
_LINKS: Final = word_set("of is was are were : = ( a about approximately roughly")
_INTRODUCES_A_TIME: Final = word_set("at by until till before after since")
_REACH: Final = 12


def is_ratio(tokens: Tokens, first: int, stop: int) -> bool:
    """Whether the figures around a colon, from `first` to `stop`, are the terms of a ratio."""
    if tokens.words[first + 1] != ":" or stop == first + 1 or tokens.words[first][0] == "0":
        return False
    if tokens.links_digits(stop, (",",)) and len(tokens.words[stop + 1]) == 3 and stop == first + 3:
        return tokens.words[first] == "1"  # "1:50,000"
    if tokens.words[first + 2][0] == "0":
        return False
    if tokens.words[stop] in _MAY_NAME_A_RATIO or tokens.words[stop + 1] in ("ratio", "split", "scale"):
        return True
    nearest_first = tokens.words[max(first - _REACH, 0) : first][::-1]
    if tokens.words[first - 1] in _INTRODUCES_A_TIME:
        return tokens.words[first - 2] in ("diluted", "stood", "stands", "set") and _has_name(
            nearest_first, "diluted"
        )
    beside = next((word for word in nearest_first if word not in _LINKS), "")
    return beside in _MAY_NAME_A_RATIO or _has_name(nearest_first)


def _has_name(nearest_first: list[str], *others: str) -> bool:
    """Whether a word of the same sentence names a ratio."""
    for word in nearest_first:
        if word in _NAMES_A_RATIO or word in others:
            return True
        if word in (".", ";") or word.isspace():
            break
    return False
