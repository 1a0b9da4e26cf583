"""Reads lengths of time as logs write them: "2h10m", "1h 15m 30s", "4.2s", "PT2H10M"."""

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
_FOLLOWS_SECONDS: Final = word_set("timeout delay interval window pause wait later earlier ago")
_INTRODUCES_A_DECADE: Final = word_set("the his her their my your our early mid late and ' -")
_ENDS_IN_SECONDS: Final = word_set("ran done finished completed built passed failed loaded compiled")
_ISO: Final = re.compile(r"P(?:\d{1,9}D)?T(?=\d)(?:\d{1,9}H)?(?:\d{1,9}M)?(?:\d{1,9}(?:\.\d{1,9})?S)?\b")


def read_duration_parts(tokens: Tokens, index: int) -> list[Mention]:
    """A number for each part of a length of time that has several, from the longest unit down."""
    if tokens.words[index - 1] in ("p", "pt") and (
        match := _ISO.match(tokens.text, tokens.starts[index - 1])
    ):
        return _iso_parts(tokens, index, tokens.index_from(index, match.end()))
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


def _iso_parts(tokens: Tokens, first: int, stop: int) -> list[Mention]:
    parts = []
    for letter in (at for at in range(first, stop) if tokens.words[at].isalpha()):
        amount = Fraction(tokens.text[tokens.starts[first] : tokens.starts[letter]])
        parts.append(Mention(first, letter + 1, amount, _UNITS[tokens.words[letter][0]]))
        first = letter + 1
    return parts


def counts_seconds(tokens: Tokens, mention: Mention) -> bool:
    """Tells the "s" of "4.2s" and "after 30s" from that of "the 1990s" and "in her 30s"."""
    if "." in tokens.words[mention.first : mention.stop]:
        return True
    before = mention.first - 2 if tokens.words[mention.first - 1] in (":", "of") else mention.first - 1
    digits = tokens.words[mention.first]
    if tokens.words[before] in _INTRODUCES_SECONDS or tokens.words[mention.stop + 1] in _FOLLOWS_SECONDS:
        return len(digits) < 4 and tokens.words[before] not in _INTRODUCES_A_DECADE
    is_timed = tokens.words[before - 1] in _ENDS_IN_SECONDS and len(digits) < 4
    return tokens.words[before] == "in" and (is_timed or not digits.endswith("0"))
