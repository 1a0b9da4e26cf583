"""The ways a program fails on its way to NULL, and the caret that shows where."""

import unicodedata
from collections.abc import Sequence
from typing import Final

from nspdsl.printing import shorten

_CONTEXT_CHARACTERS: Final = 36


class ProgramError(ValueError):
    """A program that doesn't parse or type-check, with the offset of the culprit."""

    def __init__(self, reason: str, position: int = 0) -> None:
        super().__init__(reason, position)
        self.reason = reason
        self.position = position

    def __str__(self) -> str:
        return self.reason


class NoValueError(ArithmeticError):
    """Raised where a function or a binding has no value. The message becomes the reason of the NULL."""


class UnitClashError(NoValueError):
    """Raised where amounts must be in one unit, and theirs don't convert."""

    def __init__(self, one: str, other: str) -> None:
        super().__init__(f"the units differ: {shorten(one)} and {shorten(other)}")
        self.units = one, other


def point_at(source: str, position: int) -> str:
    """Two lines: the program around a position, and a caret under that position."""
    start, end = max(0, position - _CONTEXT_CHARACTERS), position + _CONTEXT_CHARACTERS
    before = ("..." if start else "") + _on_one_line(source[start:position])
    after = _on_one_line(source[position:end]) + ("..." if end < len(source) else "")
    return f"{before}{after}\n{' ' * sum(map(_columns, before))}^"


def either(choices: Sequence[str]) -> str:
    """`a`, `a or b`, `a, b or c`."""
    return " or ".join(filter(None, (", ".join(choices[:-1]), choices[-1])))


def _on_one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _columns(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
