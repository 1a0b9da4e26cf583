"""Syntax errors in a user's words."""

import re
from collections.abc import Collection
from typing import Final

from nspdsl.language.failures import ProgramError
from nspdsl.limits import MAX_DEPTH
from nspdsl.printing import shorten

_TEXT_OR_PARENTHESIS: Final = re.compile(r'"(?:[^"\\]|\\.)*+"?|[()]', re.DOTALL)
_TEXT_SO_FAR: Final = re.compile(r'"(?:[^"\\]|\\["\\])*+')
_WORD: Final = re.compile(r"\w*", re.ASCII)
_A_VALUE: Final = "a symbol, a number, a quoted text or a call"
_ADVICE: Final = {
    "+": "write add(a,b)",
    "-": "write diff(a,b)",
    "*": "write mul(a,b)",
    "×": "write mul(a,b)",
    "/": "write div(a,b)",
    "÷": "write div(a,b)",
    "−": "the minus sign is -",
    "%": "a percentage is its points, without the sign",
    "$": "write the bare amount",
    ".": "a decimal point needs a digit on each side",
    "≠": "write !=",
    "≤": "write <=",
    "≥": "write >=",
    **dict.fromkeys("'‘“", 'text goes in straight double quotes (")'),
}
_MISSPELT_OPERATORS: Final = {"==": "=", "&&": "&", "||": "|", "<>": "!=", "=<": "<=", "=>": ">="}
_OPERATOR_WORDS: Final = {"and": "&", "or": "|"}


def open_parentheses(source: str) -> list[int]:
    """The offsets of the parentheses left open at the end, or at the first one past the depth limit."""
    opened: list[int] = []
    for match in _TEXT_OR_PARENTHESIS.finditer(source):
        if match[0] == "(":
            opened.append(match.start())
            if len(opened) > MAX_DEPTH:
                break
        elif match[0] == ")" and opened:
            opened.pop()
    return opened


def diagnose(source: str, position: int, terminals: Collection[str]) -> ProgramError:
    """The error for a parse that stopped at a position, where one of these terminals had to come."""
    if not source.strip():
        return ProgramError("the program is empty")
    before = source[:position].rstrip()
    if before.strip() == "NULL":
        return ProgramError("NULL is a whole program, and nothing can follow it", position)
    if set(terminals) == {"LPAR"}:
        return _lone_name(_word_ending(before), len(before))
    pair = source[position - 1 : position + 1]
    if pair in _MISSPELT_OPERATORS:
        return ProgramError(f"there is no operator {pair}; write {_MISSPELT_OPERATORS[pair]}", position - 1)
    if "SYMBOL" in terminals:
        return _missing_value(source, position)
    return _after_value(source, position)


def _lone_name(name: str, end: int) -> ProgramError:
    if re.fullmatch(r"[mnq][0-9]+|null", name):
        reason = f"{shorten(name)} must be in upper case: write {shorten(name.upper())}"
    else:
        reason = f'expected "(" after {shorten(name)}; if it is text, put it in double quotes'
    return ProgramError(reason, end - len(name))


def _missing_value(source: str, position: int) -> ProgramError:
    before, word = source[:position].rstrip(), _word_at(source, position)
    if source.startswith(")", position) and before.endswith("("):
        callee = _word_ending(before[:-1].rstrip())
        if callee:
            return ProgramError(f"{shorten(callee)}() needs at least one argument", position)
    if text := _TEXT_SO_FAR.match(source, position):
        if source.startswith("\\", text.end()):
            return ProgramError('in text, a backslash can only come before " or \\', text.end())
        return ProgramError("this text has no closing quote", position)
    if word == "NULL":
        return ProgramError("NULL is a whole program, and can't be part of one", position)
    if word[:1].isupper():
        return _unknown_name(source, position)
    return _expected(_A_VALUE, source, position)


def _after_value(source: str, position: int) -> ProgramError:
    head, word = _word_ending(source[:position]), _word_at(source, position)
    if word and head[:1].isupper():
        return _unknown_name(source, position - len(head))
    if re.match(r"[<>=]|!=", source[position : position + 2]):
        return ProgramError("comparisons don't chain; join them with &", position)
    if word.lower() in _OPERATOR_WORDS:
        return ProgramError(f"there is no operator {word}; write {_OPERATOR_WORDS[word.lower()]}", position)
    opened = open_parentheses(source[:position])
    if opened:
        is_call = bool(_word_ending(source[: opened[-1]].rstrip()))
        return _expected('"," or ")"' if is_call else '")"', source, position)
    if source.startswith(")", position):
        return ProgramError('this ")" closes nothing', position)
    return _expected("an operator or the end of the program", source, position)


def _unknown_name(source: str, position: int) -> ProgramError:
    word = _word_at(source, position)
    if source[position + len(word) :].lstrip().startswith("("):
        advice = f"function names are in lower case, as in {shorten(word.lower())}"
    else:
        advice = "a symbol is M, N or Q and a number, as in N1, and text goes in double quotes"
    return ProgramError(f"unknown name {shorten(word)}; {advice}", position)


def _expected(expectation: str, source: str, position: int) -> ProgramError:
    if position >= len(source):
        return ProgramError(f"expected {expectation}, but the program ends", position)
    character = source[position]
    found = "a quoted text" if character == '"' else f'"{shorten(_word_at(source, position) or character)}"'
    advice = f"; {_ADVICE[character]}" if character in _ADVICE else ""
    return ProgramError(f"expected {expectation}, but found {found}{advice}", position)


def _word_at(source: str, position: int) -> str:
    match = _WORD.match(source, position)
    return match[0] if match else ""


def _word_ending(text: str) -> str:
    return _word_at(text[::-1], 0)[::-1]
