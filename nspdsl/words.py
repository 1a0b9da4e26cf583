"""Sentences and content words of English text."""

from __future__ import annotations

import re
from typing import NamedTuple

_FUNCTION_WORDS = frozenset(
    re.split(
        r"\s+",
        """a an the and or but if then so of in on at to for from by with as into is are was were be been am
        has have had do does did will would he she it they we i you him her them his its their our my your
        there this that these those s t""",
    )
)
_WORD = re.compile(r"\d[\d,.]*\d|\w+")
_BREAK = re.compile(
    r"""(?<![.!?])([.!?]+)["'”’)\]]*+(?=\s+["'“‘(\[]?(\S))|\n[^\S\n]*+(?=\n|[-*•]\s|\d\d?[.)] )"""
)
# These go before a name or a number, which looks like the start of a sentence.
_ABBREVIATION = re.compile(
    r"(?:(?<![\w°'’])(?:Mrs?|Ms|Dr|Prof|St|Mt|Gen|Gov|Sen|Rep|Rev|Lt|Col|Sgt|Capt|Nos?|Rs|Re|Fig|vs?|approx|ca?"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|[A-Z]|e\.g|i\.e))$"
)
_LONGEST_ABBREVIATION = 8


class Span(NamedTuple):
    start: int
    end: int


def content_words(text: str) -> list[str]:
    """The lower-cased words and numbers that carry meaning, without a plural's s."""
    words = _WORD.findall(text.lower())
    return [word.removesuffix("s") for word in words if word not in _FUNCTION_WORDS]


def sentences(text: str) -> list[Span]:
    """Where the sentences and list items lie. Together they hold all of the text but its blanks."""
    ends = [found.end() for found in _BREAK.finditer(text) if _ends_sentence(text, found)]
    spans = (trimmed(text, start, end) for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [span for span in spans if span.start < span.end]


def trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return Span(start, start + len(piece.strip()))


def _ends_sentence(text: str, found: re.Match[str]) -> bool:
    if found[1] is None:
        return True
    abbreviated = _ABBREVIATION.search(text, max(0, found.start() - _LONGEST_ABBREVIATION), found.start())
    return not found[2].islower() and not (found[1] == "." and abbreviated)
