"""Reads the figures of a table, each with its sign, scale, unit, row and column."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Final

from nspdsl.tagging.cell_units import headings_of, unit_beside, unsigned_percentages
from nspdsl.tagging.measures import Heading, governed, read_heading
from nspdsl.tagging.numerals import checked_number
from nspdsl.tagging.prose import FoundFigure, read_figures
from nspdsl.tagging.scales import Scale, find_scales, without_scales
from nspdsl.tagging.units import PERCENT, is_currency
from nspdsl.text.tables import Table, TableRow
from nspdsl.text.tables.cells import CURRENCY, FOOTNOTE_MARKS, is_amount, is_year
from nspdsl.values import Time

_NEGATIVE: Final = re.compile(
    rf"[*_]*(?P<all>(?P<outside>{CURRENCY}?\s*)"
    r"(?:\((?P<inside>[^()]+)\)|(?:[-−–]\s+|▼\s*)(?P<dashed>\S+)"
    r"|(?!(?:1[89]|20)\d\d-)(?P<ledger>[\d,. ]*\d)[-−](?![a-z]))"
    r"(?P<after>\s*(?:%|[a-z]{1,3})?))[*_]*"
)
_DECIMAL_COMMA: Final = re.compile(r"[-−]?\d{1,3}(?:[. ]?\d{3})*,\d\d?|[-−]?0,\d+")
_THREE_PLACES: Final = re.compile(r"[-−]?[1-9]\d{0,2},\d{3}")
_YEAR_AND_SIGN: Final = re.compile(r"(?:19|20)\d\d\s+%")
_DOTTED_THOUSANDS: Final = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+")
_BRACKETED_STATISTIC: Final = re.compile(r"\(\s*(?:%|S[DE]M?|IQR|range|n)\s*\)", re.IGNORECASE)
_DATED: Final = re.compile(r"\b(?:years?|dates?|matur\w+|expir\w+|founded|opened|built)\W*$", re.IGNORECASE)
_AN_EVENT: Final = re.compile(
    r"\b(?:year|date|since|until|born|vintage|start|end|due|last|first|next|launch|completion|renewal"
    r"|established|incorporated|acquired|completed|launched|joined|installed|commissioned|closed|listed)\b",
    re.IGNORECASE,
)
# Under "Reference", a lab gives a range.
_CODE: Final = re.compile(r"(?!\d{1,3}-\d{1,3}$)[\w/-]+")
_ID_COLUMN: Final = re.compile(
    r"(?:\w+[ _-])?(?:id|sku|ean|upc|isbn|code|zip|postcode|phone|tel|telephone|serial)"
    r"|(?:(?:our|your|booking|payment|order|invoice|customer)[ _-])?ref(?:erence)?"
    r"|(?-i:[a-z]+I[Dd])"
    r"|(?:invoice|order|account|acct|part|ticket|policy|claim|batch|customer|employee|phone|serial|po|item)"
    r"[ _-]?(?:no\.?|nr|number|#)",
    re.IGNORECASE,
)
_CLOCK: Final = re.compile(r"(\d{1,4}):([0-5]\d)")
_MERIDIEM: Final = re.compile(r"(?:^|[ (])(?<!\d )(?<!/ )([ap])\.?m\.?\)?$", re.IGNORECASE)
_OF_OPENING: Final = re.compile(r"\b(?:open|clos|start|end|from|to\b|until)", re.IGNORECASE)
# A lab marks a result as low or high.
_FLAGGED: Final = re.compile(r"[\d.,]+ [LH]")
_LONGEST_CACHED: Final = 80


def read_table(
    text: str, table: Table, scale: Scale | None, is_day_first: bool | None
) -> tuple[list[FoundFigure], Scale | None]:
    """The figures, and the scale that holds at the table's end. `scale` is that of its caption."""
    body = [row for row in table.rows if not row.is_header]
    survey, figures = _Survey(body), list[FoundFigure]()
    if scale and _is_stated_by_column(scale, table):
        scale = None
    for row in table.rows:
        # A scale in the corner or in a title holds for the whole table.
        if row.is_header and (own := read_heading(row.cells[0].text).scale):
            scale = own if row is table.rows[0] or not row.context or own.span.start < 3 else scale
        done = -1
        for index, cell in enumerate(row.cells):
            if cell.text and cell.start > done:
                done = cell.start
                figures += _read_cell(text, row, index, scale, survey, is_day_first)
    return figures, scale


def _is_stated_by_column(scale: Scale, table: Table) -> bool:
    """Whether some headers repeat the caption's scale, which shows that it isn't meant for the others."""
    own = (read_heading(text).scale for texts in table.rows[-1].columns[1:] for text in texts)
    return any(each and each.factor == scale.factor for each in own)


class _Survey:
    """What the columns' cells have in common."""

    def __init__(self, body: Sequence[TableRow]) -> None:
        columns = [
            [cell for cell in cells if cell.text] for cells in zip(*(row.cells for row in body), strict=True)
        ]
        amounts = [[cell for cell in cells if is_amount(cell.text)] for cells in columns]
        self.of_years = {at for at, cells in enumerate(columns) if 2 * len(amounts[at]) < len(cells)}
        self.rows_of_years = {
            row.line
            for row in body
            if len(own := [cell.text for cell in row.cells[row.labelled :] if cell.text]) > 1
            and all(map(is_year, own))
            and (not row.label or _AN_EVENT.search(row.label))
        }
        self.of_statistics = {
            at
            for at, cells in enumerate(amounts)
            if 1 < len(cells) < 2 * sum(" (" in cell.text for cell in cells)
        }
        decimals = [sum(bool(_DECIMAL_COMMA.fullmatch(c.text.rstrip(" %€"))) for c in own) for own in amounts]
        self.has_decimal_commas = any(decimals)
        # One slip such as 1,04 among thousands shows nothing.
        self.of_decimal_commas = {
            at
            for at, cells in enumerate(amounts)
            if decimals[at] >= max(sum(bool(_THREE_PLACES.fullmatch(cell.text)) for cell in cells), 1)
        }
        self.percentages = unsigned_percentages(amounts, body)
        firsts = [_figures(cell.before, cell.text, cell.after) for cells in amounts for cell in cells[:3]]
        currencies = Counter(figure.unit for own in firsts for figure in own if is_currency(figure.unit))
        self.currency = next(iter(currencies)) if len(currencies) == 1 else None


def _read_cell(
    text: str, row: TableRow, index: int, scale: Scale | None, survey: _Survey, is_day_first: bool | None
) -> Iterator[FoundFigure]:
    cell, headers = row.cells[index], row.columns[index]
    written = text[cell.start : cell.end]
    if not row.is_header and _CODE.fullmatch(written) and _ID_COLUMN.fullmatch("".join(headers[-1:])):
        return
    marks = FOOTNOTE_MARKS.search(written, max(len(written) - _LONGEST_CACHED, 1))
    keeps_brackets = index in survey.of_statistics or _BRACKETED_STATISTIC.search(
        " ".join([row.label, *headers])
    )
    if (
        marks
        and any(map(str.isalnum, written[: marks.start()]))
        and not (keeps_brackets and is_amount(cell.text))
    ):
        written = written[: marks.start()]
    if survey.has_decimal_commas and _DOTTED_THOUSANDS.fullmatch(written):
        written = written.replace(".", ",")
    elif index in survey.of_decimal_commas and _THREE_PLACES.fullmatch(written):
        written = written.replace(",", ".")
    if _FLAGGED.fullmatch(written) and unit_beside(row, index):
        written = written[:-2]
    figures = (_figures if len(written) <= _LONGEST_CACHED else _figures.__wrapped__)(
        cell.before, written, cell.after, is_day_first
    )
    if not row.is_header and index >= row.labelled and (clock := _CLOCK.fullmatch(written)):
        figures = _read_clock(clock, headings_of(row, index), headers) or figures
    if cell.start in survey.percentages:
        figures = tuple(figure._replace(unit=PERCENT) for figure in figures)
    if not figures:
        return
    name, column = None if row.is_header else row.name, None if row.is_title else column_name(headers)
    is_datum = not row.is_header and index >= row.labelled and _are_amounts(written, figures)
    is_datum = is_datum and not (is_year(written) and _holds_a_year(row, index, survey))
    is_datum = is_datum and not (written.endswith(("-", "–")) and is_year(written[:-1]))  # an open range
    headings = headings_of(row, index) if is_datum else []
    for figure in figures:
        figure = figure._replace(
            start=cell.start + figure.start, end=cell.start + figure.end, row=name, column=column
        )
        yield governed(figure, headings, scale, survey.currency) if is_datum else figure


def _read_clock(
    clock: re.Match[str], headings: Sequence[Heading], headers: Sequence[str]
) -> tuple[FoundFigure, ...]:
    """7:45 is an evening's under "pm", and a length of time under "Hours worked"."""
    hours, minutes, named = int(clock[1]), int(clock[2]), " ".join(headers)
    if (half := _MERIDIEM.search(named)) and 1 <= hours <= 12:
        return (FoundFigure(0, clock.end(), Time(hours % 12 + 12 * (half[1] in "pP"), minutes)),)
    if any(heading.unit == "hour" for heading in headings[:2]) and not _OF_OPENING.search(named):
        return (FoundFigure(0, clock.end(), checked_number(hours + Fraction(minutes, 60)), "hour"),)
    return ()


@lru_cache(maxsize=4096)
def column_name(headers: tuple[str, ...]) -> str | None:
    """The headers as one text, without a caption such as "(in millions)" that stands among them."""
    named = [
        text
        for text in headers
        if not (read_heading(text).scale and re.fullmatch(r"\(.* .*\)|[Ii]n .*", text))
    ]
    return " ".join(named or headers) or None


@lru_cache(maxsize=4096)
def _figures(
    before: str, written: str, after: str, is_day_first: bool | None = None
) -> tuple[FoundFigure, ...]:
    """The figures of a cell, by their offsets in it. One in brackets or before a minus is negative."""
    whole = before + written + after
    negative = _NEGATIVE.fullmatch(whole) if len(whole) <= _LONGEST_CACHED else None
    digits = negative and (negative["inside"] or negative["dashed"] or negative["ledger"]).strip()
    if negative and digits and (is_amount(digits) or is_year(digits)):
        figures = _figures("", negative["outside"].strip() + digits + negative["after"], "")
        if len(figures) == 1 and isinstance(size := figures[0].value, int | Fraction):
            start, end = (
                max(negative.start("all") - len(before), 0),
                min(negative.end("all") - len(before), len(written)),
            )
            return (figures[0]._replace(start=start, end=end, value=min(size, -size)),)
    if _DECIMAL_COMMA.fullmatch(written) and not written.count("."):
        whole = before + written.replace(",", ".") + after
    if _YEAR_AND_SIGN.fullmatch(whole):
        whole = whole[:4]
    elif not is_amount(written):
        whole = without_scales(whole, find_scales(whole))
    found = read_figures(whole, -len(before), is_day_first)
    return tuple(each._replace(start=max(each.start, 0), end=min(each.end, len(written))) for each in found)


def _are_amounts(written: str, figures: Sequence[FoundFigure]) -> bool:
    """Whether the cell is a figure or a range, and no phrase that happens to hold one."""
    rest = written[: figures[0].start] + written[figures[-1].end :]
    if len(figures) == 2:
        rest += written[figures[0].end : figures[1].start].replace("to", "")
    return len(figures) <= 2 and written[figures[0].end - 1] != "x" and not any(map(str.isalpha, rest))


def _holds_a_year(row: TableRow, index: int, survey: _Survey) -> bool:
    """2019 is an amount among amounts, or where its row or column names a scale or a unit."""
    header = "".join(row.columns[index][-1:])
    if _DATED.search(row.label) or row.line in survey.rows_of_years:
        return True
    is_measured = any(own.scale or own.unit for own in map(read_heading, (row.label, header)))
    return index in survey.of_years and not is_measured and not is_year(header)
