"""The one template, filled with the views of one result or of a file's rows."""

from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any

from nspdsl.reports.lists import MOST_SHOWN, rest_note
from nspdsl.reports.markup import Html, element, joined
from nspdsl.reports.views import view_of
from nspdsl.viewable import Viewable


class Page:
    """Holds the first `MOST_SHOWN` results, and counts the rest."""

    def __init__(self, *results: Viewable) -> None:
        self._views: list[Html] = []
        self._count = 0
        for result in results:
            self.add(result)

    def add(self, result: Viewable | Mapping[str, Any], name: object = None) -> None:
        """A mapping that is no result is a bad row, with its `line` and `error`."""
        self._count += 1
        if self._count > MOST_SHOWN:
            return
        if isinstance(result, Viewable):
            view = view_of(result)
        else:
            view = element("p.error", f"Line {result['line']}: {result['error']}")
        self._views.append(element("article", None if name is None else element("p.name", str(name)), view))

    def fragment(self) -> str:
        """The views with their style and script, to stand inside another page."""
        views = self._views or element("p", "There are no rows.")
        # The last two classes keep a notebook from reading the text between two dollar signs as TeX.
        body = element("div.nspdsl.tex2jax_ignore.mathjax_ignore", views, rest_note(self._count, "rows"))
        return joined([element("style", asset("page.css")), body, element("script", asset("page.js"))])

    def html(self) -> str:
        script_hash = hash_of(asset("page.js"))
        return Template(asset("page.html")).substitute(body=self.fragment(), script_hash=script_hash)


def asset(name: str) -> Html:
    return Html(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def hash_of(script: str) -> str:
    """By which a content security policy allows it."""
    return b64encode(sha256(script.encode()).digest()).decode()
