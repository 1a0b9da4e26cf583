"""Reads lengths of time as logs write them: "2h10m", "1h 15m 30s", "4.2s"."""

import re
from fractions import Fraction
from itertools import pairwise
from typing import Final

from nspdsl.tagging.currencies import currency_before
from nspdsl.tagging.mentions import Mention
from nspdsl.tagging.tokens import Tokens, word_set

_UNITS: Final = {
    "y": "year", "mo": "month", "w": "week", "d": "day", "h": "hour", "hr": "hour", "hrs": "hour",
    "m": "minute", "mn": "minute", "min": "minute", "mins": "minute", "s": "second", "sec": "second",
    "ms": "millisecond",
}  # fmt: skip
_LONGEST_FIRST: Final = list(dict.fromkeys(_UNITS.values()))
_PART: Final = re.compile(rf"[ ]?(\d{{1,4}}(?:\.\d{{1,9}})?)({'|'.join(_UNITS)})(?![^\W\d])")
_HOURS_AND_MINUTES: Final = re.compile(r"(\d\d?)h([0-5]\d)(?![\w.]\w|\w)")
_INTRODUCES_A_LENGTH: Final = word_set("took takes lasted lasts lasting for within elapsed duration timeout")
_INTRODUCES_SECONDS: Final = _INTRODUCES_A_LENGTH | word_set("after every = waited")


def read_duration_parts(tokens: Tokens, index: int) -> list[Mention]:
    """A number for each part of a length of time that has several, from the longest unit down."""
    if not tokens.is_digits(index) or not tokens.is_glued(index + 1) or tokens.is_glued_letters(index - 1):
        return []
    position = tokens.starts[index]
    if tokens.words[index - 1] in _INTRODUCES_A_LENGTH and _HOURS_AND_MINUTES.match(tokens.text, position):
        hours, minutes = int(tokens.words[index]), int(tokens.words[index + 2])
        return [Mention(index, index + 2, hours, "hour"), Mention(index + 2, index + 3, minutes, "minute")]
    parts: list[Mention] = []
    first = index
    while len(parts) < len(_LONGEST_FIRST) and (match := _PART.match(tokens.text, position)):
        position = match.end()
        stop = tokens.index_from(first, position)
        parts.append(Mention(first, stop, Fraction(match[1]), _UNITS[match[2]]))
        first = stop
    ranks = [_LONGEST_FIRST.index(str(part.unit)) for part in parts]
    if len(parts) < 2 or any(longer >= shorter for longer, shorter in pairwise(ranks)):
        return []
    is_distance = parts[0].unit == "minute" and int(tokens.words[index]) >= 100  # "400m 52s"
    return (
        []
        if (is_distance and not tokens.is_glued(parts[1].first)) or currency_before(tokens, index)
        else parts
    )


def counts_seconds(tokens: Tokens, mention: Mention) -> bool:
    """Tells the "s" of "4.2s" and "after 30s" from that of "the 1990s" and "in her 30s"."""
    if "." in tokens.words[mention.first : mention.stop]:
        return True
    before = mention.first - 2 if tokens.words[mention.first - 1] in (":", "of") else mention.first - 1
    digits = tokens.words[mention.first]
    if tokens.words[before] in _INTRODUCES_SECONDS:
        return len(digits) < 4
    return tokens.words[before] == "in" and not digits.endswith("0")
