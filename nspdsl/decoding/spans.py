"""The quoted texts that an input allows: every non-empty slice of its sources, as a program writes it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

from nspdsl.language import Literal, unparse

QUOTE = unparse(Literal(""))[0]


@lru_cache(maxsize=4096)
def escaped(character: str) -> str:
    """How the character stands between quotes, or "" for a lone surrogate, which no tokenizer can write."""
    return "" if "\ud800" <= character <= "\udfff" else unparse(Literal(character))[1:-1]


class Spans:
    """The sources as escaped UTF-8, to be walked as a trie of their suffixes."""

    def __init__(self, sources: Sequence[str], byte_cost: Callable[[int], int]) -> None:
        self.byte_cost = byte_cost
        # None stands where no span may go on.
        self.data: list[int | None] = []
        self.to_boundary: list[int] = []
        self.starts: list[int] = []
        for source in sources:
            for character in source:
                self._append(escaped(character).encode())
            self._append(b"")

    def _append(self, spelling: bytes) -> None:
        if not spelling:
            self.data.append(None)
            self.to_boundary.append(0)
            return
        self.starts.append(len(self.data))
        self.data += spelling
        self.to_boundary += [0, *(sum(map(self.byte_cost, spelling[at:])) for at in range(1, len(spelling)))]


class SpanPrefix:
    """A place between the quotes: the positions in the sources at which the bytes so far end."""

    def __init__(self, spans: Spans, positions: list[int], *, empty: bool = False) -> None:
        self._spans = spans
        self._positions = positions
        self._empty = empty

    @cached_property
    def edges(self) -> dict[int, SpanPrefix | None]:
        following = defaultdict(list)
        for position in self._positions:
            if (byte := self._spans.data[position]) is not None:
                following[byte].append(position + 1)
        edges: dict[int, SpanPrefix | None] = {
            byte: SpanPrefix(self._spans, positions) for byte, positions in following.items()
        }
        if not self._empty and self._spans.to_boundary[self._positions[0]] == 0:
            edges[ord(QUOTE)] = None
        return edges

    @cached_property
    def cost(self) -> int:
        """The cheapest way to the end of the closing quote."""
        spans = self._spans
        if self._empty:
            costs = (spans.byte_cost(byte) + after.cost for byte, after in self.edges.items() if after)
            return min(costs, default=spans.byte_cost(-1))
        return min(spans.to_boundary[position] for position in self._positions) + spans.byte_cost(ord(QUOTE))
