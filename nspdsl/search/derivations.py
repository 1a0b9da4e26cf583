"""Programs from a formula in the texts' own numbers, such as "(1,402 - 980) / 980"."""

import ast
import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice, product
from typing import Final

from nspdsl.evidence.grids import grids_of
from nspdsl.evidence.headers import cell_match, header_match
from nspdsl.features.v1.terms import ORDINAL, implied_unit
from nspdsl.language import Literal, Node, Symbol
from nspdsl.language.rewriting import call, normalise
from nspdsl.search.forms import canonical
from nspdsl.tagging import Prepared, Tag
from nspdsl.values import magnitude

_OPERATIONS: Final = {ast.Add: "add", ast.Sub: "diff", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"}
_CONSTANTS: Final = frozenset({0, 1, 2, 3, 4, 5, 6, 7, 10, 12, 24, 52, 60, 100, 365})
_SCALES: Final = 10**3, 10**6, 10**9
_DIGITS: Final = re.compile(r"\d[\d,]*(?:\.\d+)?|\.\d+")
_LONGEST_FORMULA: Final = 400
_MOST_FOR_A_NUMBER: Final = 4
_MOST_CHOICES: Final = 256
_MOST_KEPT: Final = 6
_LOOK_AROUND: Final = 120

_Choice = dict[ast.AST, Tag | None]


def derived(formula: str, prepared: Prepared) -> Iterator[Node]:
    """The programs that it may stand for, likeliest first, each as it is and in per cent."""
    bare = re.sub(r"(?<=\d),(?=\d{3})|[$£€]|[a-z]{2,}", "", formula[:_LONGEST_FORMULA])
    bare = bare.translate(str.maketrans("[]−–x", "()--*"))
    # "53%" is 53 in a gap between percentages, and 0.53 in a product.
    for reading in dict.fromkeys(bare.replace("%", each) for each in ("", "e-2")):
        yield from _derived(reading, prepared)


def _derived(formula: str, prepared: Prepared) -> Iterator[Node]:
    try:
        tree = _Fractions(prepared).visit(ast.parse(formula.strip(), mode="eval").body)
    except (SyntaxError, ValueError):
        return
    numbers = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and type(node.value) in (int, float, Fraction)
    ]
    numbers.sort(key=lambda node: node.col_offset)
    sizes = list(dict.fromkeys(map(_size, numbers)))
    # A number that comes twice is one figure, unless the two are added or subtracted.
    twins = {
        node.right: node
        for node in ast.walk(tree)
        if isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.Add | ast.Sub)
        and ast.dump(node.left) == ast.dump(node.right)
    }
    options = [_options(size, prepared) for size in sizes] + [
        _options(_size(node), prepared) for node in twins if node in numbers
    ]
    for tags in sorted(islice(product(*options), _MOST_CHOICES), key=lambda tags: -_fit(tags, prepared))[
        :_MOST_KEPT
    ]:
        choice: _Choice = {node: tags[sizes.index(_size(node))] for node in numbers}
        choice |= dict(zip((node for node in twins if node in numbers), tags[len(sizes) :], strict=True))
        for keeps_scales in False, True:
            try:
                program = _program(tree, choice, keeps_scales)
            except ValueError:
                continue
            yield normalise(canonical(program))
            yield normalise(canonical(call("mul", program, Literal(100))))


class _Fractions(ast.NodeTransformer):
    """Makes one number of "1/4" where a text has that fraction."""

    def __init__(self, prepared: Prepared) -> None:
        self._stated = {
            tag.value for tag in prepared.tags if isinstance(tag.value, Fraction) and "." not in tag.text
        }

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        match node:
            case ast.BinOp(ast.Constant(int() as top), ast.Div(), ast.Constant(int() as bottom)) if bottom:
                if Fraction(top, bottom) in self._stated:
                    return ast.copy_location(ast.Constant(Fraction(top, bottom)), node)  # type: ignore[arg-type]
        return self.generic_visit(node)


def _size(node: ast.AST) -> Fraction:
    return Fraction(str(getattr(node, "value", 0)))


def _written(tag: Tag) -> set[Fraction]:
    """The sizes under which a formula may name the figure."""
    if not isinstance(tag.value, int | Fraction) or (tag.value >= 1 and implied_unit(tag, "") == ORDINAL):
        return set()
    size, digits = abs(Fraction(tag.value)), _DIGITS.findall(tag.text)
    return {
        size,
        *(Fraction(each.replace(",", "")) for each in digits[:1]),
        *([size / 100] if tag.unit == "percent" else []),
    }


def _options(size: Fraction, prepared: Prepared) -> list[Tag | None]:
    tags = sorted(
        (tag for tag in prepared.tags if size in _written(tag)), key=lambda tag: -_match(tag, prepared)
    )
    is_constant = size in _CONSTANTS or size in _SCALES or size in (Fraction(1, 100), Fraction(1, 2))
    return [*tags[:_MOST_FOR_A_NUMBER], *([None] if is_constant else [])]


def _match(tag: Tag, prepared: Prepared) -> float:
    passage, question = prepared.sources
    if cell := grids_of(prepared.documents[0]).cells.get(tag.symbol):
        return cell_match(cell, question)
    around = passage[max(tag.start - _LOOK_AROUND, 0) : tag.end + _LOOK_AROUND // 3]
    return 1.0 if tag.symbol[0] == "Q" else header_match(question, around) / 3 + 0.5


def _fit(tags: tuple[Tag | None, ...], prepared: Prepared) -> float:
    """High for figures that match the question and share rows or columns. Among many, a 2 is a constant."""
    figures = [tag for tag in tags if tag]
    is_crowded = bool(prepared.documents[0].tables)
    aligned = sum(
        (one.row is None) == (other.row is None) and (one.row == other.row or one.column == other.column)
        for one, other in combinations(figures, 2)
    )
    constants = sum(tag.value in _CONSTANTS and (tag.row is None or tag.value == 100) for tag in figures)
    repeats = len(figures) - len(set(figures))
    return (
        sum(min(_match(tag, prepared), 4) for tag in figures)
        + aligned
        - 5 * is_crowded * constants
        - 3 * repeats
    )


def _program(node: ast.AST, choice: _Choice, keeps_scales: bool) -> Node:
    """Raises ValueError for anything but arithmetic. Tags hold full amounts, so a change of scale can go."""
    match node:
        case ast.UnaryOp(ast.USub(), operand) if (tag := choice.get(operand)) and tag.value <= 0:  # type: ignore[operator]
            return Symbol(tag.symbol)
        case ast.UnaryOp(ast.USub(), operand):
            return call("diff", Literal(0), _program(operand, choice, keeps_scales))
        case ast.Constant() if tag := choice.get(node):
            assert isinstance(tag.value, int | Fraction)
            figure = call("abs", Symbol(tag.symbol)) if tag.value < 0 else Symbol(tag.symbol)
            is_fraction = tag.unit == "percent" and 0 < _size(node) == magnitude(tag.value) / 100
            return call("div", figure, Literal(100)) if is_fraction else figure
        case ast.Constant() if node in choice:
            return Literal(size.numerator if (size := _size(node)).denominator == 1 else size)
        case ast.BinOp(left, operation, right) if type(operation) in _OPERATIONS:
            name, sides = (
                _OPERATIONS[type(operation)],
                [_program(each, choice, keeps_scales) for each in (left, right)],
            )
            if (
                name in ("mul", "div")
                and not keeps_scales
                and sides[1] in [Literal(each) for each in _SCALES]
            ):
                return sides[0]
            if name == "mul" and sides[1] == Literal(Fraction(1, 100)):
                return call("div", sides[0], Literal(100))
            return call(name, *sides)
        case ast.Compare(left, [ast.Gt()], [right]):
            return call(">", _program(left, choice, keeps_scales), _program(right, choice, keeps_scales))
    raise ValueError
