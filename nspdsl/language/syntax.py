"""The syntax tree and its canonical text. Nothing here recurses, so depth never meets Python's stack."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Final, TypeAlias

from nspdsl.printing import decimal_places, format_number
from nspdsl.values import Number

COMPARATORS: Final = ("=", "!=", "<", "<=", ">", ">=")
CONNECTIVES: Final = ("&", "|")
OPERATORS: Final = (*COMPARATORS, *CONNECTIVES)
COMPARISONS: Final = frozenset({*COMPARATORS, "approx", "rounds"})

_BINDING_POWER: Final = {"|": 1, "&": 2} | dict.fromkeys(COMPARATORS, 3)


@dataclass(frozen=True, slots=True)
class _Located:
    start: int = field(default=0, compare=False, repr=False, kw_only=True)
    end: int = field(default=0, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True, slots=True, eq=False)
class Call(_Located):
    """A function or an operator with its arguments. A chain of `&` or of `|` is one call."""

    name: str
    arguments: tuple[Node, ...]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Call) and self._flattened() == other._flattened()

    def __hash__(self) -> int:
        return hash(self._flattened())

    def _flattened(self) -> tuple[Hashable, ...]:
        return tuple(
            (node.name, len(node.arguments)) if isinstance(node, Call) else node for node in walk(self)
        )


@dataclass(frozen=True, slots=True)
class Symbol(_Located):
    name: str


@dataclass(frozen=True, slots=True)
class Literal(_Located):
    value: Number | str


@dataclass(frozen=True, slots=True)
class NullWord(_Located):
    """The program `NULL`, with which a decoder says that no program applies."""


Node: TypeAlias = Call | Symbol | Literal | NullWord


def walk(node: Node) -> Iterator[Node]:
    """Every node of a tree, left to right, each call before its arguments."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Call):
            pending.extend(reversed(node.arguments))


def evaluation_order(node: Node) -> list[Node]:
    """Every node of a tree, left to right, each call after its arguments."""
    pending, backwards = [node], []
    while pending:
        node = pending.pop()
        backwards.append(node)
        if isinstance(node, Call):
            pending.extend(node.arguments)
    return backwards[::-1]


def unparse(node: Node) -> str:
    """The canonical text of a tree: no blanks, and parentheses only where they are needed."""
    pieces: list[str] = []
    pending: list[Node | str] = [node]
    while pending:
        match pending.pop():
            case str(piece) | Symbol(piece):
                pieces.append(piece)
            case Literal(value):
                pieces.append(_spell_literal(value))
            case NullWord():
                pieces.append("NULL")
            case Call() as call:
                pending.extend(reversed(_lay_out(call)))
    return "".join(pieces)


def _lay_out(call: Call) -> list[Node | str]:
    is_operator = call.name in OPERATORS
    parts: list[Node | str] = []
    for argument in call.arguments:
        if parts:
            parts.append(call.name if is_operator else ",")
        parts += ("(", argument, ")") if is_operator and _needs_parentheses(argument, call) else (argument,)
    return parts if is_operator else [call.name, "(", *parts, ")"]


def _needs_parentheses(operand: Node, operation: Call) -> bool:
    if not isinstance(operand, Call) or operand.name not in OPERATORS:
        return False
    return operation.name in COMPARATORS or _BINDING_POWER[operand.name] < _BINDING_POWER[operation.name]


def _spell_literal(value: Number | str) -> str:
    if isinstance(value, str):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    if decimal_places(value) is None:
        return f"div({value.numerator},{value.denominator})"
    return format_number(value)
