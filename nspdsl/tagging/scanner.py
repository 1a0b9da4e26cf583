"""Walks a text once, left to right, and tries each reader where a value may start."""

from functools import cache

from nspdsl.tagging.amounts import read_amount, read_next_period
from nspdsl.tagging.cardinals import CARDINALS, ORDINAL_SCALES, ORDINALS, SCALES
from nspdsl.tagging.dates import read_dates
from nspdsl.tagging.durations import read_duration_parts
from nspdsl.tagging.fractions import VULGAR
from nspdsl.tagging.mentions import Mention
from nspdsl.tagging.months import month_numbers
from nspdsl.tagging.numerals import PowerLimitError
from nspdsl.tagging.numeric_dates import read_numeric_dates
from nspdsl.tagging.periods import find_abbreviated_years
from nspdsl.tagging.ranges import complete_ranges
from nspdsl.tagging.stamps import join_late_years, read_stamp
from nspdsl.tagging.times import NAMED_HOURS, read_time
from nspdsl.tagging.tokens import Tokens, word_set


def scan(tokens: Tokens) -> list[Mention]:
    """Every mention in the text, in order and without overlaps."""
    opening_words = _opening_words()
    periods = {start: (end, year) for start, end, year in find_abbreviated_years(tokens.text)}
    mentions: list[Mention] = []
    index = 0
    while index < tokens.count:
        word = tokens.words[index]
        found: list[Mention] = []
        if tokens.starts[index] in periods:
            end, year = periods[tokens.starts[index]]
            found = [Mention(index, tokens.index_from(index, end), year, is_period=True)]
        elif word in opening_words or word[-1].isdecimal():
            try:
                found = _read_at(tokens, index, mentions[-1] if mentions else None)
            except PowerLimitError as error:
                # One power that is too long to work out is no reason to refuse the text around it.
                index, is_first = tokens.index_from(index, error.end), index == tokens.skip(0, "-")
                if is_first and index == tokens.count:
                    raise
                continue
        mentions += found
        index = found[-1].after if found else index + 1
    complete_ranges(tokens, mentions)
    return join_late_years(tokens, mentions)


def _read_at(tokens: Tokens, index: int, previous: Mention | None) -> list[Mention]:
    floor = previous.after if previous else 0
    if _is_inside_a_list(tokens, index, floor):
        return [Mention(index, index + 1, int(tokens.words[index]))]
    if index - 1 > floor and _continues_a_name(tokens, index):
        return []
    for read in (read_numeric_dates, read_stamp, read_dates, read_duration_parts):
        if found := read(tokens, index):
            return found
    mention = (
        read_time(tokens, index) or read_amount(tokens, index, previous) or read_next_period(tokens, index)
    )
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
