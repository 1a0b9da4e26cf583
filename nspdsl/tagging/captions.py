"""Decides which statement of a scale, in the prose around them, governs each table and each listed amount."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Final

from nspdsl.tagging.measures import governed, read_heading
from nspdsl.tagging.prose import FoundFigure, read_figures
from nspdsl.tagging.scales import Scale, find_scales, without_scales
from nspdsl.tagging.units import is_currency
from nspdsl.text.tables import Table
from nspdsl.text.tables.cells import is_amount, is_year

_GENERAL: Final = re.compile(
    r"\b(?:all|tabular)\b.{0,30}\b(?:amounts|figures|numbers|values)\b"
    r"|\bunless (?:otherwise|stated|noted)\b|\bin (?:the )?tables\b",
    re.IGNORECASE,
)
_BACKWARD: Final = re.compile(r"\babove\b|^\W*(?:notes?\b|(?:all )?(?:amounts|figures)\b)", re.IGNORECASE)
_OF_FIGURES: Final = re.compile(
    r"\b(?:amounts|figures|numbers|values) (?:below )?(?:are )?(?:\w+ed |given |shown )?in\b", re.IGNORECASE
)
_ABOUT_A_TABLE: Final = re.compile(
    r"\b(?:amounts|figures|numbers|values|tables?|follow\w+|below|above|expressed|stated|presented|reported"
    r"|shown|rounded|except|unless)\b",
    re.IGNORECASE,
)
_A_CHART: Final = re.compile(
    r"^(?!.*\btables?\b).*\b(?:charts?|graphs?|diagrams?|fig(?:ure|\.) ?\d)", re.IGNORECASE
)
_SECTION: Final = re.compile(r"^#{1,6} (?!notes?\b)", re.IGNORECASE | re.MULTILINE)
_END_OF_THE_HEADS_SCALE: Final = re.compile(r"^# |\bin (?:actual|whole|full)\b", re.MULTILINE)
_ONE_EXHIBIT: Final = re.compile(r"\b(?:table|charts?|graphs?|fig(?:ure|\.) ?\d)\b", re.IGNORECASE)
_AN_AMOUNT: Final = re.compile(r"[$£€¥₹]\s?\d|\d[.,]\d|\b(?:was|were|to|of) \d{1,3}\b")
_LISTED: Final = re.compile(
    r"[^\S\n]*(?:(?P<label>[^\n:]{1,80}):|(?=[-($£€]*\d[\d,.]*\)?[^\S\n]*(?:\n|\Z)))"
    r"[^\S\n]*(?P<amount>[^\s:]{1,24})[^\S\n]*(?:\n|\Z)"
)
_REST_OF_SENTENCE: Final = re.compile(r"(?:[^\n.]|\.(?=\S)){0,600}+\.?\s*")
_SENTENCE_REACH: Final = 120
# About a page. A statement from further back is of some other table, unless it speaks for all.
_CAPTION_REACH: Final = 6000


def table_scales(text: str, tables: Sequence[Table]) -> list[Scale | None]:
    """For each table, the scale stated before it, or else in a note after it, or else for the whole text."""
    if not tables:
        return []
    starts, ends = (
        [0, *(table.span.end for table in tables)],
        [*(table.span.start for table in tables), len(text)],
    )
    stated = [
        [scale for scale in find_scales(text, start, end) if _may_be_of_a_table(text, scale, end)]
        for start, end in zip(starts, ends, strict=True)
    ]
    scales: list[Scale | None] = []
    general, head = None, [scale for scale in stated[0][-1:] if _heads_the_text(text, scale, tables[0])]
    for index, table in enumerate(tables):
        head = [] if index and _END_OF_THE_HEADS_SCALE.search(text, starts[index], table.span.start) else head
        general = next((scale for scale in reversed(stated[index]) if _says(_GENERAL, text, scale)), general)
        before = [scale for scale in stated[index] if table.span.start - scale.span.end < _CAPTION_REACH]
        after = [scale for scale in stated[index + 1] if scale.span.start - table.span.end < _CAPTION_REACH]
        before = [scale for scale in before if not _is_of_a_chart(text, scale, table)]
        after = [scale for scale in after if _may_look_back(text, scale, table)]
        if index + 1 < len(tables):
            after = [scale for scale in after[:1] if _is_a_note(text, scale, table, tables[index + 1])]
        if after and not before and not table.continues:
            stated[index + 1].remove(after[0])
        inherited = [scales[-1]] if table.continues and scales[-1] else []
        scales.append(next(iter([*before[-1:], *inherited, *after, *filter(None, [general]), *head]), None))
    return scales


def read_prose(text: str, start: int, end: int, is_day_first: bool | None) -> list[FoundFigure]:
    """The figures of a stretch of prose, with the scales that govern them.

    A scale governs a list right under it, and in brackets the rest of its sentence too.
    "Figures are in thousands" governs the rest of its paragraph, or the next if it stands alone.
    """
    scales = find_scales(text, start, end)
    figures = read_figures(without_scales(text[start:end], scales, start), start, is_day_first)
    starts = [figure.start for figure in figures]
    for scale, limit in zip(scales, [*(scale.span.start for scale in scales[1:]), end], strict=False):
        is_caption = "(" in text[max(scale.span.start - 30, start) : scale.span.start].rpartition(")")[2]
        rest = _REST_OF_SENTENCE.match(text, scale.span.end, limit)
        if rest is None:
            continue
        stretches: list[tuple[int, int, str | None]] = [(*rest.span(), None)] if is_caption else []
        if _says(_OF_FIGURES, text, scale) and not _LISTED.match(text, rest.end(), limit):
            paragraph = text.find("\n\n", rest.end(), limit)
            stretches = [(rest.start(), limit if paragraph < 0 else paragraph, None)]
        position = rest.end()
        while listed := _LISTED.match(text, position, limit):
            stretches.append((listed.start("amount"), listed.end("amount"), listed["label"] or ""))
            position = listed.end()
        for low, high, label in stretches:
            for at in range(bisect_left(starts, low), bisect_left(starts, high)):
                figure = figures[at]
                if _is_an_amount(text, figure, is_listed=label is not None):
                    before = text[max(low, figure.start - 40) : figure.start].rpartition(",")[2]
                    figures[at] = governed(
                        figure, [read_heading(label or before.partition(" was")[0])], scale, None
                    )
    return figures


def _is_an_amount(text: str, figure: FoundFigure, *, is_listed: bool) -> bool:
    """In a sentence, "3 stores" counts something, and "$0.26 per share" is no total."""
    written, after = text[figure.start : figure.end], text[figure.end : figure.end + 12]
    if is_year(written) or not written[-1].isdecimal() or re.match(r"\)|\s(?:per|a|an|each)\b", after):
        return False
    is_alone = re.match(r"\s*(?:[.,;]|$|\n|(?:in|and|for|from|to|against|versus)\b)", after) is not None
    is_numbered = re.search(
        r"\b(?:note|table|item|page|section)\s$", text[max(figure.start - 9, 0) : figure.start], re.IGNORECASE
    )
    return is_listed or figure.unit is not None or (is_alone and not is_numbered)


def _may_be_of_a_table(text: str, scale: Scale, limit: int) -> bool:
    """Not "we count our readers in millions.", nor a sentence that has amounts of its own to govern."""
    before = re.split(
        r"\n|[.!?] (?=[A-Z])", text[max(scale.span.start - _SENTENCE_REACH, 0) : scale.span.start]
    )[-1]
    rest = _REST_OF_SENTENCE.match(text, scale.span.end, limit)
    after = rest[0].rstrip() if rest else ""
    if (
        not after.endswith(".")
        or _ABOUT_A_TABLE.search(before + " " + after)
        or len((before + after).split()) < 4
    ):
        return True
    is_bracketed = "(" in before.rpartition(")")[2]
    return (is_bracketed or is_currency(scale.currency)) and not _AN_AMOUNT.search(after)


def _says(pattern: re.Pattern[str], text: str, scale: Scale) -> bool:
    before = text[max(scale.span.start - _SENTENCE_REACH, 0) : scale.span.start].rpartition("\n")[2]
    after = text[scale.span.start : scale.span.end + _SENTENCE_REACH].partition("\n")[0]
    return pattern.search(before + after) is not None


def _heads_the_text(text: str, scale: Scale, first: Table) -> bool:
    """Whether it stands under the title, and above the first table's own heading."""
    is_above = _SECTION.search(text, scale.span.end, first.span.start) is not None
    return is_above and not (_SECTION.search(text, 1, scale.span.start) or _says(_ONE_EXHIBIT, text, scale))


def _is_of_a_chart(text: str, scale: Scale, table: Table) -> bool:
    """Right above a table, "Figure 1" may be its own caption."""
    is_over = (
        scale.span.end <= table.span.start and "\n" not in text[scale.span.end : table.span.start].strip()
    )
    return not is_over and _says(_A_CHART, text, scale)


def _may_look_back(text: str, scale: Scale, table: Table) -> bool:
    """Not from another section, and not if it has a chart or a list of its own."""
    rest = _REST_OF_SENTENCE.match(text, scale.span.end)
    has_a_list = rest and (listed := _LISTED.match(text, rest.end())) and is_amount(listed["amount"])
    is_apart = _SECTION.search(text, table.span.end, scale.span.start) and not _says(_GENERAL, text, scale)
    return not (has_a_list or is_apart or _is_of_a_chart(text, scale, table))


def _is_a_note(text: str, scale: Scale, table: Table, following: Table) -> bool:
    """Whether a statement between two tables is of the one above it."""
    is_under = (
        "\n" not in text[table.span.end : scale.span.start].strip()
        and scale.span.start - table.span.end < _SENTENCE_REACH
    )
    is_over = "\n" not in text[scale.span.end : following.span.start].strip()
    return (
        is_under
        and not is_over
        and (_says(_BACKWARD, text, scale) or text[table.span.end : scale.span.start].count("\n") == 1)
    )
