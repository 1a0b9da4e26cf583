"""The part of a passage that a model reads for a question, and the way back to the whole."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nspdsl.claims.selection import Selector
from nspdsl.errors import InputError, LimitError
from nspdsl.limits import MAX_QUESTION_TOKENS
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.pieces import TaggedText
from nspdsl.tagging.prepared import assemble
from nspdsl.words import Span

# A text with more characters than this for each token allowed isn't worth counting.
_LONGEST_TOKEN = 20


@dataclass(frozen=True, slots=True)
class Excerpt:
    """`local` has the `evidence` for its passage. `tags` maps its symbols to those of the `whole` input."""

    whole: Prepared
    local: Prepared
    evidence: tuple[Span, ...]
    tags: dict[str, Tag]

    def in_passage(self, local: Span) -> Span:
        """Where a slice of the excerpt lies in the passage, as far as the passage runs on unbroken."""
        start, end = local
        for span in self.evidence:
            if start < span.end - span.start:
                return Span(span.start + max(start, 0), min(span.start + end, span.end))
            start, end = (position - (span.end - span.start + 1) for position in (start, end))
        raise ValueError(f"{local} lies outside the excerpt")


def check_texts(prepared: Prepared, count_tokens: Callable[[str], int]) -> None:
    for name, text in zip(("passage", "question"), prepared.sources, strict=True):
        if not text.strip():
            raise InputError(f"the {name} is empty")
    if not _fits(prepared.sources[1], MAX_QUESTION_TOKENS, count_tokens):
        raise LimitError(
            f"the question is past the limit of {MAX_QUESTION_TOKENS} tokens: move its facts to the passage"
        )


def excerpt_of(
    prepared: Prepared, limit: int, count_tokens: Callable[[str], int], needed: Sequence[Span] = ()
) -> Excerpt:
    """The whole passage if it has at most `limit` tokens, or else the question's best sentences."""
    passage, question = prepared.sources
    if _fits(passage, limit, count_tokens):
        return Excerpt(
            prepared, prepared, (Span(0, len(passage)),), {tag.symbol: tag for tag in prepared.tags}
        )
    asked = [tag for tag in prepared.tags if tag.symbol[0] == "Q"]
    # One more for each sentence, whose first word may take more tokens after a blank.
    text = TaggedText(
        passage, [tag for tag in prepared.tags if tag.symbol[0] == "N"], lambda part: count_tokens(part) + 1
    )
    evidence = Selector(passage, text.pieces).within(question, limit, needed)
    source, moved, tags = text.excerpt(evidence, "N")
    local = assemble({"N": source, "Q": question}, {"N": moved, "Q": asked})
    return Excerpt(prepared, local, evidence, tags | {tag.symbol: tag for tag in asked})


def _fits(text: str, limit: int, count_tokens: Callable[[str], int]) -> bool:
    return len(text) <= _LONGEST_TOKEN * limit and count_tokens(text) <= limit
