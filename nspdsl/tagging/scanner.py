"""Walks a text once, left to right, and tries each reader where a value may start."""

from functools import cache

from nspdsl.tagging.amounts import read_amount, read_next_period
from nspdsl.tagging.cardinals import CARDINALS, ORDINAL_SCALES, ORDINALS, SCALES
from nspdsl.tagging.dates import read_dates
from nspdsl.tagging.fractions import VULGAR
from nspdsl.tagging.mentions import Mention
from nspdsl.tagging.months import month_numbers
from nspdsl.tagging.numeric_dates import read_numeric_dates
from nspdsl.tagging.ranges import complete_ranges
from nspdsl.tagging.times import NAMED_HOURS, read_time
from nspdsl.tagging.tokens import Tokens, word_set


def scan(tokens: Tokens) -> list[Mention]:
    """Every mention in the text, in order and without overlaps."""
    opening_words = _opening_words()
    mentions: list[Mention] = []
    index = floor = 0
    while index < tokens.count:
        word = tokens.words[index]
        if (word in opening_words or word[-1].isdecimal()) and (found := _read_at(tokens, index, floor)):
            mentions += found
            index = floor = found[-1].after
        else:
            index += 1
    complete_ranges(tokens, mentions)
    return mentions


def _read_at(tokens: Tokens, index: int, floor: int) -> list[Mention]:
    if _is_inside_a_list(tokens, index, floor):
        return [Mention(index, index + 1, int(tokens.words[index]))]
    if index - 1 > floor and _continues_a_name(tokens, index):
        return []
    if dates := read_numeric_dates(tokens, index) or read_dates(tokens, index):
        return dates
    mention = read_time(tokens, index) or read_amount(tokens, index, floor) or read_next_period(tokens, index)
    return [mention] if mention else []


def _is_inside_a_list(tokens: Tokens, index: int, floor: int) -> bool:
    """Whether a short integer has only numbers around it. These skip the readers, to keep tables quick."""
    words = tokens.words
    if index != tokens.skip(floor, ",") or not words[index].isdecimal() or len(words[index]) > 9:
        return False
    following = tokens.skip(index + 1, ",")
    continues_it = len(words[following]) == 3 or words[following + 1] == "/"  # "10 000", "2 1/2"
    return words[following].isdecimal() and not continues_it and not tokens.is_glued(following)


def _continues_a_name(tokens: Tokens, index: int) -> bool:
    """Whether the digits carry on from digits that weren't tagged, like the 2 of "v1.2"."""
    return tokens.links_digits(index - 1, (".", ",") if len(tokens.words[index]) == 3 else (".",))


@cache
def _opening_words() -> frozenset[str]:
    others = word_set("a an ad ce half quarter mid next following :")
    return others.union(CARDINALS, ORDINALS, SCALES, ORDINAL_SCALES, VULGAR, NAMED_HOURS, month_numbers())
