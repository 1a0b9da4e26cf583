"""Splits a hypothesis into claims, each with the evidence that a model reads for it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from nspdsl.errors import InputError
from nspdsl.evidence.excerpts import Excerpt
from nspdsl.evidence.pieces import SENTENCE_TOKENS, TAG_SURCHARGE, sentences_in, tags_in, windows
from nspdsl.evidence.selection import for_claim
from nspdsl.tagging import Prepared
from nspdsl.text.words import Span

_NUMBERING = re.compile(r"^\d{1,2}\.(?= \S)", re.MULTILINE)
_PRONOUN = re.compile(r"(?:he|she|it|they|his|her|its|their|this|that)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Case:
    """One claim, at `span` in the hypothesis. It is complete unless figures that bear on it didn't fit."""

    span: Span
    excerpt: Excerpt
    is_complete: bool


def split_cases(prepared: Prepared, limit: int, count_tokens: Callable[[str], int]) -> list[Case]:
    """Each claim with up to `limit` tokens of the premise. Raises InputError for an empty text."""
    premise, hypothesis = prepared.documents
    for name, document in ("premise", premise), ("hypothesis", hypothesis):
        if not document.text.strip():
            raise InputError(f"the {name} is empty")

    def fits(span: Span) -> bool:
        size = count_tokens(hypothesis.text[slice(*span)]) + TAG_SURCHARGE * len(tags_in(hypothesis, span))
        return size <= SENTENCE_TOKENS

    sentences = sentences_in(hypothesis, 0, len(hypothesis.text))
    spans = [span for sentence in sentences for span in windows(hypothesis, sentence, fits)]
    cases, subject = [], ""
    for span in [span for span in spans if _claims_something(hypothesis.text, span)] or spans:
        claim = hypothesis.text[slice(*span)]
        # A claim that opens with a pronoun is about whatever the last one without was.
        refers_back = _PRONOUN.match(claim) is not None
        query = f"{claim} {subject}" if refers_back else claim
        evidence, is_complete = for_claim(premise, query, limit, count_tokens)
        cases.append(Case(span, Excerpt.of(prepared, evidence, span), is_complete))
        subject = subject if refers_back else claim
    return cases


def _claims_something(text: str, span: Span) -> bool:
    """False for a rule of dashes, and for a list's "2." before its item."""
    numbering = _NUMBERING.match(text, span.start)
    return any(map(str.isalnum, text[slice(*span)])) and not (numbering and numbering.end() == span.end)
