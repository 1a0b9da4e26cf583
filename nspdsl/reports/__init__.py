"""Results as self-contained pages, from one template."""

from nspdsl.reports.page import Page

__all__ = ["Page"]
