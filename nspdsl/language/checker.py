"""The type checker, which picks a signature for every call before anything runs."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Final

from nspdsl.language.failures import ProgramError, either
from nspdsl.language.signatures import Signature
from nspdsl.language.syntax import OPERATORS, Call, Literal, Node, NullWord, Symbol, evaluation_order
from nspdsl.language.table import Language, SignatureTable, table_of
from nspdsl.printing import shorten
from nspdsl.values import Type, type_of

# Names that people reach for, and that are spelled too differently to be found by likeness.
_SYNONYMS: Final = {
    **dict.fromkeys(("sum", "plus", "total"), "add"),
    **dict.fromkeys(("subtract", "minus", "difference"), "diff"),
    **dict.fromkeys(("multiply", "times", "product"), "mul"),
    **dict.fromkeys(("mean", "average"), "avg"),
    **dict.fromkeys(("len", "length"), "count"),
}


def check(node: Node, types: Mapping[str, Type], language: Language | None = None) -> Type:
    """The type of a program's result, given the types of its symbols. Raises `ProgramError`."""
    table, nodes = table_of(language), evaluation_order(node)
    check_calls(nodes, table)
    return resolve(nodes, types, table)[0]


def check_calls(nodes: Sequence[Node], table: SignatureTable) -> None:
    """Raises `ProgramError` for what is wrong under any bindings: NULL, a name or a number of arguments."""
    for node in nodes:
        if isinstance(node, NullWord):
            raise ProgramError("the program is NULL: no program applies", node.start)
        if isinstance(node, Call):
            signatures = table.by_name.get(node.name)
            if signatures is None:
                raise _unknown_function(node, table)
            if not any(signature.takes(len(node.arguments)) for signature in signatures):
                raise _wrong_count(node, signatures)


def resolve(
    nodes: Sequence[Node], types: Mapping[str, Type], table: SignatureTable
) -> tuple[Type, list[Signature]]:
    """The result type and each call's signature, for nodes in evaluation order that passed `check_calls`."""
    stack: list[Type] = []
    chosen: list[Signature] = []
    for node in nodes:
        if isinstance(node, Call):
            count = len(node.arguments)
            chosen.append(_choose(node, stack[-count:], table.by_name[node.name]))
            stack[-count:] = [chosen[-1].result]
        elif isinstance(node, Literal):
            stack.append(type_of(node.value))
        elif isinstance(node, Symbol):
            if node.name not in types:
                raise ProgramError(unbound_reason(node.name), node.start)
            stack.append(types[node.name])
    if stack[0] == Type.PAIR:
        raise ProgramError("a pair is no result by itself; pass it to argmax or argmin", nodes[-1].start)
    return stack[0], chosen


def unbound_reason(symbol: str) -> str:
    return f"{shorten(symbol)} is unbound"


def _choose(call: Call, given: Sequence[Type], signatures: Sequence[Signature]) -> Signature:
    candidates = [signature for signature in signatures if signature.takes(len(given))]
    for index, kind in enumerate(given):
        fitting = [signature for signature in candidates if kind in signature.parameter(index)]
        if not fitting:
            raise _wrong_type(call, index, kind, candidates)
        candidates = fitting
    return candidates[0]


def _unknown_function(call: Call, table: SignatureTable) -> ProgramError:
    near = _SYNONYMS.get(call.name) or next(
        iter(get_close_matches(shorten(call.name), table.by_name, 1)), None
    )
    if near is None:
        advice = "the functions are " + ", ".join(name for name in table.by_name if name not in OPERATORS)
    else:
        advice = f"did you mean {near}?"
    return ProgramError(f"unknown function {shorten(call.name)}; {advice}", call.start)


def _wrong_count(call: Call, signatures: Sequence[Signature]) -> ProgramError:
    shapes = sorted({(len(signature.parameters), signature.variadic) for signature in signatures})
    counts = either([f"{count} or more" if variadic else str(count) for count, variadic in shapes])
    noun = "argument" if counts == "1" else "arguments"
    return ProgramError(f"{call.name} takes {counts} {noun}, but got {len(call.arguments)}", call.start)


def _wrong_type(call: Call, index: int, given: Type, candidates: Sequence[Signature]) -> ProgramError:
    accepted = {kind for signature in candidates for kind in signature.parameter(index)}
    wanted = either([f"a {kind}" for kind in Type if kind in accepted])
    argument = call.arguments[index]
    if call.name in OPERATORS:
        place = "on its right" if index else "on its left"
    else:
        place = f"as argument {index + 1}"
    found = f"{shorten(argument.name)} is" if isinstance(argument, Symbol) else "got"
    return ProgramError(f"{call.name} expects {wanted} {place}, but {found} a {given}", argument.start)
