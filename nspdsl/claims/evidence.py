"""Splits a hypothesis into claims, and gives each the part of the premise that a model is to read."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from nspdsl.claims.selection import Selector
from nspdsl.errors import InputError
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.pieces import SENTENCE_TOKENS as SENTENCE_TOKENS
from nspdsl.tagging.pieces import TaggedText
from nspdsl.tagging.prepared import assemble
from nspdsl.words import Span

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
    whole: Prepared | None = field(default=None, repr=False, compare=False)


def split_cases(prepared: Prepared, count_tokens: Callable[[str], int]) -> list[Case]:
    premise, hypothesis = (
        TaggedText(source, [tag for tag in prepared.tags if tag.symbol.startswith(prefix)], count_tokens)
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
        case = _case(premise, hypothesis, *selector.select(claim, subject if refers_back else ""), span)
        cases.append(replace(case, whole=prepared))
        subject = subject if refers_back else claim
    return cases


def _claims_something(text: str, span: Span) -> bool:
    """False for a rule of dashes, and for a list's "2." before its item."""
    numbering = _NUMBERING.match(text, span.start)
    return any(map(str.isalnum, text[slice(*span)])) and not (numbering and numbering.end() == span.end)


def _case(
    premise: TaggedText, hypothesis: TaggedText, evidence: tuple[Span, ...], is_complete: bool, span: Span
) -> Case:
    sources, local, whole = {}, {}, dict[str, Tag]()
    for prefix, text, spans in ("M", premise, evidence), ("N", hypothesis, (span,)):
        sources[prefix], local[prefix], originals = text.excerpt(spans, prefix)
        whole |= originals
    return Case(span, evidence, is_complete, assemble(sources, local), whole, premise.tags)
