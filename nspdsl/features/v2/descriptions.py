"""The phrases that say what each figure of a passage is, for a sentence embedder to read."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import Final, NamedTuple

from nspdsl.tagging import Tag
from nspdsl.tagging.document import Document
from nspdsl.text.words import Span, sentences

_MOST_WORDS: Final = 10
_LAYOUT: Final = re.compile(r"[\s|*_#=]+|[-.]{2,}")


class Description(NamedTuple):
    """A cell's row, column and line. In prose, the words before a figure and after it, and its sentence."""

    subject: str
    qualifier: str
    context: str


@lru_cache(maxsize=64)
def descriptions(document: Document) -> list[Description]:
    text, tags = document.text, document.tags
    lines = [
        Span(*line.span()) for span in sentences(text) for line in re.compile(".+").finditer(text, *span)
    ]
    rows = [row for table in document.tables for row in table.rows if not row.is_header]
    row_starts, starts = [row.line.start for row in rows], [line.start for line in lines]
    found = []
    for at, tag in enumerate(tags):
        row = rows[bisect_right(row_starts, tag.start) - 1] if rows and tag.row else None
        if row and tag.row:
            texts = (cell.text for cell in row.cells if not any(map(str.isdigit, cell.text)))
            found.append(Description(_tidied(tag.row), _tidied(tag.column or ""), _tidied(" ".join(texts))))
        else:
            line = lines[bisect_right(starts, tag.start) - 1] if lines else Span(tag.start, tag.end)
            found.append(_in_prose(text, tag, line, tags[max(at - 1, 0) : at + 2]))
    return found


def _in_prose(text: str, tag: Tag, line: Span, neighbours: tuple[Tag, ...]) -> Description:
    start = max([line.start, *(other.end for other in neighbours if other.end <= tag.start)])
    end = min([line.end, *(other.start for other in neighbours if other.start >= tag.end)])
    before, after = _tidied(text[start : tag.start]).split(), _tidied(text[tag.end : end]).split()
    unit = re.findall(r"[^\W\d]{2,}", tag.text) if tag.unit else []
    return Description(
        " ".join(before[-_MOST_WORDS:]).strip(" ,.:;()"),
        " ".join([*unit, *after[:_MOST_WORDS]]).strip(" ,.:;()"),
        _tidied(text[slice(*line)]),
    )


def _tidied(text: str) -> str:
    return " ".join(_LAYOUT.sub(" ", text).split())
