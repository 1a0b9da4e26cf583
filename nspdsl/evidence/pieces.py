"""Splits a tagged text into pieces that a model can read: sentences, table rows, and windows of long ones."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from nspdsl.tagging.document import Document
from nspdsl.tagging.tags import Tag
from nspdsl.text.words import Span, sentences, trimmed

# In tokens, with a surcharge for each tag, so that a text dense with figures is read in smaller parts.
SENTENCE_TOKENS = 160
TAG_SURCHARGE = 3


def tags_in(document: Document, span: Span) -> Sequence[Tag]:
    first, stop = (bisect_left(document.tags, position, key=lambda tag: tag.start) for position in span)
    return document.tags[first:stop]


def sentences_in(document: Document, start: int, end: int) -> list[Span]:
    """The sentences of a stretch of the text. None ends inside a tag."""
    joined: list[Span] = []
    for low, high in sentences(document.text[start:end]):
        is_inside = joined and _tag_around(document, start + low)
        joined.append(Span(joined.pop().start if is_inside else start + low, start + high))
    return joined


def windows(document: Document, span: Span, fits: Callable[[Span], bool]) -> Iterator[Span]:
    """The span, or else its halves and theirs until each fits."""
    cut = span.start if fits(span) else _middle(document, span)
    if span.start < cut < span.end:
        yield from windows(document, trimmed(document.text, span.start, cut), fits)
        yield from windows(document, trimmed(document.text, cut, span.end), fits)
    else:
        yield span


def join_spans(document: Document, spans: Sequence[Span], prefix: str) -> tuple[Document, dict[str, Tag]]:
    """The spans as one text, with their tags numbered afresh, and each new symbol's old tag.

    One character divides them: a line break after a table's row, and else a blank.
    """
    text, moved, whole = "", list[Tag](), {}
    for start, end in spans:
        shift, tags = len(text) - start, tags_in(document, Span(start, end))
        is_row = any(tag.row or tag.column for tag in tags[-1:]) or document.text[end - 1] == "|"
        text += document.text[start:end] + ("\n" if is_row else " ")
        for tag in tags:
            symbol = f"{prefix}{len(moved) + 1}"
            whole[symbol] = tag
            moved.append(replace(tag, symbol=symbol, start=tag.start + shift, end=tag.end + shift))
    return Document(text[:-1], tuple(moved)), whole


def _tag_around(document: Document, position: int) -> Tag | None:
    index = bisect_left(document.tags, position, key=lambda tag: tag.start) - 1
    return document.tags[index] if index >= 0 and document.tags[index].end > position else None


def _middle(document: Document, span: Span) -> int:
    """A place to cut in the middle half: after a clause if there is one, or else at a blank."""
    quarter = (span.end - span.start) // 4
    marks = "\n", "; ", ", ", " "
    found = (document.text.rfind(mark, span.start + quarter, span.end - quarter) for mark in marks)
    cut = next((position + 1 for position in found if position >= 0), (span.start + span.end) // 2)
    tag = _tag_around(document, cut)
    return cut if tag is None else tag.start if tag.start > span.start else tag.end
