"""Texts with their tags marked, and programs as trees that point at them."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from nspdsl.language import Call, Node, Symbol, parse, unparse
from nspdsl.language.trace import Trace
from nspdsl.printing import format_value
from nspdsl.reports.markup import Content, Html, element
from nspdsl.tagging import Prepared, Tag

Region = tuple[int, int, str]


def marked(prepared: Prepared, source: int, regions: Iterable[Region] = ()) -> Html:
    """One of the texts. Each region is a start, an end and a class; one that overlaps another is clipped."""
    text, prefix = prepared.sources[source], prepared.prefixes[source]
    tags = sorted((tag for tag in prepared.tags if tag.symbol.startswith(prefix)), key=lambda tag: tag.end)
    parts: list[Content] = []
    done = 0
    for start, end, kind in sorted(regions):
        if end > (start := max(start, done)):
            parts += _tagged(text, tags, done, start)
            parts.append(element(f"span.region.{kind}", _tagged(text, tags, start, end)))
            done = end
    return element("div.text", parts, _tagged(text, tags, done, len(text)))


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


def _tagged(text: str, tags: Sequence[Tag], start: int, end: int) -> Iterator[str]:
    for index in range(bisect_right(tags, start, key=lambda tag: tag.end), len(tags)):
        if max((tag := tags[index]).start, start) >= end:
            break
        yield text[start : max(tag.start, start)]
        own, start = text[max(tag.start, start) : min(tag.end, end)], min(tag.end, end)
        title = f"{tag.symbol} = {format_value(tag.value)}"
        label = tag.symbol if tag.end <= end else None
        yield element("mark", own, data_key=tag.symbol, data_label=label, title=title)
    yield text[start:end]


def _branch(node: Node, trace: Trace | None) -> Html:
    value = trace.values.get(unparse(node)) if trace else None
    shown = None if value is None else [" → ", element("b", format_value(value))]
    if isinstance(node, Symbol):
        return element("li", element("code", node.name, data_key=node.name, tabindex=0), shown)
    if isinstance(node, Call):
        arguments = element("ul", (_branch(each, trace) for each in node.arguments))
        return element("li", element("code", node.name), shown, arguments)
    return element("li", element("code", unparse(node)))
