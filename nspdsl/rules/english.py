"""The forms of English words, and the way from a literal back to a sentence."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from nspdsl.rules.logic import SignedAtom

_IRREGULAR_PLURALS = {
    "men": "man",
    "women": "woman",
    "children": "child",
    "mice": "mouse",
    "geese": "goose",
    "wolves": "wolf",
    "leaves": "leaf",
    "feet": "foot",
    "teeth": "tooth",
    "oxen": "ox",
    "sheep": "sheep",
    "fish": "fish",
    "deer": "deer",
}
MODALS = {"can": "cannot", "must": "must not", "will": "will not"}


def third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return verb + ("es" if re.search(r"(?:[sxz]|[cs]h|[^o]o)$", verb) else "s")


def without_s(word: str) -> str:
    """A guess at a verb's base form or a noun's singular, for a word that the text never shows in it."""
    if word == "has":
        return "have"
    if re.search(r"\w[^aeiou]ies$", word):
        return f"{word[:-3]}y"
    return word[:-2] if re.search(r"(?:ss|x|zz|[cs]h|\b[dg]o)es$", word) else word.removesuffix("s")


def is_plural(noun: str) -> bool:
    return noun in _IRREGULAR_PLURALS or bool(re.search(r"[^sui]s$", noun))


def kind_key(nouns: list[str], plural: bool) -> str:
    """What a noun's singular and plural share, even where the plural doesn't say which singular it has."""
    last = _IRREGULAR_PLURALS.get(nouns[-1], nouns[-1].removesuffix("s")) if plural else nouns[-1]
    return "is a " + " ".join([*nouns[:-1], re.sub(r"(?:ie|y)$", "i", last).removesuffix("e")])


def kind_words(nouns: list[str], plural: bool) -> str:
    last = _IRREGULAR_PLURALS.get(nouns[-1], without_s(nouns[-1])) if plural else nouns[-1]
    words = " ".join([*nouns[:-1], last])
    return f"{'an' if re.match(r'[aeio]|u(?!ni|s[ue])|hour|honest', words) else 'a'} {words}"


@dataclass
class Lexicon:
    """How a text wrote each entity and kind, and the base forms of its verbs."""

    entities: dict[str, str] = field(default_factory=dict)
    plurals: set[str] = field(default_factory=set)
    kinds: dict[str, str] = field(default_factory=dict)
    bases: dict[str, str] = field(default_factory=dict)

    def copy(self) -> Lexicon:
        return Lexicon(dict(self.entities), set(self.plurals), dict(self.kinds), dict(self.bases))

    def clause(self, literal: SignedAtom) -> str:
        subject, relation, object_ = literal.atom
        verb, _, rest = relation.partition(" ")
        plural = subject in self.plurals
        if verb == "is":
            verb, rest = (
                ("are" if plural else "is") + ("" if literal.positive else " not"),
                self.kinds.get(relation, rest),
            )
        elif verb in MODALS:
            verb = verb if literal.positive else MODALS[verb]
        elif plural or not literal.positive:
            helper = "" if literal.positive else "do not " if plural else "does not "
            verb = helper + self.bases.get(verb, without_s(verb))
        return " ".join(filter(None, [self._name(subject), verb, rest, self._name(object_)]))

    def sentence(self, literal: SignedAtom) -> str:
        clause = self.clause(literal)
        return f"{clause[0].upper()}{clause[1:]}."

    def _name(self, term: str) -> str:
        return self.entities.get(term, term.removeprefix("?"))
