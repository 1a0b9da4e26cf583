"""HTML in which every plain string is escaped, so that users' text stays text."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import TypeAlias


class Html(str):
    """Markup that this package made."""

    __slots__ = ()


Content: TypeAlias = "str | Iterable[Content] | None"


def joined(content: Content) -> Html:
    if isinstance(content, str):
        return content if isinstance(content, Html) else Html(_escaped(content))
    return Html("".join(map(joined, content or ())))


def element(name: str, *content: Content, **attributes: object) -> Html:
    """`name` may end in classes, as in "span.label.neutral". In attributes, `_` stands for `-`."""
    tag, *classes = name.split(".")
    given = {"class": " ".join(classes) or None, **attributes}
    spelled = "".join(
        f' {key.replace("_", "-")}="{_escaped(str(value))}"'
        for key, value in given.items()
        if value is not None
    )
    return Html(f"<{tag}{spelled}>" + ("" if tag == "input" else f"{joined(content)}</{tag}>"))


def table(header: Sequence[str], rows: Iterable[Html]) -> Html:
    return element(
        "div.wide", element("table", element("tr", (element("th", name) for name in header)), rows)
    )


def cells(*contents: Content) -> list[Html]:
    return [element("td", content) for content in contents]


def facts(named: Mapping[str, Content]) -> Html:
    """Names beside their contents. Those without any are left out."""
    return element("dl", ((element("dt", name), element("dd", each)) for name, each in named.items() if each))


def badge(label: str | bool) -> Html:
    word = str(label).lower()
    return element(f"span.badge.{word}", word)


def bar(share: float, figure: str) -> Html:
    filled = element("rect.filled", width=f"{100 * share:.1f}%", height="100%")
    return joined([element("svg.bar", filled, aria_hidden="true"), " ", figure])


def _escaped(text: str) -> str:
    # Half a surrogate pair can come from JSON, and can't be written as UTF-8.
    return escape(text.encode(errors="backslashreplace").decode())
