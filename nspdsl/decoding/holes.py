"""What an input supplies to a program, a byte at a time: a symbol's name, or a quoted slice of its texts."""

from __future__ import annotations

import re
from array import array
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import TypeAlias

from nspdsl.decoding.vocabulary import TrieNode
from nspdsl.language import Literal, unparse

QUOTE = unparse(Literal(""))[0]
# The name of the hole that runs from after an opening quote to the end of the closing one.
QUOTED = "<quoted>"
# The cost of a byte that is no token by itself. Any other byte costs 1.
COSTLY = 1_000_000

_QUOTE, _BACKSLASH = ord(QUOTE), ord("\\")
_ESCAPED = frozenset({_QUOTE, _BACKSLASH})
# No text holds this byte, so it parts the sources.
_GAP = 0xFF
_CONTINUATIONS = frozenset(range(0x80, 0xC0))
_LONGEST_CHARACTER = 4
_SURROGATES = re.compile("[\ud800-\udfff]+")


def byte_cost(alphabet: frozenset[int], byte: int) -> int:
    return 1 if byte in alphabet else COSTLY


@lru_cache(maxsize=4096)
def escaped(character: str) -> str:
    """How the character stands between quotes, or "" for a lone surrogate, which no tokenizer can write."""
    return "" if _SURROGATES.match(character) else unparse(Literal(character))[1:-1]


class NamePrefix:
    """A place in a trie of names. `rests` are what is left of those that begin so."""

    def __init__(self, rests: Sequence[bytes], alphabet: frozenset[int]) -> None:
        self.ends = b"" in rests
        self._children = {
            byte: NamePrefix([rest[1:] for rest in rests if rest and rest[0] == byte], alphabet)
            for byte in {rest[0] for rest in rests if rest}
        }
        self.following = self._children.keys()
        costs = (byte_cost(alphabet, byte) + child.cost for byte, child in self._children.items())
        self.cost: int = 0 if self.ends else min(costs)

    def after(self, byte: int) -> NamePrefix:
        return self._children[byte]


@lru_cache(maxsize=256)
def names(symbols: tuple[str, ...], alphabet: frozenset[int]) -> NamePrefix:
    return NamePrefix([symbol.encode() for symbol in symbols], alphabet)


_CLOSED = NamePrefix([b""], frozenset())


class Spans:
    """The texts of which a program may quote any slice but the empty one."""

    def __init__(self, sources: Sequence[str], alphabet: frozenset[int]) -> None:
        self._parts = [part for source in sources for part in _SURROGATES.split(source)]
        self._bytes_after: dict[bytes, set[int]] = {}
        self.byte_cost = partial(byte_cost, alphabet)
        self.closing_cost = self.byte_cost(_QUOTE)
        self.dearest = _LONGEST_CHARACTER - 1 + self.closing_cost

    @cached_property
    def data(self) -> bytes:
        gap = bytes([_GAP])
        return gap.join(part.encode() for part in self._parts) + gap

    @cached_property
    def first_bytes(self) -> frozenset[int]:
        return frozenset(self.data) - _CONTINUATIONS - {_GAP}

    @cached_property
    def cheapest_character(self) -> int:
        cheapest = COSTLY
        for character in (character for part in self._parts for character in part):
            cheapest = min(cheapest, sum(map(self.byte_cost, escaped(character).encode())))
            if cheapest == 1:
                break
        return cheapest

    def bytes_after(self, text: bytes) -> set[int]:
        if text not in self._bytes_after:
            found, at = set(), self.data.find(text)
            while at >= 0:
                found.add(self.data[at + len(text)])
                at = self.data.find(text, at + 1)
            self._bytes_after[text] = found - {_GAP}
        return self._bytes_after[text]

    def tokens_in(self, root: TrieNode) -> array[int]:
        """The trie's tokens that stand in the texts. A walk from each character beats a search for each."""
        data, reached = self.data, set()
        for at in (at for at, byte in enumerate(data) if byte not in _CONTINUATIONS):
            node: TrieNode | None = root
            while node and data[at] != _GAP and (node := node.children.get(data[at])):
                reached.add(node)
                at += 1
        return array("q", sorted(id_ for node in reached for id_ in node.ids))


@dataclass(frozen=True, slots=True)
class SpanPrefix:
    """A place between the quotes: the bytes of the `text` so far, and whether a backslash is open."""

    spans: Spans
    text: bytes = b""
    is_escaping: bool = False
    ends = False

    @property
    def is_empty(self) -> bool:
        return not (self.text or self.is_escaping)

    @property
    def following(self) -> Set[int]:
        raw = self.spans.bytes_after(self.text) if self.text else self.spans.first_bytes
        if self.is_escaping:
            return raw & _ESCAPED
        marks = {_BACKSLASH} if raw & _ESCAPED else set()
        return (raw - _ESCAPED) | marks | ({_QUOTE} if self.text and not self._missing_bytes() else set())

    @property
    def cost(self) -> int:
        """The cheapest way to the end of the closing quote."""
        spans = self.spans
        if self.is_escaping:
            return min(map(spans.byte_cost, self.following)) + spans.closing_cost
        # A tokenizer that splits characters has a token for every byte.
        return (self._missing_bytes() if self.text else spans.cheapest_character) + spans.closing_cost

    def after(self, byte: int) -> Hole:
        if self.is_escaping or byte not in _ESCAPED:
            return SpanPrefix(self.spans, self.text + bytes([byte]))
        return _CLOSED if byte == _QUOTE else SpanPrefix(self.spans, self.text, is_escaping=True)

    def _missing_bytes(self) -> int:
        """How many the last character lacks. Its first byte begins with a one for each that it has."""
        if self.text[-1] < 0x80:
            return 0
        had = next(count for count, byte in enumerate(reversed(self.text), 1) if byte not in _CONTINUATIONS)
        return 8 - (self.text[-had] ^ 0xFF).bit_length() - had


Hole: TypeAlias = NamePrefix | SpanPrefix
