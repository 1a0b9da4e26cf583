"""How well a cell's headers match a question."""

from functools import lru_cache

from nspdsl.evidence.grids import GridCell
from nspdsl.evidence.ranking import search_terms


@lru_cache(maxsize=4096)
def header_match(header: str | None, question: str) -> float:
    """The terms that they share, less a little for each of the header's that the question lacks."""
    own, asked = set(search_terms(header or "")), set(search_terms(question))
    return len(own & asked) ** 2 / len(own) if own else 0.0


def cell_match(cell: GridCell, question: str) -> float:
    row = cell.row.source
    return (
        header_match(row.label, question)
        + header_match(row.section, question) / 2
        + header_match(cell.tag.column, question)
    )
