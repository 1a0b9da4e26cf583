"""Files as text: plain text as it is, and HTML, Word, Excel and PDF with their tables in Markdown."""

from nspdsl.documents.reading import read_document

__all__ = ["read_document"]
