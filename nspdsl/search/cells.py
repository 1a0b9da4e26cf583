"""Programs over a table's cells: whole rows and columns, choices between them, and lists."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Final

from nspdsl.evidence.grids import GridCell, grids_of, names_of
from nspdsl.evidence.headers import cell_match
from nspdsl.features.v1.terms import Term, TermIndex, stems
from nspdsl.language import Literal, Node, Symbol
from nspdsl.language.rewriting import call
from nspdsl.questions.answers import Answer
from nspdsl.search.goal import Cue, Found, Goal
from nspdsl.tagging import Tag
from nspdsl.tagging.directions import directions_in
from nspdsl.tagging.years import is_bare_year
from nspdsl.text.f1 import score

_MOST_CELLS: Final = 16
_SUPERLATIVES: Final = {Cue.GREATEST: "argmax", Cue.LEAST: "argmin"}


class CellIndex(TermIndex):
    """A cell is near the words of its headers, and not those that happen to stand beside it."""

    def _number(self, tag: Tag, value: float) -> Term:
        term = super()._number(tag, value)
        if tag.row is None:
            return term
        row, column = (set(stems(text or "")) for text in (tag.row, tag.column))
        shares = [
            (words, (1 + len(words.intersection(self.asked)) / len(words)) / 2)
            for words in (row, column)
            if words
        ]
        nearness = {
            word: max((share for words, share in shares if word in words), default=0.0) for word in self.asked
        }
        return replace(term, nearness=nearness, kinds=frozenset(row | column))


def runs(goal: Goal) -> Iterator[Found]:
    """Sums, means, extremes and counts over the row or the column of a cell that matches the question."""
    question = goal.context.question
    bounds = [tag for tag in goal.context.prepared.documents[1].tags if not is_bare_year(tag, question)]
    for cells, fit in _runs(goal.context):
        figures = [Symbol(cell.tag.symbol) for cell in cells]
        for name, cue in ("add", Cue.SUM), ("avg", Cue.MEAN), ("max", Cue.GREATEST), ("min", Cue.LEAST):
            yield Found(call(name, *figures), fit + 3 * goal.has(cue) - 3)
        if not bounds and question.lower().startswith("how many"):
            yield Found(call("count", *figures), fit - 2)
        for bound in bounds:
            operator = {"under": "<", "up to": "<=", "at least": ">="}.get(bound.qualifier or "", ">")
            yield Found(
                call("countif", *(call(operator, each, Symbol(bound.symbol)) for each in figures)), fit + 2
            )


def cell_choices(goal: Goal, answer: Answer) -> Iterator[Found]:
    """An answer that is a header: the greatest or least of some cells, or else the header itself."""
    directions = directions_in(goal.context.question)
    names = [name for cue, name in _SUPERLATIVES.items() if goal.has(cue)]
    names = names or [name for sign, name in ((1, "argmax"), (-1, "argmin")) if sign in directions]
    is_bounded = any(tag.qualifier for tag in goal.context.prepared.documents[1].tags)
    for cells, fit in _runs(goal.context) if len(answer.spans) == 1 and not is_bounded else ():
        pairs = [
            call("kv", Literal(name), Symbol(cell.tag.symbol))
            for name, cell in zip(names_of(cells), cells, strict=True)
        ]
        yield from (Found(call(name, *pairs), fit + 4) for name in names)
    cells = list(grids_of(goal.context.prepared.documents[0]).cells.values())
    headers = dict.fromkeys(text for cell in cells for text in (cell.label, cell.heading) if text)
    parts: list[Node] = [
        Literal(next((text for text in headers if score([text], [span])[0]), "")) for span in answer.spans
    ]
    if Literal("") not in parts:
        yield Found(call("list", *parts) if len(parts) > 1 else parts[0], 3.0)


def lists(context: TermIndex, answer: Answer) -> Iterator[Found]:
    """An answer of several figures, each by the term that fits it and the question best."""
    chosen: list[Term] = []
    for span in answer.spans if len(answer.spans) > 1 else ():
        number = part.number if (part := Answer.read(span)) else None
        terms = [
            term
            for term in context.terms
            if number is not None and term.value == float(number) and not term.in_question
        ]
        if not terms:
            return
        chosen.append(max(terms, key=lambda term: (term not in chosen, term.relevance)))
    if chosen:
        yield Found(call("list", *(term.node for term in sorted(chosen, key=lambda term: term.start))), 2.0)


def _runs(context: TermIndex) -> Iterator[tuple[list[GridCell], float]]:
    """The runs through the best cells, and the pairs among those cells that share a row or a column."""
    grids = grids_of(context.prepared.documents[0])
    fits = {
        cell: cell_match(cell, context.question)
        for cell in grids.cells.values()
        if cell.column >= cell.row.source.labelled
    }
    best = sorted(fits, key=lambda cell: -fits[cell])[:_MOST_CELLS]
    groups = [
        [grids.cells[tag.symbol] for tag in way(cell)]
        for cell in best
        for way in (GridCell.across, GridCell.down)
    ]
    groups += [
        sorted(pair, key=lambda cell: cell.tag.start)
        for pair in combinations(best, 2)
        if pair[0].row is pair[1].row or pair[0].column == pair[1].column
    ]
    for cells in groups:
        if len(cells) > 1:
            fit = sum(fits.get(cell, 0.0) for cell in cells) / len(cells) - fits[best[0]]
            yield cells, fit + min(len(cells), 4) / 10
