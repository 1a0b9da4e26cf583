"""Sentences and content words of English text."""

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
_OPENERS = "The|An?|He|She|It|They|We|There|This|That|These|His|Her|Its|Their|But"
_BREAK = re.compile(
    rf"""(?<![.!?])(?P<stop>[.!?]+)["'”’)\]]*+(?=\s+["'“‘(\[]?(?P<next>\w+|\S))"""
    # A line break alone may only be wrapping.
    rf"""|\n[^\S\n]*+(?=\n|[-*•]\s|\d\d?[.)][ ]|(?:{_OPENERS})\s)"""
)
_OPENER = re.compile(_OPENERS, re.IGNORECASE)
# These go before a name or a number, which looks like the start of a sentence.
_ABBREVIATION = re.compile(
    r"(?<![\w°'’])(?:Mrs?|Ms|Dr|Prof|St|Mt|Gen|Gov|Sen|Rep|Rev|Lt|Col|Sgt|Capt|Nos?|[Rr]s|Re|Fig|vs?|approx|ca?"
    r"|Inc|Corp|Co|Ltd|Jr|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|[A-Z]|[a-z]\.[a-z])$"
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


def without_stray_quotes(text: str, start: int, end: int) -> Span:
    """Drops a quotation mark at either end whose partner lies outside."""
    for opening, closing in "“”", "«»", '""':
        piece = text[start:end]
        if len(piece) > 1 and sum(map(piece.count, {opening, closing})) % 2:
            start, end = (start + 1, end) if piece[0] == opening else (start, end - (piece[-1] == closing))
    return Span(start, end)


def _ends_sentence(text: str, found: re.Match[str]) -> bool:
    if found["stop"] is None:
        return True
    following, look_back = found["next"], max(0, found.start() - _LONGEST_ABBREVIATION)
    is_opener = _OPENER.fullmatch(following) is not None
    if found["stop"] == "." and _ABBREVIATION.search(text, look_back, found.start()):
        return is_opener and following.istitle() and len(following) > 1
    return not following[0].islower() or (is_opener and found[0] == ".")
