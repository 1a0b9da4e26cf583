"""Sentences to facts and rules, by the grammar in `rules.lark`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import takewhile
from typing import Any, TypeAlias

from lark import Lark, Token, Tree, UnexpectedInput

from nspdsl.errors import InputError, LimitError
from nspdsl.limits import MAX_RULE_WORDS
from nspdsl.printing import shorten
from nspdsl.rules.classes import Usage
from nspdsl.rules.english import Lexicon, is_plural, kind_key, kind_words, third_person, without_s
from nspdsl.rules.logic import Atom, Rule, SignedAtom

# A parse with each word's place in the sentence for its leaves.
_Shape: TypeAlias = "tuple[str, tuple[_Shape | int, ...]]"

_SENTENCE = re.compile(r"[^.!\s][^.!]*[.!]?")
_LIST_MARK = re.compile(r"^[^\S\n]*(?:[-*•]|\d+[.)])[^\S\n]+", re.MULTILINE)
_NEGATIONS = {"NOT", "ISNT", "ARENT", "DOESNT", "DONT", "NEGATED_MODAL"}
_NOUNS = {"NAME", "S_WORD", "WORD"}
_AFFIRMED = {"ISNT": "is", "ARENT": "are"}
_MODALS = {"ca": "can", "mu": "must", "wi": "will", "wo": "will"}
_ANYTHING = "?something"
_QUOTED = 200


class GrammarError(InputError):
    """A sentence that is outside the grammar of facts and rules."""


def read_rules(text: str, lexicon: Lexicon) -> list[Rule]:
    """Every fact and rule of the text. The lexicon learns how it words them."""
    usage = Usage(text)
    return [rule for sentence in _sentences(text) for rule in _Sentence(sentence, lexicon, usage).rules()]


def _sentences(text: str) -> Iterator[str]:
    text = _LIST_MARK.sub("", unicodedata.normalize("NFKC", text))
    # Without full stops, each line is a sentence. With them, a line break may only be wrapping.
    parts = _SENTENCE.findall(text) if re.search(r"[.!]", text) else text.splitlines()
    return (" ".join(part.split()) for part in parts if part.strip())


@cache
def _parser() -> Lark:
    grammar = files("nspdsl.grammar").joinpath("rules.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="earley", lexer="basic", start=["start", "refused"])


@cache
def _lexer() -> re.Pattern[str]:
    terminals = sorted(_parser().terminals, key=lambda terminal: -terminal.priority)
    named = (each for each in terminals if each.name not in _parser().ignore_tokens)
    return re.compile("|".join([*(f"(?P<{each.name}>{each.pattern.to_regexp()})" for each in named), r"\S"]))


@lru_cache(maxsize=4096)
def _shape(types: tuple[str, ...]) -> _Shape | int:
    """The parse, or the place of the first word that doesn't fit.

    Earley's parser is slow, but it sees only the words' classes, and a theory has few patterns of those.
    """

    def plain(tree: Any) -> Any:
        return (
            tree.start_pos if isinstance(tree, Token) else (str(tree.data), tuple(map(plain, tree.children)))
        )

    class Words:
        def lex(self, _: object) -> Iterator[Token]:
            return (Token(name, name, start_pos=place) for place, name in enumerate(types))

    try:
        tree: Tree[Token] = _parser().parser.parser.parse(Words(), "start")
    except UnexpectedInput as error:
        token = getattr(error, "token", None)
        return len(types) if token is None or token.type == "<EOF>" else int(token.start_pos)
    shape: _Shape = plain(tree)
    return shape


class _Sentence:
    def __init__(self, text: str, lexicon: Lexicon, usage: Usage) -> None:
        found = list(_lexer().finditer(text))
        if len(found) > MAX_RULE_WORDS:
            raise LimitError(f'"{shorten(text)}" is past the limit of {MAX_RULE_WORDS} words in a sentence')
        self.text, self.lexicon = text, lexicon
        self.words = [each[0] for each in found]
        self.types = usage.refined(self.words, [each.lastgroup or "" for each in found])
        self.subjects: list[str] = []
        self.variables: list[str] = []
        self.stated: list[_Shape] = []
        self.implied: list[SignedAtom] = []

    def rules(self) -> list[Rule]:
        shape = _shape(self.types)
        if isinstance(shape, int):
            culprit = (
                f'"{self.words[shape]}"' if self.words[shape:] and self.types[shape] != "_STOP" else "the end"
            )
            raise self._error(f"it is no fact or rule of the grammar, from {culprit}")
        [(name, parts)] = self._trees(shape)
        conditions: list[SignedAtom] = []
        if name == "conditional":
            conditions, conclusions = (self._clauses(part) for part in self._trees((name, parts)))
        elif name == "universal":
            *described, predicates = self._trees((name, parts))
            self.variables.append(_ANYTHING)
            conditions = [literal for part in described for literal in self._described(part)]
            conclusions = self._predicates(predicates, _ANYTHING)
        else:
            conclusions = self._clauses((name, parts))
        self._check_quantifiers(conditions, conclusions)
        negations = map(self._negated, self.stated[-len(conclusions) :])
        return [
            Rule((*self.implied, *conditions), each, self.text, negation)
            for each, negation in zip(conclusions, negations, strict=True)
        ]

    def _check_quantifiers(self, conditions: list[SignedAtom], conclusions: list[SignedAtom]) -> None:
        """A rule holds for every value of its variables. Some wordings mean another thing."""
        known = {term for each in conditions for term in each.atom.variables}
        for literal in conditions:
            if every := [term for term in literal.atom.variables if term.startswith("?every")]:
                raise self._error(f'a condition can\'t be about "{every[0][1:]}"')
            if not literal.positive and literal.atom.object.startswith("?any"):
                raise self._error(f'a condition can\'t deny "{literal.atom.object[1:]}"')
        for literal in conclusions:
            if any(term.startswith("?some") and term not in known for term in literal.atom.variables):
                raise self._error("a fact or a conclusion must say who or what it is about")
            if not literal.positive and literal.atom.object.startswith("?every"):
                raise self._error('"not every" doesn\'t say which')

    def _negated(self, predicate: _Shape) -> str:
        """The sentence with one predicate negated, or with its negation taken away."""
        words, own = list(self.words), self._places(predicate)
        denial = next((place for place in own if self.types[place] in _NEGATIONS), None)
        if denial is not None:
            if self.types[denial] == "DOESNT" or self.types[denial - 1] == "_DOES":
                words[own[-1]] = third_person(words[own[-1]])
            if self.types[denial - 1] in ("_DO", "_DOES"):
                words[denial - 1] = ""
            is_modal = self.types[denial] == "NEGATED_MODAL"
            words[denial] = _MODALS[words[denial][:2]] if is_modal else _AFFIRMED.get(self.types[denial], "")
        elif predicate[0] == "being":
            first = self._first_place(self._trees(predicate)[0])
            first -= self.types[first - 1] == "_A"
            words[first] = f"not {words[first]}"
        elif predicate[0] == "modal":
            words[own[0]] += "not" if words[own[0]] == "can" else " not"
        else:
            verb = words[own[0]]
            words[own[0]] = f"do not {verb}" if predicate[0] == "base_form" else f"does not {without_s(verb)}"
        return re.sub(r" (?=[,.!])", "", " ".join(filter(None, words)))

    def _first_place(self, shape: _Shape) -> int:
        first = shape[1][0]
        return first if isinstance(first, int) else self._first_place(first)

    def _described(self, part: _Shape) -> list[SignedAtom]:
        if part[0] == "qualities":
            return [SignedAtom(Atom(_ANYTHING, f"is {self._lower(each)[0]}")) for each in self._trees(part)]
        nouns, plural = self._lower(part), part[0] == "plural"
        if plural and not is_plural(nouns[0]):
            raise self._error(f'"{nouns[0]}" isn\'t known as a plural: write "Every …" or "… things"')
        return [] if nouns == ["thing"] else [SignedAtom(Atom(_ANYTHING, self._kind(nouns, plural)))]

    def _clauses(self, clauses: _Shape) -> list[SignedAtom]:
        literals = []
        for subject, predicates in map(self._trees, self._trees(clauses)):
            self.subjects.append(self._term(subject))
            literals += self._predicates(predicates, self.subjects[-1])
        return literals

    def _predicates(self, predicates: _Shape, subject: str) -> list[SignedAtom]:
        literals: list[SignedAtom] = []
        for predicate in self._trees(predicates):
            while predicate[0] in ("acting", "plural_acting"):
                [predicate] = self._trees(predicate)
            [detail] = self._trees(predicate)
            self._check_reading(predicate, detail, self.stated[-1] if literals else None)
            self.stated.append(predicate)
            positive = _NEGATIONS.isdisjoint(self.types[place] for place in self._places(predicate))
            objects = [self._term(each) for each in self._trees(detail)]
            literals.append(SignedAtom(Atom(subject, self._relation(predicate, detail), *objects), positive))
        return literals

    def _check_reading(self, predicate: _Shape, detail: _Shape, earlier: _Shape | None) -> None:
        """Refuses a predicate that the grammar takes one way and a reader may take another."""
        first = self._first_place(predicate)
        before, word = self.types[:first], self.words[first]
        if earlier is None:
            # In "The dog chases red cats", the last word would pass for the verb.
            nouns = list(takewhile(_NOUNS.__contains__, reversed(before)))
            if predicate[0] == "third_person" and not detail[1] and "S_WORD" in nouns[:-1]:
                raise self._error(f'"{word}" may be the verb or its object: write "the" before an object')
        elif before[-1] in ("_AND", "_COMMA"):
            has_helper = earlier[0] == "modal" or (
                earlier[0] == "base_form" and len(self._places(earlier)) > 1
            )
            is_verb = predicate[0] == "base_form" and self.types[first] == "WORD"
            is_name = self.types[first] == "NAME" and self._trees(earlier)[0][0] == "relation"
            if is_name or (has_helper and is_verb):
                raise self._error(f'give "{word}" a clause of its own')

    def _relation(self, predicate: _Shape, detail: _Shape) -> str:
        words, own = self._lower(detail), self._lower(predicate)
        match predicate[0], detail[0]:
            case "being", "kind" | "kinds":
                return self._kind(words, plural=detail[0] == "kinds")
            case "being", _:
                return " ".join(["is", *words])
            case "modal", _:
                return " ".join([_MODALS[own[0][:2]], own[-1], *words])
            case "base_form", _:
                self.lexicon.bases[third_person(own[-1])] = own[-1]
                return " ".join([third_person(own[-1]), *words])
        return " ".join([own[-1], *words])

    def _kind(self, nouns: list[str], plural: bool) -> str:
        key = kind_key(nouns, plural)
        if not plural or key not in self.lexicon.kinds:
            self.lexicon.kinds[key] = kind_words(nouns, plural)
        return key

    def _term(self, phrase: _Shape) -> str:
        name = phrase[0]
        if name == "subject":
            return self._term(self._trees(phrase)[0])
        written = " ".join(self.words[place] for place in self._places(phrase))
        key = written.lower()
        if name == "pronoun":
            return self._antecedent(key)
        if name == "variable":
            self.variables.append(f"?{key.replace('body', 'one')}")
            return self.variables[-1]
        if name == "instance":
            self.variables.append(f"?a {key}")
            self.implied.append(SignedAtom(Atom(self.variables[-1], self._kind(key.split(), plural=False))))
            return self.variables[-1]
        if name == "indefinite":
            self.lexicon.entities.setdefault(f"a {key}", kind_words(key.split(), plural=False))
            return f"a {key}"
        if f"?a {key}" in self.variables:
            return f"?a {key}"
        if name == "plural_entity":
            self.lexicon.plurals.add(key)
        self.lexicon.entities.setdefault(key, written if name == "named" else f"the {written}")
        return key

    def _antecedent(self, pronoun: str) -> str:
        """The variable of the pronoun's sort, or else any variable, or else the first subject."""
        fitting = (each for each in self.variables if each.endswith("thing") == (pronoun == "it"))
        found = next(iter([*fitting, *self.variables, *self.subjects]), None)
        if found is None:
            raise self._error(f'"{pronoun}" refers to nothing in its own sentence')
        return found

    def _trees(self, shape: _Shape) -> list[_Shape]:
        return [part for part in shape[1] if not isinstance(part, int)]

    def _places(self, shape: _Shape) -> list[int]:
        return [part for part in shape[1] if isinstance(part, int)]

    def _lower(self, shape: _Shape) -> list[str]:
        return [self.words[place].lower() for place in self._places(shape)]

    def _error(self, reason: str) -> GrammarError:
        return GrammarError(f'can\'t read "{shorten(self.text, _QUOTED)}": {reason}')
