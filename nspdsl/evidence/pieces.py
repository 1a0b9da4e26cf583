"""Splits a tagged text into pieces that fit a model's input, and joins chosen ones into an excerpt."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from nspdsl.tagging import Prepared
from nspdsl.tagging.tags import Tag
from nspdsl.text.words import Span, sentences, trimmed

# In tokens, with a surcharge for each tag, so that a text dense with figures is read in smaller parts.
SENTENCE_TOKENS = 160

_TAG_SURCHARGE = 3


class Piece(NamedTuple):
    span: Span
    tokens: int
    has_figures: bool


class TaggedText:
    """One text of an input. Its `pieces` are sentences, or windows of those that are too long."""

    def __init__(self, prepared: Prepared, index: int, count_tokens: Callable[[str], int]) -> None:
        self.source, self.prefix = prepared.sources[index], prepared.prefixes[index]
        self.tags = [tag for tag in prepared.tags if tag.symbol[0] == self.prefix]
        self._starts = [tag.start for tag in self.tags]
        self._count_tokens = count_tokens

    @cached_property
    def pieces(self) -> list[Piece]:
        return [piece for span in self._sentences() for piece in self._windows(span)]

    def tags_in(self, span: Span) -> list[Tag]:
        return self.tags[bisect_left(self._starts, span.start) : bisect_left(self._starts, span.end)]

    def excerpt(self, spans: Sequence[Span]) -> tuple[str, list[Tag], dict[str, Tag]]:
        """The spans joined by blanks, their tags numbered afresh, and each new symbol's old tag."""
        excerpt, moved, whole = "", list[Tag](), {}
        for start, end in spans:
            shift = len(excerpt) - start
            excerpt += f"{self.source[start:end]} "
            for tag in self.tags_in(Span(start, end)):
                symbol = f"{self.prefix}{len(moved) + 1}"
                whole[symbol] = tag
                moved.append(replace(tag, symbol=symbol, start=tag.start + shift, end=tag.end + shift))
        return excerpt[:-1], moved, whole

    def _tag_around(self, position: int) -> Tag | None:
        index = bisect_left(self._starts, position) - 1
        return self.tags[index] if index >= 0 and self.tags[index].end > position else None

    def _sentences(self) -> list[Span]:
        joined: list[Span] = []
        for span in sentences(self.source):
            if joined and self._tag_around(span.start):
                joined[-1] = Span(joined[-1].start, span.end)
            else:
                joined.append(span)
        return joined

    def _windows(self, span: Span) -> Iterator[Piece]:
        size = self._count_tokens(self.source[span.start : span.end]) + _TAG_SURCHARGE * len(
            self.tags_in(span)
        )
        cut = self._middle(span)
        if size <= SENTENCE_TOKENS or not span.start < cut < span.end:
            yield Piece(span, size, bool(self.tags_in(span)))
        else:
            yield from self._windows(trimmed(self.source, span.start, cut))
            yield from self._windows(trimmed(self.source, cut, span.end))

    def _middle(self, span: Span) -> int:
        """A place to cut in the middle half: after a clause if there is one, or else at a blank."""
        quarter = (span.end - span.start) // 4
        found = (
            self.source.rfind(mark, span.start + quarter, span.end - quarter)
            for mark in ("\n", "; ", ", ", " ")
        )
        cut = next((position + 1 for position in found if position >= 0), (span.start + span.end) // 2)
        tag = self._tag_around(cut)
        return cut if tag is None else tag.start if tag.start > span.start else tag.end
