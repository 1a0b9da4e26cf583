"""PDF: glyphs become lines, lines become columns of text, and those become paragraphs and tables."""

from nspdsl.documents.pdf.blocks import blocks_of
from nspdsl.documents.pdf.columns import in_reading_order
from nspdsl.documents.pdf.glyphs import read_pages
from nspdsl.documents.pdf.lines import lines_of


def pdf_text(data: bytes) -> str:
    pages = [lines_of(page) for page in read_pages(data)]
    return "\n\n".join(blocks_of([line for lines in pages for line in in_reading_order(lines)]))
