"""Splits a hypothesis into claims, each with its gaps and the part of the premise that a writer reads."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Final

from nspdsl.claims.gaps import Gap, condition_question, gaps_in, plain
from nspdsl.errors import InputError
from nspdsl.evidence.excerpts import Excerpt, fits
from nspdsl.evidence.pieces import SENTENCE_TOKENS, TAG_SURCHARGE, sentences_in, tags_in, windows
from nspdsl.evidence.ranking import search_terms
from nspdsl.evidence.selection import for_question
from nspdsl.tagging import Prepared
from nspdsl.tagging.directions import directions_in
from nspdsl.tagging.document import Document, tagged
from nspdsl.tagging.prepared import assemble
from nspdsl.text.words import Span, trimmed

_PRONOUN: Final = re.compile(r"(?:he|she|it|they|his|her|its|their|this|that|these|those)\b", re.IGNORECASE)
_HEADING: Final = re.compile(r"^[ \t]*(?:#{1,6} .*|\*\*[^*\n]+\*\*:?[ \t]*|.*:[*_]*[ \t]*)$", re.MULTILINE)
_NUMBERING: Final = re.compile(r"\d{1,2}[.)]")
_FEW_TERMS: Final = 4


@dataclass(frozen=True, slots=True)
class ClaimInput:
    """One claim, at `span` in the hypothesis. It leans on the `subject`, an earlier one, if it has a pronoun.

    A writer gets one of the `questions` for each gap, and the `condition` if words alone compare things.
    """

    prepared: Prepared
    span: Span
    subject: str
    gaps: tuple[Gap, ...]
    questions: tuple[Excerpt, ...]
    condition: Excerpt | None
    evidence: tuple[Span, ...]

    @property
    def text(self) -> str:
        return self.prepared.sources[1][slice(*self.span)]


def split_cases(prepared: Prepared, limit: int, count_tokens: Callable[[str], int]) -> list[ClaimInput]:
    """Each claim with up to `limit` tokens of the premise. Raises InputError for an empty text."""
    premise, hypothesis = prepared.documents
    for name, document in ("premise", premise), ("hypothesis", hypothesis):
        if not document.text.strip():
            raise InputError(f"the {name} is empty")

    def is_short(span: Span) -> bool:
        size = count_tokens(hypothesis.text[slice(*span)]) + TAG_SURCHARGE * len(tags_in(hypothesis, span))
        return size <= SENTENCE_TOKENS

    parts = [
        (span, is_heading)
        for whole, is_heading in _parts(hypothesis)
        for span in windows(hypothesis, whole, is_short)
    ]
    spans = [span for span, is_heading in parts if _claims_something(hypothesis, span, is_heading)]
    passage, is_whole = _as_passage(premise), fits(premise.text, limit, count_tokens)
    cases, last, is_counted = [], "", False
    for span in spans or [span for span, _ in parts] or [trimmed(hypothesis.text, 0, len(hypothesis.text))]:
        claim, gaps = plain(hypothesis.text[slice(*span)]), gaps_in(hypothesis, span)
        # "45 loaves were unsold" has nothing that an "it" could stand for.
        leans = _PRONOUN.match(claim) and (not is_counted or claim.lower().startswith("the"))
        subject = last if leans else ""
        # The evidence is chosen blind too, or a wrong figure would fetch its own support.
        query = _without_figures(hypothesis, span, gaps) + " " + subject
        evidence = (
            (Span(0, len(premise.text)),)
            if is_whole
            else for_question(passage, query, limit, count_tokens, fills=False)
        )
        lead = (
            f"{subject} "
            if subject and len(search_terms(query)) - len(search_terms(subject)) <= _FEW_TERMS
            else ""
        )
        is_compared = not gaps or (
            directions_in(claim) and not any(gap.direction or not gap.figure.symbol for gap in gaps)
        )
        questions = [_excerpt(premise, evidence, lead + gap.question) for gap in gaps]
        condition = _excerpt(premise, evidence, condition_question(lead + claim)) if is_compared else None
        cases.append(ClaimInput(prepared, span, subject, tuple(gaps), tuple(questions), condition, evidence))
        # Its figures stay behind, since they may be wrong.
        opening = plain(hypothesis.text[span.start : gaps[0].figure.start]) + "." if gaps else claim
        opening = opening if len(opening.split()) > 1 else _without_figures(hypothesis, span, gaps)
        is_counted = (
            not subject and bool(gaps) and claim.startswith(gaps[0].figure.text) and not gaps[0].is_period
        )
        last = subject or ("" if _PRONOUN.match(claim) else opening)
    return cases


def _parts(hypothesis: Document) -> Iterator[tuple[Span, bool]]:
    """Sentences, list items, headings and a table's rows, each with whether it only heads something."""
    text = hypothesis.text
    lines = {row.line: row.is_header for table in hypothesis.tables for row in table.rows}
    done = 0
    for table in (*hypothesis.tables, None):
        end = table.span.start if table else len(text)
        for found in (*_HEADING.finditer(text, done, end), None):
            for span in sentences_in(hypothesis, done, found.end() if found else end):
                cut = found.start() if found and span.start < found.start() < span.end else span.start
                pieces = (trimmed(text, *piece) for piece in ((span.start, cut), (cut, span.end)))
                yield from (
                    (each, bool(found and each.end >= found.end() - 1))
                    for each in pieces
                    if each.start < each.end
                )
            done = found.end() if found else end
        if table:
            yield from ((trimmed(text, *row.line), lines[row.line]) for row in table.rows)
            done = table.span.end


def _claims_something(hypothesis: Document, span: Span, is_heading: bool) -> bool:
    """False for a rule of dashes, a list's "2." before its item, and a heading that has no amount."""
    text = hypothesis.text[slice(*span)]
    if is_heading:
        return any(_is_an_amount(gap, hypothesis.text, span) for gap in gaps_in(hypothesis, span))
    return any(map(str.isalnum, plain(text))) and not _NUMBERING.fullmatch(text)


def _is_an_amount(gap: Gap, text: str, span: Span) -> bool:
    """In a heading: "Headcount hits 120" has one, and "Part 2" or "Top 10 risks" hasn't."""
    figure = gap.figure
    is_count = (
        figure.text[0].isdecimal()
        and not gap.is_period
        and len(plain(text[span.start : figure.start]).split()) > 1
    )
    return not figure.column and bool(figure.unit or is_count)


def _without_figures(hypothesis: Document, span: Span, gaps: list[Gap]) -> str:
    """Years and dates stay, since they say which figure is meant."""
    text = hypothesis.text[slice(*span)]
    for figure in reversed([gap.figure for gap in gaps if not gap.is_period]):
        text = f"{text[: figure.start - span.start]} {figure.column or ''} {text[figure.end - span.start :]}"
    return plain(text)


@lru_cache(maxsize=4)
def _as_passage(premise: Document) -> Document:
    """With N for M, as a writer knows it."""
    passage = Document(premise.text, tuple(replace(tag, symbol=f"N{tag.symbol[1:]}") for tag in premise.tags))
    vars(passage).update(tables=premise.tables, scales=premise.scales)
    return passage


def asked_of(premise: Document, question: str) -> Prepared:
    """The premise as the question's passage. It keeps its own tags, which may be saved ones."""
    return assemble({"N": _as_passage(premise), "Q": tagged(question, "Q")})


def _excerpt(premise: Document, evidence: tuple[Span, ...], question: str) -> Excerpt:
    whole = asked_of(premise, question)
    if evidence == (Span(0, len(premise.text)),):
        return Excerpt(whole, whole, evidence, {tag.symbol: tag for tag in whole.tags})
    return Excerpt.of(whole, evidence, Span(0, len(question)))
