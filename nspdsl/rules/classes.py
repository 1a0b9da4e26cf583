"""The classes of words that their form alone doesn't give, from their place and the rest of the text."""

import re
from collections.abc import Sequence

from nspdsl.rules.english import is_plural, kind_key, third_person

_OPEN_CLASSES = {"NAME", "S_WORD", "WORD"}
_PLURAL_VERBS = {"_ARE", "ARENT", "_DO", "DONT", "WORD"}
_JOINERS = {"_AND", "_COMMA"}
_ENDS = {*_JOINERS, "_THEN", "_STOP"}


class Usage:
    """How one text uses its words."""

    def __init__(self, text: str) -> None:
        self._words = set(re.findall(r"\b[a-z]+", text))
        self._nouns = {kind_key([word], is_plural(word)) for word in self._words}
        self._adjectives = set(re.findall(r"\b(?:is|are)\s+(?:not\s+)?([a-z]+)", text))

    def refined(self, words: Sequence[str], lexed: Sequence[str]) -> tuple[str, ...]:
        """The lexer's classes, with the grammar's BARE_PLURAL and ADJECTIVE."""
        types = list(lexed)
        if len(words) > 1 and self._opens_with_plural(words[0].lower(), types):
            types[0] = "BARE_PLURAL"
        is_being = False
        for place in range(1, len(types)):
            if types[place] in ("_ARE", "ARENT", "_THEN"):
                is_being = types[place] != "_THEN"
            elif is_being and types[place - 1] in _JOINERS and types[place] not in ("NOT", *_JOINERS):
                if types[place] == "WORD" and self._is_adjective(words[place:], [*types[place:], "_STOP"]):
                    types[place] = "ADJECTIVE"
                is_being = types[place] in ("ADJECTIVE", "NAME", "PREPOSITION")
        return tuple(types)

    def _opens_with_plural(self, first: str, types: Sequence[str]) -> bool:
        if not is_plural(first) or types[0] not in _OPEN_CLASSES:
            return False
        # "Can" is the same after both, so there the text must also use the word as a common noun.
        is_common = "MODAL" in types[1] and kind_key([first], plural=True) in self._nouns
        return is_common or (types[1] in _PLURAL_VERBS and "_KIND" not in types)

    def _is_adjective(self, words: Sequence[str], types: Sequence[str]) -> bool:
        """Of the first of the words, which follow "are … and"."""
        if types[1] == "PREPOSITION":
            return words[0] in self._adjectives or words[1] == "of"
        is_verb = words[0] not in self._adjectives and third_person(words[0]) in self._words
        return types[1] in _ENDS and not is_verb
