"""Reads times of day and game clocks: "2:35 pm", "half past eight", "noon", "2:35 remaining"."""

from typing import Final, NamedTuple

from nspdsl.tagging.cardinals import read_below_hundred
from nspdsl.tagging.context import is_content_word
from nspdsl.tagging.currencies import currency_before
from nspdsl.tagging.mentions import Mention
from nspdsl.tagging.ratios import is_ratio
from nspdsl.tagging.tokens import Tokens, word_set
from nspdsl.values import Duration, Time

NAMED_HOURS: Final = {"noon": 12, "midday": 12, "midnight": 0}

_CLOCK_PHRASES: Final = (
    ("remaining",),
    ("remained",),
    ("left",),
    ("to", "play"),
    ("to", "go"),
    ("to", "be", "played"),
    ("on", "the", "clock"),
    ("into",),
    ("mark",),
)
_GAME_PERIODS: Final = word_set("quarter period half overtime regulation game halftime")
_PARTS_OF_DAY: Final = {
    "morning": "am",
    "afternoon": "pm",
    "evening": "pm",
    "night": "night",
    "tonight": "night",
}
_INTRODUCES_A_TIME: Final = word_set("at until till before after around about since by from s is was")
_INTRODUCES_A_LENGTH: Final = word_set("final lasted lasting consumed consuming took")
_MINUTE_WORDS: Final = word_set("minute minutes min mins")


class _Clock(NamedTuple):
    """Figures that may be a time. `is_evident` when their form alone says so, as with a colon."""

    hour: int
    minute: int
    second: int | None
    stop: int
    is_evident: bool = False


def read_time(tokens: Tokens, index: int) -> Mention | None:
    """The time of day or game clock at the token."""
    if tokens.words[index] == ":":
        return _read_seconds_left(tokens, index)
    mention = _read_plain_time(tokens, index) or _read_relative_time(tokens, index)
    return None if mention is None or currency_before(tokens, index) else mention


def read_meridiem(tokens: Tokens, index: int) -> tuple[str, int] | None:
    """The "am" or "pm" at the token, in any spelling, and the token after it."""
    word = tokens.words[index]
    if word in ("am", "pm"):
        return word, index + 1
    if word in ("a", "p"):
        last = tokens.skip(index + 1, ".")
        if tokens.words[last] == "m":
            return word + "m", tokens.skip(last + 1, ".") if last > index + 1 else last + 1
    return None


def _read_plain_time(tokens: Tokens, index: int, *, is_expected: bool = False) -> Mention | None:
    if named := _read_named_hour(tokens, index):
        return named
    clock = _read_figures(tokens, index) or _read_spelled(tokens, index)
    if clock is None:
        return None
    if is_ratio(tokens, index, clock.stop) and not read_meridiem(tokens, clock.stop):
        return None
    if tokens.words[index + 1] == ":" and clock.is_evident and _is_game_clock(tokens, index, clock.stop):
        seconds = clock.hour * 60 + clock.minute
        seconds = seconds if clock.second is None else seconds * 60 + clock.second
        return Mention(index, clock.stop, Duration(seconds=seconds))
    stop, is_evident = clock.stop, clock.is_evident or is_expected
    if tokens.reads(stop, "o", "'", "clock") or tokens.words[stop] == "oclock":
        stop, is_evident = stop + (3 if tokens.words[stop] == "o" else 1), True
    if clock.hour == 12 and clock.minute == 0 and (named := _read_named_hour(tokens, stop)):
        return Mention(index, named.stop, named.value)
    half = read_meridiem(tokens, stop)
    # "140 in the evening" is a count, unless "at" or the like leads up to it.
    has_minutes = clock.minute and not (tokens.is_digits(index) and clock.stop == index + 1)
    if half is None and (is_evident or has_minutes or tokens.words[index - 1] in _INTRODUCES_A_TIME):
        half = _read_part_of_day(tokens, stop)
    if half is None and (earlier := _part_of_day_before(tokens, index, stop, is_evident)):
        half = earlier, stop
    if half is None and not is_evident:
        return None
    hour = _to_24_hours(clock.hour, half[0]) if half else clock.hour
    if hour is None or hour > 23:
        return None
    return Mention(index, half[1] if half else stop, Time(hour, clock.minute, clock.second))


def _read_named_hour(tokens: Tokens, index: int) -> Mention | None:
    word, stop = tokens.words[index], index + 1
    if word == "mid":
        stop = tokens.skip_hyphen(stop) + 1
        word += tokens.words[stop - 1]
    return Mention(index, stop, Time(NAMED_HOURS[word])) if word in NAMED_HOURS else None


def _read_figures(tokens: Tokens, index: int) -> _Clock | None:
    digits = tokens.words[index]
    follows_a_date = tokens.words[index - 3] == "/" and tokens.is_year(index - 2)  # "10/Oct/2023:13:55:36"
    is_later_field = tokens.links_digits(index - 1, (":", ".")) and not follows_a_date
    if not digits.isdecimal() or len(digits) > 4 or is_later_field:
        return None
    if len(digits) > 2:  # "340pm", "0600 hours"
        is_military = len(digits) == 4 and tokens.words[index + 1] in ("hours", "hrs", "gmt", "utc")
        is_military = is_military and (digits[0] == "0" or tokens.words[index - 1] == "at")
        hour, minute = divmod(int(digits), 100)
        is_year = hour > 12 and not is_military
        return None if minute > 59 or is_year else _Clock(hour, minute, None, index + 1, is_military)
    minute_field = _read_sixtieths(tokens, index + 1, (":", ".", "h"))
    if minute_field is None:
        return _Clock(int(digits), 0, None, index + 1)
    second = _read_sixtieths(tokens, index + 3, (":",))
    stop = index + (3 if second is None else 5)
    if tokens.links_digits(stop, (":",)) or (second is None and tokens.links_digits(stop, (".",))):
        return None
    return _Clock(int(digits), minute_field, second, stop, tokens.words[index + 1] != ".")


def _read_sixtieths(tokens: Tokens, index: int, separators: tuple[str, ...]) -> int | None:
    """The minutes or seconds after the separator at the token."""
    digits = tokens.words[index + 1]
    is_field = tokens.links_digits(index, separators) and len(digits) == 2 and int(digits) < 60
    return int(digits) if is_field else None


def _read_spelled(tokens: Tokens, index: int) -> _Clock | None:
    """An hour in words, with any minutes: "seven thirty"."""
    hour = read_below_hundred(tokens, index)
    if hour is None or hour.is_ordinal or hour.value > 23:
        return None
    minute = read_below_hundred(tokens, tokens.skip_hyphen(hour.stop))
    if minute is None or minute.is_ordinal or not 10 <= minute.value < 60:
        return _Clock(int(hour.value), 0, None, hour.stop)
    return _Clock(int(hour.value), int(minute.value), None, minute.stop)


def _read_part_of_day(tokens: Tokens, index: int) -> tuple[str, int] | None:
    """The half of the day that "in the morning" or "at night" names. "In the morning raid" names none."""
    if tokens.words[index] == "tonight":
        return "night", index + 1
    if tokens.reads(index, "in", "the"):
        index += 2
    elif tokens.words[index] in ("at", "that", "this", "tomorrow", "yesterday", "last"):
        index += 1
    else:
        return None
    half = _PARTS_OF_DAY.get(tokens.words[index])
    return (half, index + 1) if half and not is_content_word(tokens, index + 1) else None


def _part_of_day_before(tokens: Tokens, first: int, stop: int, is_evident: bool) -> str | None:
    """The half of the day in "that evening at 7:30"."""
    if tokens.words[first - 1] != "at":
        return _PARTS_OF_DAY.get(tokens.words[first - 1]) if is_evident else None
    is_hour = is_evident or (tokens.words[stop] in ("", ".", ",") and not tokens.is_digits(stop + 1))
    return _PARTS_OF_DAY.get(tokens.words[first - 2]) if is_hour else None


def _to_24_hours(hour: int, half: str) -> int | None:
    if half == "night":
        half = "am" if hour == 12 or hour < 5 else "pm"
    if hour > 12:
        return hour if half == "pm" else None
    return hour % 12 + (12 if half == "pm" else 0)


def _read_relative_time(tokens: Tokens, index: int) -> Mention | None:
    """A time such as "half past eight", "a quarter to 9" or "ten minutes past two"."""
    start = tokens.skip(index, "a")
    word = tokens.words[start]
    if word in ("half", "quarter"):
        minutes, link = (30 if word == "half" else 15), tokens.skip_hyphen(start + 1)
        may_count_down = word == "quarter"
    elif count := _read_figures(tokens, index) or _read_spelled(tokens, index):
        minutes, link = count.hour, tokens.skip(count.stop, *_MINUTE_WORDS)
        # "Ten to six" is more often a range or a score.
        may_count_down = link > count.stop
    else:
        return None
    is_before = tokens.words[link] == "to" and may_count_down
    if not (is_before or tokens.words[link] == "past") or not 0 < minutes < 60:
        return None
    first = tokens.skip_hyphen(link + 1)
    hour = _read_plain_time(tokens, first, is_expected=True)
    if hour is None or not isinstance(hour.value, Time) or hour.value.minute:
        return None
    hours = hour.value.hour
    if hour.stop == first + 1 and tokens.words[first] not in NAMED_HOURS:
        if not _is_bare_hour(tokens, index, first, hours, is_before):
            return None
        hours = 13 if is_before and hours == 1 else hours  # "a quarter to one" is 12:45
    total = hours * 60 + (-minutes if is_before else minutes)
    return Mention(index, hour.stop, Time(*divmod(total % (24 * 60), 60)))


def _is_bare_hour(tokens: Tokens, start: int, index: int, hours: int, is_before: bool) -> bool:
    """False for "from 5 minutes to 10", "rose by a quarter to 4.5" and "put two past 10 men"."""
    if (
        not 1 <= hours <= 12
        or is_content_word(tokens, index + 1)
        or (tokens.is_glued(index + 2) and tokens.is_digits(index + 2))
    ):
        return False
    if tokens.words[index + 1] in ("%", "-"):
        return False
    return not is_before or (
        tokens.words[start - 1] in ("", "at", "s", "is", "was", "until", "till", "about")
    )


def _read_seconds_left(tokens: Tokens, index: int) -> Mention | None:
    """A game clock with no minutes: ":35 left"."""
    digits = tokens.words[index + 1]
    if tokens.is_glued(index) or not tokens.is_glued(index + 1) or not digits.isdecimal() or len(digits) != 2:
        return None
    is_clock = int(digits) < 60 and _is_game_clock(tokens, index, index + 2)
    return Mention(index, index + 2, Duration(seconds=int(digits))) if is_clock else None


def _is_game_clock(tokens: Tokens, first: int, stop: int) -> bool:
    if read_meridiem(tokens, stop):
        return False
    if tokens.words[first - 1] in _INTRODUCES_A_LENGTH or tokens.reads(first - 2, "took", "up"):
        return True
    stop = tokens.skip(stop, "still", "seconds", *_MINUTE_WORDS)
    # On a line of its own, "Left" begins the next entry.
    is_cut = stop < tokens.count and "\n" in tokens.text[tokens.ends[stop - 1] : tokens.starts[stop]]
    if any(tokens.reads(stop, *phrase) for phrase in _CLOCK_PHRASES):
        return not (is_cut and tokens.written(stop).istitle())
    names_a_period = not _GAME_PERIODS.isdisjoint(tokens.words[stop + 1 : stop + 5])
    return tokens.words[stop] in ("in", "of") and names_a_period
