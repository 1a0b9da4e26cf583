"""Texts with their tags marked, and programs as trees that point at them."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from nspdsl.language import Call, Node, Symbol, parse, unparse
from nspdsl.language.trace import Trace
from nspdsl.printing import format_value
from nspdsl.reports.markup import Content, Html, element
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.document import Document
from nspdsl.text.tables import Table, TableRow
from nspdsl.text.tables.cells import is_amount

Region = tuple[int, int, str]


def marked(prepared: Prepared, source: int, regions: Iterable[Region] = ()) -> Html:
    """One of the texts, with its tables drawn. Each region is a start, an end and a class."""
    document = prepared.documents[source]
    stretch = partial(_stretch, document, _clipped(regions))
    parts: list[Content] = []
    done = 0
    for table in document.tables:
        parts += [stretch(done, table.span.start), element("div.wide", _table(table, stretch))]
        done = table.span.end
    return element("div.text", parts, stretch(done, len(document.text)))


def unread(text: str, evidence: Iterable[tuple[int, int]]) -> Iterator[Region]:
    done = 0
    for start, end in [*sorted(evidence), (len(text), len(text))]:
        if text[done:start].strip():
            yield done, start, "unread"
        done = max(done, end)


def program_tree(source: str | None, trace: Trace | None) -> Html | None:
    if source is None:
        return None
    tree = parse(source)
    branches = element("ul.tree", _branch(tree, trace))
    return element("div", element("code", source), branches) if isinstance(tree, Call) else branches


def _clipped(regions: Iterable[Region]) -> list[Region]:
    """In order, and each without what it shares with an earlier one."""
    clipped, done = [], 0
    for start, end, kind in sorted(regions):
        if end > (start := max(start, done)):
            clipped.append((start, end, kind))
            done = end
    return clipped


def _table(table: Table, stretch: Callable[[int, int], list[Content]]) -> Html:
    def cells(row: TableRow) -> Iterator[Html]:
        # A header over several columns is the same cell in each.
        for cell, run in groupby(row.cells):
            kind = "th" if row.is_header else "td.amount" if is_amount(cell.text) else "td"
            width = len(list(run))
            content = cell.before, stretch(cell.start, cell.end), cell.after
            yield element(kind, content, colspan=width if width > 1 else None)

    return element("table.source", (element("tr", cells(row)) for row in table.rows))


def _stretch(document: Document, regions: Sequence[Region], start: int, end: int) -> list[Content]:
    text, tags, parts = document.text, document.tags, list[Content]()
    for index in range(bisect_right(regions, start, key=lambda region: region[1]), len(regions)):
        low, high, kind = regions[index]
        if low >= end:
            break
        low, high = max(low, start), min(high, end)
        parts += [
            *_tagged(text, tags, start, low),
            element(f"span.region.{kind}", _tagged(text, tags, low, high)),
        ]
        start = high
    return [*parts, *_tagged(text, tags, start, end)]


def _tagged(text: str, tags: Sequence[Tag], start: int, end: int) -> Iterator[str]:
    for index in range(bisect_right(tags, start, key=lambda tag: tag.end), len(tags)):
        if max((tag := tags[index]).start, start) >= end:
            break
        yield text[start : max(tag.start, start)]
        own, start = text[max(tag.start, start) : min(tag.end, end)], min(tag.end, end)
        title = f"{tag.symbol} = {format_value(tag.value)}" + (f" ({tag.cell})" if tag.cell else "")
        label = tag.symbol if tag.end <= end else None
        yield element("mark", own, data_key=tag.symbol, data_label=label, title=title)
    yield text[start:end]


def _branch(node: Node, trace: Trace | None) -> Html:
    value = trace.values.get(unparse(node)) if trace else None
    shown = None if value is None else [" → ", element("b", format_value(value))]
    if isinstance(node, Symbol):
        tag = trace.prepared.tag_of(node.name) if trace else None
        cell = [" ", element("span.note", tag.cell)] if tag and tag.cell else None
        return element("li", element("code", node.name, data_key=node.name, tabindex=0), shown, cell)
    if isinstance(node, Call):
        arguments = element("ul", (_branch(each, trace) for each in node.arguments))
        return element("li", element("code", node.name), shown, arguments)
    return element("li", element("code", unparse(node)))
