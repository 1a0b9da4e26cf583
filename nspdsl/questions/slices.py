"""Finds an answer's place in the user's own text."""

import re
from collections.abc import Sequence
from itertools import product

from nspdsl.evidence.excerpts import Excerpt
from nspdsl.evidence.tokens import Token
from nspdsl.questions.response import Slice
from nspdsl.tagging import Prepared
from nspdsl.text.words import Span, without_stray_quotes


def find_slice(text: str, prepared: Prepared) -> Slice | None:
    """Where the text stands, as whole words if it does anywhere."""
    patterns = rf"(?<!\w){re.escape(text)}(?!\w)", re.escape(text)
    for pattern, (name, source) in product(
        patterns, zip(("question", "passage"), prepared.sources[::-1], strict=True)
    ):
        if found := re.search(pattern, source):
            return Slice(name, *found.span())
    return None


def slices_of(
    places: Sequence[range], tokens: Sequence[Token], source: str, excerpt: Excerpt
) -> dict[str, Slice]:
    """Each place widened to whole words, as the user wrote it. A text that comes again is left out."""
    text = source == "question"
    local, whole = excerpt.local.sources[text], excerpt.whole.sources[text]
    slices: dict[str, Slice] = {}
    for place in places:
        start, end = tokens[place.start].start, tokens[place.stop - 1].end
        while start > 0 and _is_inside_word(local, start):
            start -= 1
        while end < len(local) and _is_inside_word(local, end):
            end += 1
        start, end = without_stray_quotes(local, start, end)
        start, end = (start, end) if text else excerpt.in_passage(Span(start, end))
        if not any(each.start < end and start < each.end for each in slices.values()):
            slices.setdefault(whole[start:end], Slice(source, start, end))
    return slices


def _is_inside_word(text: str, position: int) -> bool:
    # Scripts without blanks have no word's edge to widen to.
    return all(each.isalnum() and each < "\u2e80" for each in text[position - 1 : position + 1])
