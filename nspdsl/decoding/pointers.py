"""Lets a decoder write a symbol in one step, by pointing at its tag.

Each tag of an input gets a token past the end of the tokenizer's own. It spells an alias that no other token
can begin, so the automaton needs no special case and a symbol can't be written in any other way.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from nspdsl.decoding.masks import Cursor, TokenMasks
from nspdsl.decoding.typed_grammar import Scope
from nspdsl.decoding.vocabulary import Vocabulary
from nspdsl.language import Symbol, parse, walk

_FENCE = "\0"
_ALIAS = re.compile(rf"{_FENCE}(\d+){_FENCE}")


class Pointers:
    """The token `first + n` stands for the nth symbol of a scope, up to `most` symbols."""

    def __init__(self, spellings: Mapping[int, bytes], first: int, most: int) -> None:
        self.first = first
        own = {id_: spelling for id_, spelling in spellings.items() if _FENCE.encode() not in spelling}
        self.vocabulary = vocabulary = Vocabulary(
            own | {first + index: _alias(index).encode() for index in range(most)}
        )
        # The masks count a token for each byte that they know, which for an alias is never too few.
        vocabulary.alphabet |= {ord(_FENCE)}
        self._masks = TokenMasks(vocabulary)

    def start(self, scope: Scope, budget: int) -> Cursor:
        symbols = tuple((_alias(index), type_) for index, (_, type_) in enumerate(scope.symbols or ()))
        sources = tuple(part for source in scope.sources or () for part in source.split(_FENCE) if part)
        return self._masks.start(replace(scope, symbols=symbols, sources=sources), budget)

    def tokens(self, program: str, symbols: Sequence[str], tokenize: Callable[[str], list[int]]) -> list[int]:
        """The program's tokens. A symbol that isn't among `symbols` stays text, which no cursor accepts."""
        tokens, position = [], 0
        for node in walk(parse(program)):
            if isinstance(node, Symbol) and node.name in symbols:
                tokens += [*tokenize(program[position : node.start]), self.first + symbols.index(node.name)]
                position = node.end
        return tokens + tokenize(program[position:])


def with_symbols(spelled: str, symbols: Sequence[str]) -> str:
    """The program that the tokens' spellings make."""
    return _ALIAS.sub(lambda alias: symbols[int(alias[1])], spelled)


def _alias(index: int) -> str:
    return f"{_FENCE}{index}{_FENCE}"
