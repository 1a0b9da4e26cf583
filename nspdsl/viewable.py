"""What gives a result its page, and its view in a notebook."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nspdsl.reports.markup import Html


class Viewable:
    __slots__ = ()

    def view(self) -> Html:
        """The result's part of a page."""
        raise NotImplementedError

    def to_html(self) -> str:
        """A self-contained page."""
        from nspdsl.reports import Page

        return Page(self).html()

    def _repr_html_(self) -> str:
        from nspdsl.reports import Page

        return Page(self).fragment()
