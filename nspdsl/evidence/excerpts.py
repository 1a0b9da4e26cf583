"""Selects the sentences that fit a model's input, and maps offsets and symbols back to the whole text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nspdsl.evidence.pieces import join_spans
from nspdsl.evidence.selection import for_question
from nspdsl.language import Node
from nspdsl.language.rewriting import rename, symbols_in
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.prepared import assemble
from nspdsl.text.words import Span

# A text with more characters than this for each token allowed isn't worth counting.
_LONGEST_TOKEN = 20


@dataclass(frozen=True, slots=True)
class Excerpt:
    """What a model reads of the `whole` input, as `local`, whose tags are numbered afresh.

    `evidence` is where the first text's parts lie. `tags` maps the local symbols to the whole input's tags.
    """

    whole: Prepared
    local: Prepared
    evidence: tuple[Span, ...]
    tags: dict[str, Tag]

    @classmethod
    def of(cls, whole: Prepared, evidence: Sequence[Span], second: Span) -> Excerpt:
        """The input with its first text cut down to the evidence, and its second to a span."""
        documents, tags = {}, dict[str, Tag]()
        for prefix, document, spans in zip(
            whole.prefixes, whole.documents, (evidence, [second]), strict=True
        ):
            documents[prefix], originals = join_spans(document, spans, prefix)
            tags |= originals
        return cls(whole, assemble(documents), tuple(evidence), tags)

    def in_whole(self, program: Node) -> Node:
        """A program over the excerpt, in the symbols of the whole input."""
        return rename(program, {symbol: self.tags[symbol].symbol for symbol in symbols_in(program)})

    def in_passage(self, local: Span) -> Span:
        """Where a slice of the excerpt lies in the passage, as far as the passage runs on unbroken."""
        start, end = local
        for span in self.evidence:
            if start < span.end - span.start:
                return Span(span.start + max(start, 0), min(span.start + end, span.end))
            start, end = (position - (span.end - span.start + 1) for position in (start, end))
        raise ValueError(f"{local} lies outside the excerpt")


def excerpt_of(
    prepared: Prepared, limit: int, count_tokens: Callable[[str], int], needed: Sequence[Span] = ()
) -> Excerpt:
    """The whole passage if it has at most `limit` tokens, or else the question's best sentences and rows."""
    passage, question = prepared.sources
    if fits(passage, limit, count_tokens):
        return Excerpt(
            prepared, prepared, (Span(0, len(passage)),), {tag.symbol: tag for tag in prepared.tags}
        )
    evidence = for_question(prepared.documents[0], question, limit, count_tokens, needed)
    return Excerpt.of(prepared, evidence, Span(0, len(question)))


def fits(text: str, limit: int, count_tokens: Callable[[str], int]) -> bool:
    return len(text) <= _LONGEST_TOKEN * limit and count_tokens(text) <= limit
