"""Splits a hypothesis into claims, and gives each the part of the premise that a model is to read."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from nspdsl.claims.selection import Piece, Selector
from nspdsl.errors import InputError
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.prepared import assemble
from nspdsl.words import Span, sentences, trimmed

# In tokens, with a surcharge for each tag, so that a text dense with figures is read in smaller parts.
SENTENCE_TOKENS = 160

_TAG_SURCHARGE = 3
_NUMBERING = re.compile(r"^\d{1,2}\.(?= \S)", re.MULTILINE)
_PRONOUN = re.compile(r"(?:he|she|it|they|his|her|its|their|this|that)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Case:
    """One claim with its evidence. `local` numbers their tags from 1; `tags` maps those symbols to the whole
    input's tags. The evidence is complete unless figures that bear on the claim didn't fit in it."""

    span: Span
    evidence: tuple[Span, ...]
    is_complete: bool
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
    selector = Selector(premise.source, premise.pieces)
    spans = [piece.span for piece in hypothesis.pieces]
    cases, subject = [], ""
    for span in [span for span in spans if _claims_something(hypothesis.source, span)] or spans:
        claim = hypothesis.source[slice(*span)]
        # A claim that opens with a pronoun is about whatever the last one without was.
        refers_back = _PRONOUN.match(claim) is not None
        cases.append(
            _case(premise, hypothesis, *selector.select(claim, subject if refers_back else ""), span)
        )
        subject = subject if refers_back else claim
    return cases


def _claims_something(text: str, span: Span) -> bool:
    """False for a rule of dashes, and for a list's "2." before its item."""
    numbering = _NUMBERING.match(text, span.start)
    return any(map(str.isalnum, text[slice(*span)])) and not (numbering and numbering.end() == span.end)


def _case(
    premise: _Text, hypothesis: _Text, evidence: tuple[Span, ...], is_complete: bool, span: Span
) -> Case:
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
    return Case(span, evidence, is_complete, assemble(sources, local), whole, premise.tags)


class _Text:
    """`pieces` are the sentences. One that is too long for a model is cut into windows."""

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
