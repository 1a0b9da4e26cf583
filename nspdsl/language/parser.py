"""Program text to syntax trees, by the grammar in `program.lark`."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pkgutil import get_data
from typing import TypeAlias

from lark import Lark

from nspdsl.language.arithmetic import TOO_MANY_DIGITS, within_limit
from nspdsl.language.diagnosis import diagnose, open_parentheses
from nspdsl.language.failures import ProgramError
from nspdsl.language.lalr import Driver, UnexpectedInput
from nspdsl.language.syntax import CONNECTIVES, Call, Literal, Node, NullWord, Symbol
from nspdsl.limits import MAX_DEPTH, MAX_DIGITS, MAX_PROGRAM_CHARACTERS


@cache
def lark_parser() -> Lark:
    """The LALR parser of the grammar as it stands, which gives Lark's own trees."""
    # Not `importlib.resources`, whose import would add a thirtieth to the start of `nspdsl run`.
    return Lark((get_data("nspdsl.grammar", "program.lark") or b"").decode(), parser="lalr")


def parse(source: str) -> Node:
    """The syntax tree of a program. Raises `ProgramError` for bad syntax or a limit passed."""
    if len(source) > MAX_PROGRAM_CHARACTERS:
        reason = f"the program is longer than the limit of {MAX_PROGRAM_CHARACTERS:,} characters"
        raise ProgramError(reason, MAX_PROGRAM_CHARACTERS)
    if source.count("(") > MAX_DEPTH and len(opened := open_parentheses(source)) > MAX_DEPTH:
        raise ProgramError(f"the nesting is deeper than the limit of {MAX_DEPTH}", opened[-1])
    try:
        phrase: _Phrase = _driver().parse(source)
    except UnexpectedInput as error:
        raise diagnose(source, error.position, error.expected) from None
    return phrase.node()


@cache
def _driver() -> Driver:
    # Building nodes while parsing needs no recursion.
    builders: list[Callable[..., object]] = [
        _null,
        _symbol,
        _number,
        _text,
        _arguments,
        _call,
        _group,
        _operation,
    ]
    return Driver(lark_parser(), {builder.__name__.lstrip("_"): builder for builder in builders})


@dataclass(slots=True)
class _Phrase:
    """A parsed stretch with its parentheses. A chain stays a list while it grows, to take linear time."""

    operands: list[Node]
    start: int
    end: int
    connective: str | None = None
    chain_span: tuple[int, int] = (0, 0)

    @classmethod
    def of(cls, node: Node) -> _Phrase:
        return cls([node], node.start, node.end)

    def node(self) -> Node:
        if self.connective is None:
            return self.operands[0]
        start, end = self.chain_span
        return Call(self.connective, tuple(self.operands), start=start, end=end)

    def operands_of(self, connective: str) -> list[Node]:
        return self.operands if self.connective == connective else [self.node()]


_Arguments: TypeAlias = list[Node]
_Token: TypeAlias = re.Match[str]


def _null(word: _Token) -> _Phrase:
    return _Phrase.of(NullWord(start=word.start(), end=word.end()))


def _symbol(name: _Token) -> _Phrase:
    return _Phrase.of(Symbol(name[0], start=name.start(), end=name.end()))


def _number(token: _Token) -> _Phrase:
    digits = token[0]
    if len(digits.lstrip("-").replace(".", "")) > MAX_DIGITS:
        raise ProgramError(f"the number has {TOO_MANY_DIGITS}", token.start())
    value = within_limit(Fraction(digits)) if "." in digits else int(digits)
    return _Phrase.of(Literal(value, start=token.start(), end=token.end()))


def _text(quoted: _Token) -> _Phrase:
    content = re.sub(r"\\(.)", r"\1", quoted[0][1:-1])
    return _Phrase.of(Literal(content, start=quoted.start(), end=quoted.end()))


def _arguments(first: _Phrase | _Arguments, _comma: object = None, last: _Phrase | None = None) -> _Arguments:
    gathered = [first.node()] if isinstance(first, _Phrase) else first
    if last is not None:
        gathered.append(last.node())
    return gathered


def _call(name: _Token, _opening: _Token, arguments: _Arguments, closing: _Token) -> _Phrase:
    return _Phrase.of(Call(name[0], tuple(arguments), start=name.start(), end=closing.end()))


def _group(opening: _Token, inner: _Phrase, closing: _Token) -> _Phrase:
    inner.start, inner.end = opening.start(), closing.end()
    return inner


def _operation(left: _Phrase, operator: _Token, right: _Phrase) -> _Phrase:
    name, start, end = operator[0], left.start, right.end
    if name not in CONNECTIVES:
        return _Phrase.of(Call(name, (left.node(), right.node()), start=start, end=end))
    operands = left.operands_of(name)
    operands += right.operands_of(name)
    return _Phrase(operands, start, end, name, (start, end))
