"""Splits a hypothesis into claims, each with the evidence that a model reads for it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nspdsl.errors import InputError
from nspdsl.evidence.excerpts import Excerpt
from nspdsl.evidence.pieces import TaggedText
from nspdsl.evidence.selection import Selector
from nspdsl.tagging import Prepared, Tag
from nspdsl.text.words import Span

_NUMBERING = re.compile(r"^\d{1,2}\.(?= \S)", re.MULTILINE)
_PRONOUN = re.compile(r"(?:he|she|it|they|his|her|its|their|this|that)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Case:
    """One claim, at `span` in the hypothesis. It is complete unless figures that bear on it didn't fit."""

    span: Span
    excerpt: Excerpt
    is_complete: bool
    premise_tags: Sequence[Tag]


def split_cases(prepared: Prepared, limit: int, count_tokens: Callable[[str], int]) -> list[Case]:
    """Each claim with up to `limit` tokens of the premise. Raises InputError for an empty text."""
    premise, hypothesis = (TaggedText(prepared, index, count_tokens) for index in (0, 1))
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
        evidence, is_complete = selector.select(claim, limit, subject if refers_back else "")
        excerpt = Excerpt.of(prepared, (premise, evidence), (hypothesis, [span]))
        cases.append(Case(span, excerpt, is_complete, premise.tags))
        subject = subject if refers_back else claim
    return cases


def _claims_something(text: str, span: Span) -> bool:
    """False for a rule of dashes, and for a list's "2." before its item."""
    numbering = _NUMBERING.match(text, span.start)
    return any(map(str.isalnum, text[slice(*span)])) and not (numbering and numbering.end() == span.end)
