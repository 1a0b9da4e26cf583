"""Reads the hedge around a number: "roughly", "no more than", "or more"."""

from typing import Final

from nspdsl.tagging.cardinals import CARDINALS
from nspdsl.tagging.mentions import Mention
from nspdsl.tagging.tokens import Tokens, word_set
from nspdsl.tagging.units import is_currency_sign
from nspdsl.values import Date, Time


def _phrases(wordings: dict[str, str]) -> dict[tuple[str, ...], str]:
    return {
        tuple(phrase.split()): qualifier
        for qualifier, phrases in wordings.items()
        for phrase in phrases.split(",")
    }


_BEFORE: Final = _phrases(
    {
        "about": "about, around, roughly, approximately, approx, approx ., nearly, almost, some, circa, c ., "
        "ca ., close to, estimated, estimated at, more or less, in the region of, ~, ≈",
        "over": "over, above, more than, greater than, higher than, larger than, longer than, older than, "
        "in excess of, exceeding, upwards of, upward of, >",
        "under": "under, below, less than, fewer than, lower than, smaller than, shorter than, "
        "younger than, <",
        "at least": "at least, minimum of, no less than, not less than, no fewer than, not fewer than, "
        "no lower than, no shorter than, ≥, > =",
        "up to": "up to, upto, at most, maximum of, no more than, not more than, no greater than, "
        "no higher than, no longer than, not exceeding, not over, as many as, as much as, as high as, ≤, < =",
    }
)
_AFTER: Final = _phrases(
    {
        "about": "or so, or thereabouts, - odd, - ish",
        "at least": "or more, or over, or above, or older, or higher, or greater, or longer, and over, "
        "and above, and older, and up, at least, - plus, +",
        "up to": "or less, or fewer, or under, or below, or younger, or lower, or shorter, and under, "
        "and below, and younger, at most, at the most",
    }
)
_LAST_WORDS: Final = frozenset(phrase[-1] for phrase in _BEFORE)
_FIRST_WORDS: Final = frozenset(phrase[0] for phrase in _AFTER)
_LONGEST: Final = max(map(len, _BEFORE | _AFTER))
_LOOK_BACK: Final = 80

# Pairs of words in which the second is no hedge: "left over", "a victory over", "talked about".
_OWNED: Final = {
    "over": word_set("left hand take takes took taken taking handed turned win victory lead spread presided"),
    "about": word_set("talk talks talked talking story book film brought"),
    "up": word_set("add adds added adding sum sums went goes go moved come comes came climbed rose jumped"),
}


def find_qualifier(tokens: Tokens, mention: Mention) -> str | None:
    """The mention's qualifier: "about", "over", "under", "at least" or "up to"."""
    if mention.is_ordinal or mention.is_period:
        return None
    before = qualifier_before(tokens, mention.first)
    if isinstance(mention.value, Date | Time):
        return before if before == "about" else None
    return before or _qualifier_after(tokens, mention)


def qualifier_before(tokens: Tokens, index: int) -> str | None:
    """The qualifier whose wording ends just before the token."""
    return _BEFORE.get(tuple(tokens.words[_wording_before(tokens, index) : index]))


def qualifier_start(text: str, position: int) -> int:
    """Where the qualifier that ends just before the position begins, or that position if there is none."""
    offset = max(position - _LOOK_BACK, 0)
    tokens = Tokens(text[offset:position])
    first = _wording_before(tokens, tokens.count)
    return position if first == tokens.count else offset + tokens.starts[first]


def _wording_before(tokens: Tokens, index: int) -> int:
    if tokens.words[index - 1] in _LAST_WORDS:
        for first in range(max(index - _LONGEST, 0), index):
            if tuple(tokens.words[first:index]) in _BEFORE:
                return index if _belongs_to_earlier_word(tokens, first) else first
    return index


def _belongs_to_earlier_word(tokens: Tokens, first: int) -> bool:
    word, before = tokens.words[first], tokens.words[first - 1]
    if word in ("more", "less", "fewer"):  # "3 more than 5" is a sum, but "in 1990 more than 5" is a bound
        return before in CARDINALS or (before.isdecimal() and len(before) < 4)
    if word == "as":
        return before in ("twice", "times", "half")
    if word == "c":  # the end of "B.C." or "D.C."
        return tokens.written(first) != "c"
    return before in _OWNED.get(word, ())


def _qualifier_after(tokens: Tokens, mention: Mention) -> str | None:
    index = mention.after
    if tokens.reads(index, "of", "age"):
        index += 2
    elif tokens.words[index] in ("old", "people", "times"):
        index += 1
    if tokens.words[index] not in _FIRST_WORDS:
        return None
    for stop in range(index + 1, index + _LONGEST):
        qualifier = _AFTER.get(tuple(tokens.words[index:stop]))
        if qualifier is not None:
            return None if _belongs_to_later_word(tokens, index, stop) else qualifier
    return None


def _belongs_to_later_word(tokens: Tokens, first: int, stop: int) -> bool:
    """True for "5 and over 10", "5 or more than 10" and "5 + x"."""
    following = tokens.words[stop]
    if following.isdecimal() or following in CARDINALS or is_currency_sign(following):
        return True
    if tokens.words[first] == "+":
        return not tokens.is_glued(first) or tokens.is_glued_letters(stop) or following in ("/", "-")
    return following in ("than", "to", "the", "a", "half")
