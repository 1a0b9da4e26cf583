"""The program language: its syntax tree, its table of typed functions, its checker and its interpreter."""

from nspdsl.language.bindings import Bindings
from nspdsl.language.checker import check
from nspdsl.language.failures import ProgramError, point_at
from nspdsl.language.parser import lark_parser, parse
from nspdsl.language.program import Explanation, Program, Step, compile, run
from nspdsl.language.signatures import Signature
from nspdsl.language.syntax import OPERATORS, Call, Literal, Node, NullWord, Symbol, unparse, walk
from nspdsl.language.table import Language
from nspdsl.values import Null

__all__ = [
    "OPERATORS",
    "Bindings",
    "Call",
    "Explanation",
    "Language",
    "Literal",
    "Node",
    "Null",
    "NullWord",
    "Program",
    "ProgramError",
    "Signature",
    "Step",
    "Symbol",
    "check",
    "compile",
    "lark_parser",
    "parse",
    "point_at",
    "run",
    "unparse",
    "walk",
]
