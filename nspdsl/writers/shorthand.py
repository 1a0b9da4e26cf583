"""Short forms, mostly for tables, which a writer may use and which are spelled out before a program runs.

So a sum over a column takes in every row, also those that the writer couldn't read.
"""

from collections.abc import Iterator, Sequence
from typing import Final, NoReturn

from nspdsl.evidence.grids import GridCell, grids_of, names_of
from nspdsl.language import Call, Language, Literal, Node, Signature, Symbol, walk
from nspdsl.language.rewriting import call, rewritten, symbols_in
from nspdsl.language.table import SignatureTable
from nspdsl.tagging import Prepared
from nspdsl.values import Date, Type
from nspdsl.writers.rates import rate, unit_of

_FIGURES: Final = Type.NUMBER, Type.DATE, Type.TIME, Type.DURATION
_RUNS: Final = "column", "row"
_VARIADIC: Final = {"add", "avg", "max", "min", "count", "countif", "list"}
_RANKING: Final = {"argmax", "argmin", "largest", "smallest"}
_FEWEST_IN_A_RUN: Final = 3


class ShorthandError(ValueError):
    """A short form stands where it means nothing."""


def _unexpanded(*_: object) -> NoReturn:
    raise ShorthandError


_SIGNATURES: Final = (
    *(Signature(name, (frozenset({kind}),), False, kind, _unexpanded) for name in _RUNS for kind in _FIGURES),
    *(
        Signature(name, (frozenset(_FIGURES),), False, Type.TEXT, _unexpanded)
        for name in ("label", "heading")
    ),
    Signature("per", (frozenset({Type.NUMBER}),) * 2, False, Type.NUMBER, _unexpanded),
    Signature("named", (frozenset(_FIGURES),), False, Type.PAIR, _unexpanded),
)


def with_shorthand(language: Language) -> Language:
    """The language that writers write. A user's function of the same name wins."""
    extended = Language()
    own = (each for each in _SIGNATURES if each.name not in language.table.by_name)
    extended.table = SignatureTable((*language.signatures, *own))
    return extended


class Shorthand:
    """`column(N)` and `row(N)` repeat their argument of a call for each figure from N on.

    `label(N)` and `heading(N)` are a cell's headers, and `named(x)` pairs x with the one that tells it apart.
    `per(a,b)` is a for each one of b, also where their units convert: 12 hours over 4 days is 3 hours a day.
    """

    def __init__(self, prepared: Prepared, language: Language | None = None) -> None:
        self._prepared, self._cells = prepared, grids_of(prepared.documents[0]).cells
        self._language, self._taken = language, language.table.by_name if language else {}

    def expanded(self, program: Node) -> Node:
        """Raises ShorthandError."""
        whole = rewritten(rewritten(program, self._with_runs), self._with_names)
        if any(self._is(node, *_RUNS, "named") for node in walk(whole)):
            raise ShorthandError
        return whole

    def shortened(self, program: Node) -> Node:
        """The program in short forms, wherever they spell out to much the same."""
        return rewritten(rewritten(program, self._named), self._in_runs)

    def _is(self, node: Node, *names: str) -> bool:
        return isinstance(node, Call) and node.name in names and node.name not in self._taken

    def _cell(self, node: Node) -> GridCell:
        if (cell := self._cells.get(next(iter(symbols_in(node)), ""))) is None:
            raise ShorthandError
        return cell

    def _with_runs(self, node: Call) -> Node:
        if node.name not in _VARIADIC | _RANKING:
            return node
        return call(node.name, *(each for argument in node.arguments for each in self._repeated(argument)))

    def _repeated(self, argument: Node) -> Iterator[Node]:
        runs = {
            node: self._run(node)
            for node in walk(argument)
            if isinstance(node, Call) and self._is(node, *_RUNS)
        }
        # Several runs go in step, over the places at which all have a figure.
        places = [
            place
            for place in next(iter(runs.values()), {None: ""})
            if all(place in run for run in runs.values())
        ]
        for place in places:
            members = {node: Symbol(run[place]) for node, run in runs.items()}
            yield rewritten(argument, lambda node, members=members: members.get(node, node))  # type: ignore[misc]

    def _run(self, node: Call) -> dict[object, str]:
        if not isinstance(node.arguments[0], Symbol):
            raise ShorthandError
        first = self._cell(node)
        cells = (
            self._cells[tag.symbol] for tag in (first.down() if node.name == "column" else first.across())
        )
        return {cell.row if node.name == "column" else cell.column: cell.tag.symbol for cell in cells}

    def _with_names(self, node: Call) -> Node:
        if self._is(node, "label", "heading"):
            return Literal(getattr(self._cell(node), node.name))
        if self._is(node, "per"):
            amount, divisor = node.arguments
            return rate(amount, divisor, unit_of(divisor, self._prepared, self._language))
        if node.name not in _RANKING:
            return node
        names = iter(names_of([self._cell(each) for each in node.arguments if self._is(each, "named")]))
        arguments = [
            call("kv", Literal(next(names)), *each.arguments)
            if isinstance(each, Call) and self._is(each, "named")
            else each
            for each in node.arguments
        ]
        return call(node.name, *self._comparable(arguments))

    def _comparable(self, pairs: Sequence[Node]) -> Sequence[Node]:
        """A writer can't see which fields a moment has, so pairs compare by those that they share."""
        figures = [each.arguments[-1] for each in pairs if isinstance(each, Call) and each.name == "kv"]
        values = [self._prepared.bindings.get(each.name) for each in figures if isinstance(each, Symbol)]
        dates = [each for each in values if isinstance(each, Date)]
        if len(values) < len(pairs) or not dates:
            return pairs
        years, months = {each.year for each in dates}, {each.month for each in dates}
        if len(dates) < len(values):
            field = "year"
        elif None in years and len(years) == 2:
            field = "month" if len(months) > 1 else "day"
        else:
            return pairs
        return [
            call("kv", pair.arguments[0], call(field, figure) if isinstance(value, Date) else figure)
            for pair, figure, value in zip(pairs, figures, values, strict=True)
            if isinstance(pair, Call)
        ]

    def _named(self, node: Call) -> Node:
        match node:
            case Call("div", (amount, Call("div", (divisor, Call("convert", (Literal(1), _)))))):
                return node if "per" in self._taken else call("per", amount, divisor)
        pairs = [each.arguments for each in node.arguments if isinstance(each, Call) and each.name == "kv"]
        try:
            names = names_of([self._cell(figure) for _, figure in pairs])
        except ShorthandError:
            return node
        labels = [str(getattr(label, "value", "")).lower() for label, _ in pairs]
        is_alike = all(
            own and (own.lower() in label or label in own.lower())
            for own, label in zip(names, labels, strict=True)
        )
        if not (pairs and is_alike and len(set(names)) == len(names)) or "named" in self._taken:
            return node
        return call(
            node.name, *node.arguments[: -len(pairs)], *(call("named", figure) for _, figure in pairs)
        )

    def _in_runs(self, node: Call) -> Node:
        kept = int(node.name in ("largest", "smallest"))
        terms = node.arguments[kept:]
        if node.name not in _VARIADIC | _RANKING or len(terms) < _FEWEST_IN_A_RUN:
            return node
        # A list of headings is of the columns that meet some condition, even where all do.
        if self._is(terms[0], "heading"):
            return node
        varying = set(symbols_in(terms[0])) - set(symbols_in(terms[1]))
        for run in _RUNS if varying else ():
            short = _wrapped(terms[0], varying, run)
            try:
                if tuple(self._repeated(short)) == terms:
                    return call(node.name, *node.arguments[:kept], short)
            except ShorthandError:
                break
        return node


def _wrapped(node: Node, symbols: set[str], name: str) -> Node:
    if isinstance(node, Call):
        return call(node.name, *(_wrapped(each, symbols, name) for each in node.arguments))
    return call(name, node) if isinstance(node, Symbol) and node.name in symbols else node
