"""The figures that a claim states, and for each the question in which it is hidden."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Final

from nspdsl.evidence.pieces import tags_in
from nspdsl.tagging import Tag
from nspdsl.tagging.directions import direction_of
from nspdsl.tagging.document import Document
from nspdsl.tagging.years import is_bare_year
from nspdsl.text.gaps import GAP, TRUE_OR_FALSE
from nspdsl.text.words import Span
from nspdsl.values import Type

_MULTIPLES: Final = {
    "doubl": 2,
    "twice": 2,
    "tripl": 3,
    "trebl": 3,
    "thric": 3,
    "quadr": 4,
    "halve": Fraction(1, 2),
}
_FOLDS: Final = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MULTIPLE: Final = re.compile(
    r"\b(?:(?P<verb>(?:doubl|tripl|trebl|quadrupl|halv)ed)(?! (?:down|up|back|as)\b)"
    r"|(?:double|triple|treble|quadruple)(?= (?:the|that|what|its|their|his|her|last)\b)"
    rf"|(?:twice|thrice)(?= (?:as|the|that|what)\b)|(?P<fold>{'|'.join(_FOLDS)})-?fold)\b",
    re.IGNORECASE,
)
_CITATION: Final = re.compile(
    r"\[\^?\d+(?:\s?[-–,]\s?\d+)*\](?:\([^()\s]*\))?|【[^】]*】"
    r"|\((?:see |from |cf\. )?(?:sources?|passages?|refs?\.?|documents?|docs?|pages?|pp?\.) ?\d[^()]{0,30}\)",
    re.IGNORECASE,
)
_POINTER: Final = re.compile(
    r"\b(?:source|passage|document|step|section|clause|table|figure|note|item|point)s? "
    r"(?:\d+(?:,| and|, and) )*\Z",
    re.IGNORECASE,
)
_MARKUP: Final = re.compile(r"\A[ \t>]*(?:#{1,6} |[-*+•] |\d{1,2}[.)] )+|\*+|`+|(?<!\w)_+|_+(?!\w)")
_ORDINAL: Final = re.compile(r".*(?:st|nd|rd|th)", re.IGNORECASE)
_NUMERAL: Final = re.compile(
    r"[-+−(]*\.?\d(?:.*\d)?[½¼¾]?\)?(?:[ -]?(?:thousand|[mb]illion|trillion|lakh|crore|[bmt]n)\b)?",
    re.IGNORECASE,
)
_LOOK_BACK: Final = 40


@dataclass(frozen=True, slots=True)
class Gap:
    """One figure of a claim, and the `question` that asks for it.

    A multiple such as "doubled" is no tag of the hypothesis, so its `figure` has no symbol. `direction` is
    1 for a rise and -1 for a fall. A period, such as a year, says which figures the claim's others are.
    """

    figure: Tag
    question: str
    direction: int = 0
    is_period: bool = False


def gaps_in(hypothesis: Document, span: Span) -> list[Gap]:
    """A gap for each figure of the claim at `span`, in order."""
    text, claim = hypothesis.text, hypothesis.text[slice(*span)]
    skipped = [found.span() for pattern in (_CITATION, _MARKUP) for found in pattern.finditer(claim)]
    tags = [
        tag
        for tag in tags_in(hypothesis, span)
        if not any(start <= tag.start - span.start < end for start, end in skipped)
        and not _POINTER.search(text, max(tag.start - _LOOK_BACK, 0), tag.start)
        and not (tag.text.isalpha() and tag.type is Type.NUMBER and _ORDINAL.fullmatch(tag.text))
    ]
    # "One" is mostly a pronoun or an article, unless the claim has no other figure.
    tags = [
        tag
        for tag in tags
        if tag.text.lower() != "one" or (len(tags) == 1 and not text.startswith(" of", tag.end))
    ]
    multiples = list(_multiples(text, span))
    hidden = [
        (tag, _hidden(tag, text))
        for tag in tags
        if not any(m.start <= tag.start < m.end for m, _ in multiples)
    ]
    return [
        _gap(_as_range_end(tag, tags, text), blank, _with_restatement(tag, tags, text), text, span)
        for tag, blank in sorted([*hidden, *multiples], key=lambda each: each[0].start)
        if tag.row or not tag.column
    ]


def _gap(figure: Tag, blank: str, hidden: Span, text: str, span: Span) -> Gap:
    is_period = figure.type is Type.DATE or blank.endswith("(year)")
    if figure.row:
        place = " in ".join(filter(None, [figure.row, figure.column]))
        return Gap(figure, plain(f"{place} was ") + f" {blank}.", 0, is_period)
    question = plain(text[span.start : hidden.start] + "\0" + text[hidden.end : span.end]).replace(
        "\0", blank, 1
    )
    return Gap(figure, question, direction_of(figure, text) if figure.symbol else 0, is_period)


def _with_restatement(figure: Tag, tags: Sequence[Tag], text: str) -> Span:
    """In "thirty (30) days", either figure would give the other away."""
    for first, second in pairwise(tags):
        is_bracketed = text[first.end : second.start] == " (" and text.startswith(")", second.end)
        if (
            is_bracketed
            and figure in (first, second)
            and (first.value, first.unit) == (second.value, second.unit)
        ):
            return Span(first.start, second.end + 1)
    return Span(figure.start, figure.end)


def _as_range_end(figure: Tag, tags: Sequence[Tag], text: str) -> Tag:
    """In "between 10 and 20", the two are bounds."""
    for low, high in pairwise(tags):
        is_range = text[low.end : high.start] == " and " and text[: low.start].lower().endswith("between ")
        if (
            is_range
            and figure in (low, high)
            and figure.type is Type.NUMBER
            and not is_bare_year(figure, text)
        ):
            return replace(figure, qualifier="at least" if figure is low else "up to")
    return figure


def plain(claim: str) -> str:
    """The claim on one line, without its citations and its Markdown."""
    bare = " ".join(_MARKUP.sub("", _CITATION.sub("", claim)).split())
    return re.sub(r" (?=[.,;:](?:\s|\Z))", "", bare)


def condition_question(claim: str) -> str:
    return TRUE_OR_FALSE + plain(claim)


def is_from_a_claim(question: str) -> bool:
    return GAP in question or question.startswith(TRUE_OR_FALSE)


def is_a_share(tag: Tag) -> bool:
    """Whether it is a part of a whole in words, such as "half" or "two-thirds"."""
    return isinstance(tag.value, Fraction) and 0 < tag.value < 1 and not tag.unit and tag.text[0].isalpha()


def _multiples(text: str, span: Span) -> Iterator[tuple[Tag, str]]:
    for found in _MULTIPLE.finditer(text, *span):
        value = 2 + _FOLDS.index(found["fold"].lower()) if found["fold"] else _MULTIPLES[found[0][:5].lower()]
        hedge = re.search(r"(?:(more than)|nearly|almost|roughly|about) \Z", text[span.start : found.start()])
        qualifier = hedge and ("over" if hedge[1] else "about")
        figure = Tag("", found[0], *found.span(), Type.NUMBER, value, qualifier=qualifier)  # type: ignore[arg-type]
        yield figure, f"changed {GAP} times" if found["verb"] else f"{GAP} times"


def _hidden(tag: Tag, text: str) -> str:
    """The gap keeps the figure's unit and kind, but not its scale, which is part of what is claimed."""
    if tag.type is not Type.NUMBER:
        return f"{GAP} ({tag.type})"
    if is_bare_year(tag, text) or (tag.period and not tag.cell):
        return f"{GAP} (year)"
    if is_a_share(tag):
        return f"{GAP} (fraction)"
    if _ORDINAL.fullmatch(tag.text) and tag.text[-3:-2].isdecimal():
        return f"{GAP} (rank)"
    if found := _NUMERAL.search(tag.text):
        before, after = tag.text[: found.start()].lstrip("-−("), tag.text[found.end() :]
        return before + GAP + ("" if before and after.lower() in ("k", "m", "b") else after)
    unit = tag.text.rpartition("-")[2]
    return f"{GAP}%" if tag.unit == "percent" else f"{GAP}-{unit}" if unit.rstrip("s") == tag.unit else GAP
