"""What a classifier judges: the evidence as prose, and the claim with its figures out of the way."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Final, NamedTuple

from nspdsl.claims.cases import ClaimInput
from nspdsl.claims.comparison import Comparison
from nspdsl.claims.gaps import plain
from nspdsl.claims.labels import Probabilities, Status
from nspdsl.claims.readings import ClaimDrafts
from nspdsl.evidence.excerpts import fits
from nspdsl.evidence.pieces import tags_in
from nspdsl.evidence.selection import for_claim
from nspdsl.language import Symbol
from nspdsl.language.units import units_agree
from nspdsl.printing import format_quantity
from nspdsl.tagging import Tag
from nspdsl.tagging.document import Document
from nspdsl.tagging.qualifiers import qualifier_start
from nspdsl.tagging.tokens import Tokens
from nspdsl.tagging.units import is_currency, unit_at
from nspdsl.text.tables import TableRow
from nspdsl.text.words import Span
from nspdsl.values import Type

TextPair = tuple[str, str]

_PREMISE_TOKENS: Final = 230
_EXACTNESS: Final = re.compile(r"\b(?:exactly|precisely|just|only)\s+$", re.IGNORECASE)
_NOUN: Final = re.compile(r" (?!(?:of|in|on|at|to|for|by|from|an?|per|is|are|was|were|and)\b)[a-z]")
_ADJECTIVE_END: Final = re.compile(r"(?<=\d)-[A-Za-z]+\Z")
_MOST_OPERANDS: Final = 4
# A row as prose takes more tokens than it did, and the classifier's input has a limit.
_MOST_CHARACTERS: Final = 1500


class ClassifierOutput(NamedTuple):
    """What the classifier read, and its answer. With a figure in doubt it also read the claim as stated."""

    pair: TextPair
    probabilities: Probabilities
    as_stated: Probabilities | None = None


def stated_pair(case: ClaimInput, count_tokens: Callable[[str], int]) -> TextPair:
    """The claim as it stands."""
    return _evidence(case, (), count_tokens), plain(case.text)


def doubted_pair(reading: ClaimDrafts, count_tokens: Callable[[str], int]) -> TextPair | None:
    """The claim as it stands, with the evidence on both sides of any figure that the drafts don't support."""
    premise = reading.case.prepared.documents[0]
    doubted = [each for each in reading.figures if not each.likeliest or each.likeliest.status != "supported"]
    sides = (side for each in doubted for side in (each.likeliest, each.best(Status.SUPPORTED)) if side)
    needed = [Span(tag.start, tag.end) for side in sides for tag in side.operands(premise)[:_MOST_OPERANDS]]
    return (_evidence(reading.case, needed, count_tokens), plain(reading.case.text)) if doubted else None


def words_pair(reading: ClaimDrafts, count_tokens: Callable[[str], int]) -> TextPair:
    """The claim with the premise's own figure in each gap, or a vague one where it states none."""
    case = reading.case
    premise, hypothesis = case.prepared.documents
    claim, needed = case.text, list[Span]()
    for figure in reversed(reading.figures):
        found, claimed = figure.likeliest, figure.gap.figure
        operands = found.operands(premise) if found else []
        needed += [Span(tag.start, tag.end) for tag in operands[:_MOST_OPERANDS]]
        start, end = (
            qualifier_start(hypothesis.text, claimed.start) - case.span.start,
            claimed.end - case.span.start,
        )
        stand_in = _stand_in(claimed, found, premise, claim[end:], figure.gap.is_period)
        if found and (converted := _unconverted(claimed, found, premise)):
            stand_in, end = converted, end + _unit_length(claimed, claim[end:])
        if stand_in is not None:
            claim = _EXACTNESS.sub("", claim[: max(start, 0)]) + stand_in + claim[end:]
    claim = plain(claim)
    return _evidence(case, needed, count_tokens), claim[:1].upper() + claim[1:]


def _stand_in(
    claimed: Tag, found: Comparison | None, premise: Document, after: str, is_period: bool
) -> str | None:
    source = premise.by_symbol[found.quantity.name] if found and isinstance(found.quantity, Symbol) else None
    if not claimed.symbol or (
        found and found.status == "supported" and (is_period or claimed.type is not Type.NUMBER)
    ):
        return None
    # An age or a span reads differently as an adjective: "Boy, 16" against "a 16-year-old".
    is_the_same = source and _ADJECTIVE_END.sub("", source.text) == _ADJECTIVE_END.sub("", claimed.text)
    if source and is_the_same and not source.row and source.qualifier == claimed.qualifier:
        return None
    if source and (source.unit == claimed.unit or not (source.unit and claimed.unit)):
        return (
            _written(source)
            if source.row
            else premise.text[qualifier_start(premise.text, source.start) : source.end]
        )
    if is_period or claimed.type is not Type.NUMBER:
        return "a certain year" if claimed.type is Type.NUMBER else f"a certain {claimed.type}"
    if claimed.unit == "percent":
        return "a certain percentage"
    if is_currency(claimed.unit) and not _NOUN.match(after):
        return "a certain amount"
    return "a number of" if _NOUN.match(after) else "a certain number"


def _unconverted(claimed: Tag, found: Comparison, premise: Document) -> str | None:
    """In the source's unit, if the claim's is another. To a classifier, grams contradict kilograms."""
    sources = found.operands(premise)
    if not (sources and claimed.unit and (unit := sources[0].unit) and found.status != "unsupported"):
        return None
    if unit == claimed.unit or not units_agree(unit, claimed.unit):
        return None
    if isinstance(found.quantity, Symbol) and isinstance(sources[0].value, int | Fraction):
        return format_quantity(sources[0].value, unit)
    return "a certain amount" if unit == "percent" else None


def _unit_length(claimed: Tag, after: str) -> int:
    """How far the words of its unit reach into the text after a figure."""
    tokens = Tokens(after)
    unit = unit_at(tokens, 0)
    return tokens.ends[unit.edge - 1] if unit and unit.name == claimed.unit else 0


def _written(cell: Tag) -> str:
    """Money with its scale and its sign, and a percentage with its own."""
    if isinstance(cell.value, int | Fraction) and (is_currency(cell.unit) or cell.unit == "percent"):
        return format_quantity(cell.value, cell.unit or "")
    return cell.text


def _evidence(case: ClaimInput, needed: Sequence[Span], count_tokens: Callable[[str], int]) -> str:
    premise = case.prepared.documents[0]
    if fits(premise.text, _PREMISE_TOKENS, count_tokens) and not premise.tables:
        return premise.text
    spans = for_claim(premise, f"{plain(case.text)} {case.subject}", _PREMISE_TOKENS, count_tokens, needed)
    rows = [row for table in premise.tables for row in table.rows]
    parts = []
    for start, end in spans:
        for row in (row for row in rows if row.line.start < end and start < row.line.end):
            parts += [
                premise.text[start : row.line.start].strip("|-: \n"),
                "" if row.is_header else _as_prose(row, premise),
            ]
            start = row.line.end
        parts.append(premise.text[start:end].strip("|-: \n"))
    return " ".join(filter(None, parts))[:_MOST_CHARACTERS]


def _as_prose(row: TableRow, premise: Document) -> str:
    cells = []
    for cell, headers in list(zip(row.cells, row.columns, strict=True))[row.labelled :]:
        tags = tags_in(premise, Span(cell.start, cell.end))
        written = (
            _written(tags[0]) if len(tags) == 1 and len(tags[0].text) + 2 >= len(cell.text) else cell.text
        )
        cells += [f"{written} ({' '.join(headers)})" if headers else written] if cell.text else []
    return f"{row.name or ''}: {', '.join(cells)}."
