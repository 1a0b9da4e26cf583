"""Rewrites of program trees that keep, or exactly negate, their meaning."""

from collections.abc import Callable, Mapping

from nspdsl.language import Call, Language, Literal, Node, Null, Symbol, compile, unparse, walk
from nspdsl.tagging import Prepared

_OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_COMMUTATIVE = {"add", "mul", "avg", "max", "min"}


def call(name: str, *arguments: Node) -> Call:
    return Call(name, arguments)


def symbols_in(node: Node) -> list[str]:
    return list(dict.fromkeys(part.name for part in walk(node) if isinstance(part, Symbol)))


def quotes_in(node: Node) -> list[str]:
    """The texts that a program takes from its input, which the name of a unit is not."""
    calls = (part for part in walk(node) if isinstance(part, Call))
    arguments = (each for part in calls for each in part.arguments[: 1 if part.name == "convert" else None])
    literals = (part.value for part in (node, *arguments) if isinstance(part, Literal))
    return [value for value in literals if isinstance(value, str)]


def rename(node: Node, names: Mapping[str, str]) -> Node:
    if isinstance(node, Symbol):
        return Symbol(names[node.name])
    if isinstance(node, Call):
        return call(node.name, *(rename(argument, names) for argument in node.arguments))
    return node


def rewritten(node: Node, rewrite: Callable[[Call], Node]) -> Node:
    """The tree with each call rewritten, after its arguments."""
    if not isinstance(node, Call):
        return node
    return rewrite(call(node.name, *(rewritten(argument, rewrite) for argument in node.arguments)))


def without_idle_calls(program: Node, bindings: Prepared, language: Language | None = None) -> Node:
    """Without an `abs` or a `year` that changes nothing on these figures. A gap has its larger side first."""

    def rewrite(node: Call) -> Node:
        if node.name not in ("abs", "year") or len(node.arguments) != 1:
            return node
        [inner] = node.arguments
        ways = (
            [inner, call("diff", *inner.arguments[::-1])]
            if isinstance(inner, Call) and inner.name == "diff"
            else [inner]
        )
        wanted, *found = (
            compile(unparse(each), language=language).explain(bindings) for each in (node, *ways)
        )
        same = (
            way
            for way, own in zip(ways, found, strict=True)
            if (own.value, own.unit) == (wanted.value, wanted.unit)
        )
        return node if isinstance(wanted.value, Null) else next(same, node)

    return rewritten(program, rewrite)


def negate(condition: Node) -> Node:
    match condition:
        case Call("&" | "|" as name, parts):
            return call("|" if name == "&" else "&", *map(negate, parts))
        case Call(name, sides) if name in _OPPOSITES:
            return call(_OPPOSITES[name], *sides)
    return call("not", condition)


def normalise(node: Node) -> Node:
    """One spelling for a computation, so that a decoder's probability isn't split between equal programs."""
    if not isinstance(node, Call):
        return node
    name = "diff" if node.name == "sub" else node.name
    arguments = [normalise(argument) for argument in node.arguments]
    if name == "add":
        arguments = [
            term
            for argument in arguments
            for term in (
                argument.arguments if isinstance(argument, Call) and argument.name == name else [argument]
            )
        ]
    if name in _COMMUTATIVE:
        arguments.sort(key=_text_order)
    return call(name, *arguments)


def _text_order(node: Node) -> tuple[bool, list[tuple[str, int]]]:
    symbols = sorted((name[0], int(name[1:])) for name in symbols_in(node))
    return not symbols, symbols
