"""A tokenizer's tokens as bytes, in a trie that is built as far as it is walked."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property


class TrieNode:
    def __init__(self, tokens: list[tuple[bytes, int]], depth: int = 0) -> None:
        self._tokens = tokens
        self._depth = depth
        self._runs: dict[frozenset[int], tuple[list[int], list[tuple[int, TrieNode]]]] = {}

    @cached_property
    def children(self) -> dict[int, TrieNode]:
        groups = defaultdict(list)
        for token in self._tokens:
            if len(token[0]) > self._depth:
                groups[token[0][self._depth]].append(token)
        return {byte: TrieNode(tokens, self._depth + 1) for byte, tokens in groups.items()}

    @cached_property
    def ids(self) -> list[int]:
        """The tokens that end here."""
        return [id_ for spelling, id_ in self._tokens if len(spelling) == self._depth]

    def run(self, loop: frozenset[int]) -> tuple[list[int], list[tuple[int, TrieNode]]]:
        """The tokens that end here or after more `loop` bytes, and the edges by which others leave the loop.

        Thousands of tokens are all digits, and this spares each state that takes a number the walk over them.
        """
        if loop not in self._runs:
            ids = list(self.ids)
            exits = []
            for byte, child in self.children.items():
                if byte in loop:
                    deeper_ids, deeper_exits = child.run(loop)
                    ids += deeper_ids
                    exits += deeper_exits
                else:
                    exits.append((byte, child))
            self._runs[loop] = ids, exits
        return self._runs[loop]


class Vocabulary:
    """The tokens that may stand in a program, as a mapping from each id to the bytes that it writes."""

    def __init__(self, spellings: Mapping[int, bytes]) -> None:
        self.spellings = {id_: spelling for id_, spelling in spellings.items() if spelling}
        self.root = TrieNode([(spelling, id_) for id_, spelling in self.spellings.items()])
        self.alphabet = frozenset(spelling[0] for spelling in self.spellings.values() if len(spelling) == 1)
        digit_runs = re.findall(rb"[0-9]+", b" ".join(self.spellings.values()))
        self.longest_digit_run = max(map(len, digit_runs), default=0)

    def longest_tokens(self, text: bytes) -> list[int]:
        """Tokens that write the text, or its beginning, each as long as it can be."""
        node, found = self.root, None
        for length, byte in enumerate(text, 1):
            if byte not in node.children:
                break
            node = node.children[byte]
            found = (node.ids[0], length) if node.ids else found
        return [found[0], *self.longest_tokens(text[found[1] :])] if found else []

    @cached_property
    def by_quoting(self) -> tuple[TrieNode, TrieNode]:
        """Tries of the tokens that stand between quotes as they do in a text, and of the few others."""
        parts: tuple[list[tuple[bytes, int]], ...] = [], []
        for id_, spelling in self.spellings.items():
            parts[b'"' in spelling or b"\\" in spelling].append((spelling, id_))
        return TrieNode(parts[0]), TrieNode(parts[1])
