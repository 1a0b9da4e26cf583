"""A written document in another layout, so that a second sight of its questions can't be answered by rote."""

import random
from typing import Final

from nspdsl.errors import InputError
from nspdsl.synthesis.written import WrittenDocument
from nspdsl.tagging import Tag
from nspdsl.text.tables import Table, find_tables
from nspdsl.text.tables.writing import FORMS

_FORM_WEIGHTS: Final = 3, 2, 1, 2
_TURNED_SHARE, _CUT_SHARE, _MOVED_SHARE = 0.3, 0.25, 0.6
_MOST_COLUMNS: Final = 7
_CONTEXT: Final = 12


def document_variant(document: WrittenDocument, rng: random.Random) -> WrittenDocument:
    """With the lines that still name the same figures. A question about a row that was cut has no answer."""
    text, cut = document.text, list[str]()
    for table in reversed(find_tables(text)):
        if [row.is_header for row in table.rows] == [True, *[False] * (len(table.rows) - 1)]:
            [write] = rng.choices(list(FORMS.values()), _FORM_WEIGHTS)
            text = text[: table.span.start] + write(_rearranged(table, cut, rng)) + text[table.span.end :]
    first, *others = text.split("\n\n")
    if len(others) > 1 and rng.random() < _MOVED_SHARE:
        at = rng.randrange(1, len(others))
        others = others[at:] + others[:at]
    variant = WrittenDocument("\n\n".join([first, *others]), ())
    lines = (_carried_over(line, document, variant, cut) for line in document.lines)
    return WrittenDocument(variant.text, tuple(filter(None, lines)))


def _rearranged(table: Table, cut: list[str], rng: random.Random) -> list[list[str]]:
    """Adds the label of a row that it takes out to `cut`."""
    rows = [[cell.before + cell.text + cell.after for cell in row.cells] for row in table.rows]
    # The last row may be a total by any name, and the order of dated or numbered rows has a meaning.
    body = rows[1:-1]
    if not any("total" in row[0].lower() or not any(row[1:]) for row in body):
        if not any(map(str.isdigit, "".join(row[0] for row in body))):
            rng.shuffle(body)
        if len(body) > 2 and rng.random() < _CUT_SHARE:
            cut.append(body.pop(rng.randrange(len(body)))[0])
    rows[1:-1] = body
    if len(rows) <= _MOST_COLUMNS and len(rows[0]) > 2 and rng.random() < _TURNED_SHARE:
        return [list(column) for column in zip(*rows, strict=True)]
    return rows


def _carried_over(line: str, old: WrittenDocument, new: WrittenDocument, cut: list[str]) -> str | None:
    tags = old.tags_named(line)
    if gone := [tag.row.lower() for tag in tags if tag.row and tag.row in cut]:
        question = line.partition(" => ")[0]
        is_about_it = line[0] == "Q" and len(tags) <= 2 and gone[0] in question.lower()
        return f"{question} => NULL => none" if is_about_it and gone[0] not in new.text.lower() else None
    try:
        found = new.tags_named(line)
    except InputError:
        return None
    is_same = [_identity(tag, old.text) for tag in tags] == [_identity(tag, new.text) for tag in found]
    return line if is_same else None


def _identity(tag: Tag, text: str) -> object:
    before = text[max(tag.start - _CONTEXT, 0) : tag.start].rpartition("\n")[2]
    return tag.value, tag.unit, {tag.row, tag.column} if tag.row or tag.column else before
