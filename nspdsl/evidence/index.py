"""A document's sentences and table rows, indexed once for all the questions and claims on it."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from nspdsl.evidence.pieces import sentences_in, tags_in, windows
from nspdsl.evidence.ranking import Bm25, search_terms
from nspdsl.tagging.document import Document
from nspdsl.tagging.scales import Scale
from nspdsl.text.tables import Table
from nspdsl.text.words import Span, trimmed

# In characters, so that an index suits any model's tokens.
_LONGEST_SENTENCE = 600
_LONGEST_ROW = 1200
_LONGEST_CAPTION = 160


class Piece(NamedTuple):
    """A sentence, or a row of the numbered `table`. It can't be read without its `context`."""

    span: Span
    has_figures: bool
    table: int | None = None
    context: tuple[Span, ...] = ()


class DocumentIndex:
    """`by_piece` ranks the `pieces`, and `by_table` the tables, whose pieces are in `rows`."""

    def __init__(self, document: Document) -> None:
        self.pieces: list[Piece] = []
        terms, table_terms, done = list[tuple[str, ...]](), [], 0
        for number, table in enumerate([*document.tables, None]):
            prose = list(_sentences(document, done, table.span.start if table else len(document.text)))
            self.pieces += prose
            terms += [search_terms(document.text[slice(*piece.span)]) for piece in prose]
            if table:
                caption = terms[-1] if prose else ()
                for piece, own in _rows(document, table, number, document.scales[number]):
                    self.pieces.append(piece)
                    terms.append(own)
                table_terms.append([*caption, *search_terms.__wrapped__(document.text[slice(*table.span)])])
                done = table.span.end
        self.by_piece, self.by_table = Bm25(terms), Bm25(table_terms)
        self.with_figures = [at for at, piece in enumerate(self.pieces) if piece.has_figures]
        self.rows: dict[int, list[int]] = {}
        for at, piece in enumerate(self.pieces):
            if piece.table is not None:
                self.rows.setdefault(piece.table, []).append(at)

    def piece_at(self, position: int) -> Piece:
        return self.pieces[
            max(bisect_right(self.pieces, position, key=lambda piece: piece.span.start) - 1, 0)
        ]


_INDEXES: WeakKeyDictionary[Document, DocumentIndex] = WeakKeyDictionary()


def index_of(document: Document) -> DocumentIndex:
    """The index, which is kept for as long as the document."""
    if document not in _INDEXES:
        _INDEXES[document] = DocumentIndex(document)
    return _INDEXES[document]


def _sentences(document: Document, start: int, end: int) -> Iterator[Piece]:
    for sentence in sentences_in(document, start, end):
        for span in windows(document, sentence, lambda span: span.end - span.start <= _LONGEST_SENTENCE):
            yield Piece(span, bool(tags_in(document, span)))


def _rows(
    document: Document, table: Table, number: int, scale: Scale | None
) -> Iterator[tuple[Piece, tuple[str, ...]]]:
    """Each row of the body with its terms, which take in those of its section and its headers."""
    text = document.text
    caption = () if scale is None else (_caption(document, scale),)
    for row in [row for row in table.rows if not row.is_header] or table.rows:
        headers = dict.fromkeys(
            term for texts in row.columns for each in texts for term in search_terms(each)
        )
        context = (*caption, *(trimmed(text, *line) for line in row.context))
        for span in windows(
            document, trimmed(text, *row.line), lambda span: span.end - span.start <= _LONGEST_ROW
        ):
            # Blanks between the cells, since "320,340" is two of them.
            own = " ".join(cell.text for cell in row.cells if span.start <= cell.start < span.end)
            terms = (*search_terms(own), *search_terms(row.section), *headers)
            yield Piece(span, bool(tags_in(document, span)), number, context), terms


def _caption(document: Document, scale: Scale) -> Span:
    """The sentence that states the scale, or of a long one the part that does."""
    low, high = scale.span
    start = max(document.text.rfind("\n", max(low - _LONGEST_SENTENCE, 0), low) + 1, low - _LONGEST_SENTENCE)
    end = high + len(document.text[high : high + _LONGEST_SENTENCE].partition("\n")[0])
    sentence = next(span for span in sentences_in(document, start, end) if span.end > low)

    def fits(span: Span) -> bool:
        return span.end - span.start <= _LONGEST_CAPTION

    parts = [span for span in windows(document, sentence, fits) if span.end > low and span.start < high]
    return Span(parts[0].start, parts[-1].end)
