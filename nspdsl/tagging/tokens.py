"""Splits a text into the words, digit runs and signs that the readers walk over."""

import html
import re
from collections.abc import Container
from functools import cached_property
from typing import Final

from nspdsl.tagging.conventions import Conventions, find_conventions
from nspdsl.tagging.identifiers import HIDDEN, hide_identifiers

VULGAR_FRACTIONS: Final = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
SUPERSCRIPTS: Final = "⁰¹²³⁴⁵⁶⁷⁸⁹"

# One character for one, so that offsets into the folded text are offsets into the source.
_FOLDS: Final = str.maketrans(
    dict.fromkeys("‐‑‒–−﹣－", "-")
    | dict.fromkeys("\u00a0\u2007\u2009\u200a\u202f\u200b\u2060\ufeff", " ")
    | dict(zip("０１２３４５６７８９", "0123456789", strict=True))
    | {"’": "'", "⁄": "/", "∕": "/", "％": "%", "＄": "$", "：": ":", "．": ".", "\r": " "}
)
_LETTER: Final = rf"[^\W\d_{VULGAR_FRACTIONS}{SUPERSCRIPTS}]"
_TOKEN: Final = re.compile(
    rf"""
      (?:https?://|www\.)\S+ | (?<=\S)\[\d{{1,3}}\] | @[A-Z]\d+  # addresses, footnotes and markers are opaque
    | {HIDDEN}+
    | \x1b\[[\d;]*+[A-Za-z]  # a terminal's colours
    | &(?:\#\d{{1,6}}|[a-z]{{2,6}});
    | [mb]illion(?=[A-Z])  # scraped text runs its lines together
    | {_LETTER}+ (?:[\u00ad\u0300-\u036f]+{_LETTER}*)*
    | \d+ | (?<![^\s(\[$£€=~+<>-])\.\d+
    | \n[ ]*+\n | [\t\f\u2029]  # no phrase runs across a paragraph or a table column
    | \S
    """,
    re.VERBOSE,
)
_FULL_WIDTH_COMMA: Final = re.compile("，(?<=[０-９]，)(?=[０-９]{3})")
_EMPHASIS: Final = re.compile(r"(?<!\w)(_{1,3})([^\s_](?:[^_\n]{0,200}[^\s_])?)\1(?!\w)")
_PADDING: Final = 16


def word_set(words: str) -> frozenset[str]:
    """The blank-separated words of a string."""
    return frozenset(words.split())


def fold(text: str) -> str:
    """The text with one form of each dash, blank, quote and digit, and the same offsets."""
    if "_" in text:
        # Markdown's other mark of emphasis, which can't be taken for part of a name.
        text = _EMPHASIS.sub(lambda found: found[0].replace("_", "*"), text)
    return _FULL_WIDTH_COMMA.sub(",", text).translate(_FOLDS)


def _unescape(entity: str) -> str:
    """The blank or sign that an HTML entity stands for. Web text is full of "&#160;" and "&ndash;"."""
    sign = fold(html.unescape(entity))
    return sign if len(sign) == 1 and not sign.isalnum() else entity


class Tokens:
    """A text's tokens, in lower case. Looking a little past either end gives empty words, never an error.

    `is_day_first` is the order of dates in the document that the text is a part of, such as a cell.
    """

    def __init__(
        self, source: str, *, is_day_first: bool | None = None, hides_identifiers: bool = True
    ) -> None:
        self._is_day_first = is_day_first
        self.source = source
        self.text = hide_identifiers(fold(source)) if hides_identifiers else fold(source)
        self.words: list[str] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        for match in _TOKEN.finditer(self.text):
            word = _unescape(match[0]) if match[0][0] == "&" else match[0].lower()
            if word == " " or word.startswith("\x1b["):
                continue
            self.words.append(word)
            self.starts.append(match.start())
            self.ends.append(match.end())
        self.count = len(self.words)
        self.words += [""] * _PADDING
        self.starts += [len(source) + 1] * _PADDING
        self.ends += [-1] * _PADDING

    @cached_property
    def conventions(self) -> Conventions:
        return find_conventions(self.text, self._is_day_first)

    def written(self, index: int) -> str:
        """The token as the source has it."""
        return self.source[self.starts[index] : self.ends[index]] if self.words[index] else ""

    def is_glued(self, index: int) -> bool:
        """Whether the token touches the one before it."""
        return self.starts[index] == self.ends[index - 1]

    def is_digits(self, index: int) -> bool:
        return self.words[index].isdecimal()

    def is_year(self, index: int) -> bool:
        """Whether the token is four digits from 1800 to 2099, with no decimals."""
        word = self.words[index]
        is_in_range = len(word) == 4 and word.isdecimal() and word[:2] in ("18", "19", "20")
        return is_in_range and not self.links_digits(index + 1, (".",))

    def gap(self, index: int) -> int:
        """The number of characters between the token and the one before it."""
        return self.starts[index] - self.ends[index - 1]

    def is_glued_letters(self, index: int) -> bool:
        return self.is_glued(index) and self.words[index].isalpha()

    def links(self, index: int, signs: Container[str]) -> bool:
        """Whether the token is one of the signs and touches both its neighbours."""
        return self.words[index] in signs and self.is_glued(index) and self.is_glued(index + 1)

    def links_digits(self, index: int, signs: Container[str]) -> bool:
        """Whether the token is one of the signs and touches digits on both sides."""
        return self.links(index, signs) and self.is_digits(index - 1) and self.is_digits(index + 1)

    def is_hyphen(self, index: int) -> bool:
        """Whether the token joins words. Tokenised corpora space their hyphens; a spaced "–" is a pause."""
        return self.words[index] == "-" and (self.written(index) in "-‐‑" or self.links(index, ("-",)))

    def skip_hyphen(self, index: int) -> int:
        return index + 1 if self.is_hyphen(index) else index

    def skip(self, index: int, *words: str) -> int:
        """The next index if the token is one of the words, and otherwise the same one."""
        return index + 1 if self.words[index] in words else index

    def reads(self, index: int, *phrase: str) -> bool:
        """Whether the phrase starts at the token."""
        return index >= 0 and tuple(self.words[index : index + len(phrase)]) == phrase

    def around(self, index: int, reach: int) -> list[str]:
        """The words within reach of the token, on both sides."""
        return self.words[max(index - reach, 0) : index + reach + 1]

    def index_from(self, index: int, offset: int) -> int:
        """The first token, from `index` on, that starts at the character offset or later."""
        while self.starts[index] < offset:
            index += 1
        return index
