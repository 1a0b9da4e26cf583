"""The base class of results that can be shown as a page, or in a notebook."""


class Viewable:
    """`nspdsl.reports.views` chooses the view by the result's type. It is imported only when one is shown."""

    __slots__ = ()

    def to_html(self) -> str:
        """A self-contained page."""
        from nspdsl.reports import Page

        return Page(self).html()

    def _repr_html_(self) -> str:
        from nspdsl.reports import Page

        return Page(self).fragment()
