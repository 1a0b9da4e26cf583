"""Picks the sentences and table rows of a long text that bear on a question or a claim."""

from collections.abc import Callable, Iterable, Sequence
from heapq import nlargest

from nspdsl.evidence.index import index_of
from nspdsl.evidence.pieces import windows
from nspdsl.evidence.ranking import search_terms
from nspdsl.tagging.document import Document
from nspdsl.text.words import Span

# As shares of the best piece's score.
_NEIGHBOUR = 0.3
_FIGURES = 0.15
_TABLE = 0.6
_MOST_CANDIDATES = 150
_MOST_TABLES = 3
_MOST_MISFITS = 12
_FEW_PIECES = 12


class Selection:
    """Pieces of a document, each with its headers and its scale line, and the tokens that they take."""

    def __init__(self, document: Document, count_tokens: Callable[[str], int]) -> None:
        self._document, self._count_tokens = document, count_tokens
        self._pieces = index_of(document).pieces
        self._sizes: dict[Span, int] = {}
        self._spans: set[Span] = set()
        self.chosen: set[int] = set()
        self.tokens = 0

    def add(self, index: int, limit: float = float("inf")) -> bool:
        """Takes the piece, unless that would pass the limit."""
        piece = self._pieces[index]
        spans = {piece.span, *piece.context} - self._spans
        size = sum(map(self._size, spans))
        if self.tokens + size > limit:
            return False
        self.chosen.add(index)
        self._spans |= spans
        self.tokens += size
        return True

    def add_part(self, index: int, limit: int) -> None:
        """Takes the piece, or else as much of its start as fits, without its context."""
        if not self.add(index, limit):
            span = next(
                windows(self._document, self._pieces[index].span, lambda span: self._size(span) <= limit)
            )
            self._spans.add(span)
            self.tokens += self._size(span)

    def cover(self, needed: Iterable[Span]) -> None:
        """Takes the spans that lie in no piece so far, as a figure in another table's header does."""
        for span in needed:
            if not any(own.start <= span.start and span.end <= own.end for own in self._spans):
                self._spans.add(span)
                self.tokens += self._size(span)

    def fill(self, candidates: Iterable[int], limit: int) -> bool:
        """Takes those that fit, until many haven't. Tells whether all did."""
        misfits = 0
        for index in candidates:
            misfits += 0 <= index < len(self._pieces) and not self.add(index, limit)
            if misfits == _MOST_MISFITS:
                break
        return not misfits

    def spans(self) -> tuple[Span, ...]:
        """In order. Those that overlap, or have only a few blanks between them, are one."""
        spans: list[Span] = []
        for start, end in sorted(self._spans):
            if (
                spans
                and start - spans[-1].end <= 2
                and not self._document.text[spans[-1].end : start].strip()
            ):
                start, end = spans[-1].start, max(spans.pop().end, end)
            spans.append(Span(start, end))
        return tuple(spans)

    def _size(self, span: Span) -> int:
        if span not in self._sizes:
            self._sizes[span] = self._count_tokens(self._document.text[slice(*span)])
        return self._sizes[span]


def for_question(
    document: Document,
    question: str,
    limit: int,
    count_tokens: Callable[[str], int],
    needed: Sequence[Span] = (),
    fills: bool = True,
) -> tuple[Span, ...]:
    """The pieces that hold what is `needed`, then the best for the question that fit in the limit.

    Unless it `fills` the limit, it leaves out what matches nothing, except in a text of few figures.
    """
    index, terms = index_of(document), search_terms(question)
    # Two more for each piece: for what divides it from the next, and a first word that splits otherwise.
    selection = Selection(document, lambda text: count_tokens(text) + 2)
    for at, piece in enumerate(index.pieces if needed else ()):
        if any(span.start < piece.span.end and piece.span.start < span.end for span in needed):
            selection.add(at)
    selection.cover(needed)
    scores, tables = _shares(index.by_piece.scores(terms)), _shares(index.by_table.scores(terms))

    def worth(at: int) -> float:
        around, piece = max(scores.get(at - 1, 0.0), scores.get(at + 1, 0.0)), index.pieces[at]
        in_table = 0.0 if piece.table is None else tables.get(piece.table, 0.0)
        return scores.get(at, 0.0) + _NEIGHBOUR * around + _FIGURES * piece.has_figures + _TABLE * in_table

    best = nlargest(_MOST_CANDIDATES, scores, scores.__getitem__)
    candidates = {near for at in best for near in (at - 1, at, at + 1) if 0 <= near < len(index.pieces)}
    for table in nlargest(_MOST_TABLES, tables, tables.__getitem__):
        candidates.update(index.rows[table][:_MOST_CANDIDATES])
    if fills or not candidates:
        candidates.update(range(min(len(index.pieces), _MOST_CANDIDATES)))
    if fills or len(index.with_figures) <= _FEW_PIECES:
        candidates.update(index.with_figures[:_MOST_CANDIDATES])
    ranked = sorted(sorted(candidates), key=worth, reverse=True)
    if not selection.chosen:
        selection.add_part(ranked[0], limit)
    selection.fill(ranked, limit)
    return selection.spans()


def for_claim(
    document: Document,
    claim: str,
    limit: int,
    count_tokens: Callable[[str], int],
    needed: Sequence[Span] = (),
) -> tuple[Span, ...]:
    """The pieces that hold what is `needed`, then each that adds most of the claim's words, then neighbours.

    A summary's sentence joins facts from several places, and one ranking's best would repeat each other.
    """
    index, selection, wanted = index_of(document), Selection(document, count_tokens), search_terms(claim)
    for span in needed:
        selection.add(index.pieces.index(index.piece_at(span.start)), limit)
    while True:
        held = {term for span in selection.spans() for term in search_terms(document.text[slice(*span)])}
        scores = index.by_piece.scores(term for term in wanted if term not in held)
        ranked = (
            at for at in nlargest(_MOST_MISFITS, scores, scores.__getitem__) if at not in selection.chosen
        )
        if not any(selection.add(at, limit) for at in ranked):
            break
    if not selection.chosen:
        selection.add_part(0, limit)
    scores = index.by_piece.scores(wanted)
    before = [at - 1 for at in sorted(selection.chosen)]
    selection.fill(
        [
            *nlargest(2, scores, scores.__getitem__),
            *before,
            0,
            *nlargest(_MOST_MISFITS, scores, scores.__getitem__),
        ],
        limit,
    )
    return selection.spans()


def _shares(scores: dict[int, float]) -> dict[int, float]:
    best = max(scores.values(), default=1.0)
    return {index: score / best for index, score in scores.items()}
