"""Spots numbers that count nothing: "no one", "per second", "at first", "B52"."""

from typing import Final

from nspdsl.tagging.cardinals import ORDINALS
from nspdsl.tagging.context import VERBS, is_content_word
from nspdsl.tagging.mentions import Mention
from nspdsl.tagging.tokens import Tokens, word_set
from nspdsl.tagging.units import simple_unit_at

_POINTS_AT_ONE: Final = frozenset(ORDINALS) | word_set(
    "the this any every each some another other same loved"
)
_MAY_POINT_AT_ONE: Final = word_set("last next previous current right wrong new old")
_FOLLOWS_GENERIC_ONE: Final = word_set("another can cannot could may might must should would who")
_ONE_COMPOUNDS: Final = word_set("sided off way time liner upmanship")
_RUNS_INTO_DIGITS: Final = word_set("of in the and to from about by for with was were")
# Measures that have no name here, or more than one meaning.
_OTHER_SUFFIXES: Final = word_set(
    "x ish c f l t v w pp nm mt pcs ea px dpi ppi fps kva mva kwp mwp mwe gsm dwt boe bcf bcm mcf tcf cfm "
    "gpm lpm ct mo mos ltr cps rps qps tps dba gy cfu sf pa us kr"
)


def is_part_of_a_name(tokens: Tokens, mention: Mention) -> bool:
    """True for the digits of "B52", "@N1", "49ers" and "3D", and for the "one" of "one2one"."""
    first, stop = mention.first, mention.stop
    before, following = tokens.words[first - 1], tokens.words[stop]
    if tokens.words[first].isalpha() and tokens.is_glued(first) and before.isdecimal():
        return True
    if tokens.is_glued(first) and (before.isalpha() or before == "_") and tokens.words[first][0].isalnum():
        follows_a_number = tokens.is_glued(first - 1) and tokens.is_digits(first - 2)
        is_second_measure = follows_a_number and (before.endswith("x") or simple_unit_at(tokens, first - 1))
        if not (before in _RUNS_INTO_DIGITS or is_second_measure):
            return True
    if not tokens.is_glued(stop) or not tokens.words[stop - 1][-1].isalnum():
        return False
    if following.isdecimal():
        return mention.unit is None
    if following in ("a", "e") and tokens.is_year(first):  # "2023A" is actual, and "2024E" an estimate
        return tokens.is_glued(stop + 1) and tokens.is_digits(stop + 1)
    is_word = following in _OTHER_SUFFIXES or following in _RUNS_INTO_DIGITS or len(following) > 3
    is_measured = mention.unit is not None or simple_unit_at(tokens, stop) is not None
    return following == "_" or (following.isalpha() and not is_word and not is_measured)


def is_figure_of_speech(tokens: Tokens, mention: Mention) -> bool:
    index = mention.first
    if mention.stop != index + 1:
        return False
    word, before, following = tokens.words[index], tokens.words[index - 1], tokens.words[index + 1]
    if word == "one":
        return _is_pronoun(tokens, index, has_unit=mention.unit is not None)
    if word == "second":
        is_moment = following in ("later", "earlier", "ago") or not is_content_word(tokens, index + 1)
        is_timed = tokens.words[index - 2] in ("for", "of", "in", "than", "wait", "within", "half")
        if before == "a":
            return is_moment and following != "-" and (is_timed or following in ("later", "earlier", "ago"))
        return before in ("per", "split") or tokens.reads(index - 2, "split", "-")
    if word == "first":
        return before == "at" and not is_content_word(tokens, index + 1) and following != "-"
    if word == "zero":
        return following == "in" and tokens.words[index + 2] == "on"
    return word in ("naught", "nought") and before in ("for", "to")


def _is_pronoun(tokens: Tokens, index: int, *, has_unit: bool) -> bool:
    before, following = tokens.words[index - 1], tokens.words[index + 1]
    if before == "no" or tokens.reads(index - 2, "no", "-"):
        return True
    if has_unit:
        return False
    if following == "-":
        return tokens.words[index + 2] in _ONE_COMPOUNDS
    if before in _POINTS_AT_ONE or following in _FOLLOWS_GENERIC_ONE or tokens.reads(index + 1, "'", "s"):
        return True
    if tokens.reads(index, "one", "by", "one") or tokens.reads(index - 2, "one", "by", "one"):
        return True
    if is_content_word(tokens, index + 1):
        return following == "hand" and before == "on"
    if before == "which":  # "of which one was lost" counts
        return tokens.words[index - 2] not in ("of", "in")
    if before == "that":  # "said that one of them" counts
        return following in VERBS or not following.isalpha()
    is_described = tokens.words[index - 2] in ("a", "an", "the") and is_content_word(tokens, index - 1)
    return before in _MAY_POINT_AT_ONE or (is_described and before != "number" and following != "of")
