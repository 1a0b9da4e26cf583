"""Guesses about neighbouring words, which settle whether a number counts something."""

from typing import Final

from nspdsl.tagging.tokens import Tokens, word_set

VERBS: Final = word_set(
    "is are was were has have had do does did will would can could may might must shall should "
    "say says said think thought believe believed went came"
)
_FUNCTION_WORDS: Final = VERBS | word_set(
    "a an the and or but nor as at by for from in into of on to with without until till through after before "
    "during since when while where which who that than then he she it they we you i his her its their this "
    "thus towards across perhaps whereas less more plus minus versus"
)
_IRREGULAR_PLURALS: Final = word_set(
    "people men women children police cavalry infantry aircraft staff cattle"
)


def is_content_word(tokens: Tokens, index: int) -> bool:
    """Whether the token may be a noun or an adjective."""
    word = tokens.words[index]
    return word.isalpha() and word not in _FUNCTION_WORDS


def is_plural_noun(tokens: Tokens, index: int) -> bool:
    word = tokens.written(index)
    if not word.islower() or not is_content_word(tokens, index):
        return False
    return word in _IRREGULAR_PLURALS or (word.endswith("s") and not word.endswith(("ss", "us", "is")))
