"""Finds an answer's place in the user's own text."""

import re
from collections.abc import Sequence
from itertools import product

from nspdsl.evidence.excerpts import Excerpt
from nspdsl.evidence.pieces import tags_in
from nspdsl.evidence.tokens import Token
from nspdsl.printing import format_value
from nspdsl.questions.response import Amount, AnswerExpert, Candidate, Slice
from nspdsl.tagging import Prepared, Tag, read_value
from nspdsl.tagging.units import units_named
from nspdsl.text.words import Span, without_stray_quotes

_LONGEST_SIGN = 20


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


def slice_candidate(
    expert: AnswerExpert, slices: dict[str, Slice], confidence: float, excerpt: Excerpt
) -> Candidate:
    """A slice that is one figure has its value. Its text gets the scale and sign that a table gives."""
    tags = [_only_figure(place, excerpt.whole) for place in slices.values()]
    amounts = tuple(Amount.of(tag.value, tag.unit) if tag else None for tag in tags)
    texts = tuple(
        format_value(amount.number)
        if amount and tag and read_value(text) != tag.value and (tag.row or read_value(tag.text) != tag.value)
        else text
        for text, tag, amount in zip(slices, tags, amounts, strict=True)
    )
    value, unit = amounts[0] if len(amounts) == 1 and amounts[0] else (None, None)
    return Candidate(
        expert, texts, confidence, excerpt.evidence, value, tuple(slices.values()), unit=unit, amounts=amounts
    )


def _only_figure(place: Slice, prepared: Prepared) -> Tag | None:
    document = prepared.documents[place.source == "question"]
    near = tags_in(document, Span(max(place.start - _LONGEST_SIGN, 0), place.end))
    tags = [tag for tag in near if tag.end > place.start]
    if len(tags) != 1 or not any(map(str.isdigit, tags[0].text)):
        return None
    rest = document.text[place.start : tags[0].start] + document.text[tags[0].end : place.end]
    return (
        tags[0]
        if not any(map(str.isalpha, rest))
        or (tags[0].unit and units_named(rest) == {tags[0].unit} and len(rest.split()) == 1)
        else None
    )


def _is_inside_word(text: str, position: int) -> bool:
    # Scripts without blanks have no word's edge to widen to.
    return all(each.isalnum() and each < "\u2e80" for each in text[position - 1 : position + 1])
