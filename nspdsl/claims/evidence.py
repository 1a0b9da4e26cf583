"""Splits a hypothesis into claims, and gives each the part of the premise that a model is to read."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from nspdsl.errors import InputError
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.prepared import assemble
from nspdsl.words import Span, content_words, sentences, trimmed

# In tokens, markers included. The decoder is best on short inputs, so less is selected than would fit.
WHOLE_PREMISE_TOKENS = 160
SELECTED_TOKENS = 100
SENTENCE_TOKENS = 160

_MARKER_TOKENS = 3
_RELEVANCE = 0.4
_NUMBERING = re.compile(r"^\d{1,2}\. \S", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Case:
    """One claim with its evidence. `local` numbers their tags from 1; `tags` maps those symbols to the whole
    input's tags."""

    span: Span
    evidence: tuple[Span, ...]
    local: Prepared
    tags: dict[str, Tag]
    premise_tags: Sequence[Tag]


def split_cases(prepared: Prepared, count_tokens: Callable[[str], int]) -> list[Case]:
    premise, hypothesis = (
        _Text(source, [tag for tag in prepared.tags if tag.symbol.startswith(prefix)], count_tokens)
        for source, prefix in zip(prepared.sources, "MN", strict=True)
    )
    for name, text in ("premise", premise), ("hypothesis", hypothesis):
        if not text.pieces:
            raise InputError(f"the {name} is empty")
    selector = _Selector(premise)
    spans = [span for span, _ in hypothesis.pieces]
    claims = [span for span in spans if not _is_numbering(hypothesis.source, span)] or spans
    return [
        _case(premise, hypothesis, selector.select(hypothesis.source[slice(*span)]), span) for span in claims
    ]


def _is_numbering(text: str, span: Span) -> bool:
    """A list's "2." at the start of a line, before its item, claims nothing."""
    return _NUMBERING.match(text, span.start, span.end + 2) is not None and span.end - span.start <= 3


def _case(premise: _Text, hypothesis: _Text, evidence: tuple[Span, ...], span: Span) -> Case:
    sources, local, whole = {}, {}, {}
    for prefix, text, spans in ("M", premise, evidence), ("N", hypothesis, (span,)):
        excerpt, moved = "", list[Tag]()
        for start, end in spans:
            shift = len(excerpt) - start
            excerpt += f"{text.source[start:end]} "
            for tag in text.tags_in(Span(start, end)):
                symbol = f"{prefix}{len(moved) + 1}"
                whole[symbol] = tag
                moved.append(replace(tag, symbol=symbol, start=tag.start + shift, end=tag.end + shift))
        sources[prefix], local[prefix] = excerpt[:-1], moved
    return Case(span, evidence, assemble(sources, local), whole, premise.tags)


class _Text:
    """`pieces` are the sentences with their sizes. One that is too long for a model is cut into windows."""

    def __init__(self, source: str, tags: list[Tag], count_tokens: Callable[[str], int]) -> None:
        self.source, self.tags = source, sorted(tags, key=lambda tag: tag.start)
        self._starts = [tag.start for tag in self.tags]
        self._count_tokens = count_tokens
        self.pieces = [piece for span in self._sentences() for piece in self._windows(span)]

    def tags_in(self, span: Span) -> list[Tag]:
        return self.tags[bisect_left(self._starts, span.start) : bisect_left(self._starts, span.end)]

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

    def _windows(self, span: Span) -> Iterator[tuple[Span, int]]:
        size = self._count_tokens(self.source[span.start : span.end]) + _MARKER_TOKENS * len(
            self.tags_in(span)
        )
        cut = self._middle(span)
        if size <= SENTENCE_TOKENS or not span.start < cut < span.end:
            yield span, size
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


class _Selector:
    """Picks the sentences that share the rarest words with a claim, then their neighbours."""

    def __init__(self, premise: _Text) -> None:
        self._premise = premise
        self._holders: dict[str, list[int]] = defaultdict(list)
        self._fits = sum(size for _, size in premise.pieces) <= WHOLE_PREMISE_TOKENS
        for index, (span, _) in enumerate([] if self._fits else premise.pieces):
            for word in set(content_words(premise.source[span.start : span.end])):
                self._holders[word].append(index)

    def select(self, claim: str) -> tuple[Span, ...]:
        pieces = self._premise.pieces
        chosen = list(range(len(pieces))) if self._fits else self._choose(claim)
        spans: list[Span] = []
        for index, previous in zip(chosen, [None, *chosen], strict=False):
            start = spans.pop().start if previous == index - 1 else pieces[index][0].start
            spans.append(Span(start, pieces[index][0].end))
        return tuple(spans)

    def _choose(self, claim: str) -> list[int]:
        pieces = self._premise.pieces
        scores: Counter[int] = Counter()
        for word in dict.fromkeys(content_words(claim)):
            holders = self._holders.get(word, [])
            for index in holders:
                scores[index] += math.log(1 + len(pieces) / len(holders))  # type: ignore[assignment]
        # With no word in common, the sentences with numbers are the only ones that a program could use.
        ranked = scores.most_common() or [
            (i, 1) for i, (span, _) in enumerate(pieces) if self._premise.tags_in(span)
        ]
        relevant = [index for index, score in ranked if score >= _RELEVANCE * ranked[0][1]] or [0]
        neighbours = [
            near for index in relevant for near in (index + 1, index - 1) if 0 <= near < len(pieces)
        ]
        chosen, used = [], 0
        for index in dict.fromkeys([*relevant, *neighbours]):
            if not chosen or used + pieces[index][1] <= SELECTED_TOKENS:
                chosen.append(index)
                used += pieces[index][1]
        return sorted(chosen)
