"""Program text to syntax trees, by the grammar in `program.lark`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import TypeAlias

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from nspdsl.language.arithmetic import TOO_MANY_DIGITS, within_limit
from nspdsl.language.diagnosis import diagnose, open_parentheses
from nspdsl.language.failures import ProgramError
from nspdsl.language.syntax import CONNECTIVES, Call, Literal, Node, NullWord, Symbol
from nspdsl.limits import MAX_DEPTH, MAX_DIGITS, MAX_PROGRAM_CHARACTERS


@cache
def lark_parser() -> Lark:
    """The LALR parser of the grammar as it stands, which gives Lark's own trees."""
    return Lark(_grammar(), parser="lalr")


def parse(source: str) -> Node:
    """The syntax tree of a program. Raises `ProgramError` for bad syntax or a limit passed."""
    if len(source) > MAX_PROGRAM_CHARACTERS:
        reason = f"the program is longer than the limit of {MAX_PROGRAM_CHARACTERS:,} characters"
        raise ProgramError(reason, MAX_PROGRAM_CHARACTERS)
    if source.count("(") > MAX_DEPTH and len(opened := open_parentheses(source)) > MAX_DEPTH:
        raise ProgramError(f"the nesting is deeper than the limit of {MAX_DEPTH}", opened[-1])
    try:
        phrase: object = _building_parser().parse(source)
    except UnexpectedToken as error:
        position = len(source) if error.token.type == "$END" else _start(error.token)
        raise diagnose(source, position, error.expected) from None
    except UnexpectedCharacters as error:
        raise diagnose(source, error.pos_in_stream or 0, error.allowed) from None
    assert isinstance(phrase, _Phrase)
    return phrase.node()


def _grammar() -> str:
    return files("nspdsl.grammar").joinpath("program.lark").read_text(encoding="utf-8")


@cache
def _building_parser() -> Lark:
    # Building nodes while parsing needs no recursion, and the parentheses give calls their offsets.
    return Lark(_grammar(), parser="lalr", transformer=_TreeBuilder(), keep_all_tokens=True)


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


@v_args(inline=True)
class _TreeBuilder(Transformer[Token, _Phrase]):
    def null(self, word: Token) -> _Phrase:
        return _Phrase.of(NullWord(start=_start(word), end=_end(word)))

    def symbol(self, name: Token) -> _Phrase:
        return _Phrase.of(Symbol(str(name), start=_start(name), end=_end(name)))

    def number(self, digits: Token) -> _Phrase:
        if len(digits.lstrip("-").replace(".", "")) > MAX_DIGITS:
            raise ProgramError(f"the number has {TOO_MANY_DIGITS}", _start(digits))
        value = within_limit(Fraction(digits)) if "." in digits else int(digits)
        return _Phrase.of(Literal(value, start=_start(digits), end=_end(digits)))

    def text(self, quoted: Token) -> _Phrase:
        content = re.sub(r"\\(.)", r"\1", quoted[1:-1])
        return _Phrase.of(Literal(content, start=_start(quoted), end=_end(quoted)))

    def arguments(
        self, first: _Phrase | _Arguments, _comma: Token | None = None, last: _Phrase | None = None
    ) -> _Arguments:
        gathered = [first.node()] if isinstance(first, _Phrase) else first
        if last is not None:
            gathered.append(last.node())
        return gathered

    def call(self, name: Token, _opening: Token, arguments: _Arguments, closing: Token) -> _Phrase:
        return _Phrase.of(Call(str(name), tuple(arguments), start=_start(name), end=_end(closing)))

    def group(self, opening: Token, inner: _Phrase, closing: Token) -> _Phrase:
        inner.start, inner.end = _start(opening), _end(closing)
        return inner

    def operation(self, left: _Phrase, operator: Token, right: _Phrase) -> _Phrase:
        name, start, end = str(operator), left.start, right.end
        if name not in CONNECTIVES:
            return _Phrase.of(Call(name, (left.node(), right.node()), start=start, end=end))
        operands = left.operands_of(name)
        operands += right.operands_of(name)
        return _Phrase(operands, start, end, name, (start, end))


def _start(token: Token) -> int:
    return token.start_pos or 0


def _end(token: Token) -> int:
    return _start(token) + len(token)
