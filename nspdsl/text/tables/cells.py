"""Cells and grids of them, and what a cell's text looks like: an amount, a year, a sign or a placeholder."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Final, NamedTuple

from nspdsl.text.words import Span, trimmed

CURRENCY: Final = r"(?:[A-Z]{0,3}[$£€¥₹₩₽₱₦₪₺₫฿₴]|Rs\.?|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|SEK|NOK|DKK)"
FOOTNOTE_MARKS: Final = re.compile(r"(?:[ ,]{0,2}(?:\((?:\d\d?|[a-z])(?:, ?\w)*\)|\[\w\w?\]|[*†‡§]))++\Z")

_AMOUNT: Final = re.compile(
    rf"[-+−–(<>≤≥~*_▲▼ ]*+{CURRENCY}?[-+−–( ]*+\.?\d(?:[\d,.'’，．]|\s(?=\d{{3}}))*+(?:(?<=\d)[-−]\Z)?[ )]*+"
    rf"(?:%|{CURRENCY}|[A-Za-zµμ°/²³]{{1,6}}|[mb]illion|thousand|percent|minutes)?[ )%*_¹²³⁴⁵⁶⁷⁸⁹]*+"
    r"(?:\([^()]{1,20}\)|\[\w\w?\]|[†‡§])*+"
)
_YEAR: Final = re.compile(r"[*_]*(?:1[89]|20)\d\d(?!\d|[.,]\d| ?%)")
_SCALE_MARK: Final = re.compile(r"\W*(?:[A-Z]{0,3}\W+)?000['’]?s?\W*")
_PLACEHOLDER: Final = re.compile(
    rf"{CURRENCY}? ?(?:[-–—−_]+ ?%?|n/?[am]\.?|nan|nil|none|tb[ad]|#N/A|#[A-Z/0]+[!?])", re.IGNORECASE
)
_DIGITS: Final = re.compile(r"\d[\d,]*(?:\.\d+)?")
_SIGN_BEFORE: Final = re.compile(rf"{CURRENCY} ?\(?|\(")
_SIGN_AFTER: Final = re.compile(r"\)? ?%\)?|\)")
_LONGEST_AMOUNT: Final = 60
_MOST_PADDING: Final = 10


class Cell(NamedTuple):
    """`before` and `after` are signs that belong to it from cells of their own, such as "$" and "%"."""

    start: int
    end: int
    text: str
    before: str = ""
    after: str = ""


@dataclass(frozen=True, slots=True)
class Grid:
    """Rows with equally many cells, and each row's line. `ruled` rows stand above a rule of dashes."""

    lines: list[Span]
    rows: list[list[Cell]]
    ruled: int = 0


def cell_at(text: str, start: int, end: int) -> Cell:
    """Without the blanks around it, or Markdown's marks for bold."""
    start, end = trimmed(text, start, end)
    if (
        end - start > 4
        and text.startswith(("**", "__"), start)
        and text.endswith(text[start : start + 2], start, end)
        and text[start:end].strip("*_")
    ):
        start, end = trimmed(text, start + 2, end - 2)
    return Cell(start, end, " ".join(text[start:end].split()))


def grid_of(lines: list[Span], rows: list[list[Cell]], ruled: int = 0) -> Grid | None:
    """None for rows so ragged that their grid would be far larger than their text."""
    width = max(map(len, rows))
    if is_too_sparse(width, rows):
        return None
    padded = [
        row + [Cell(line.end, line.end, "")] * (width - len(row))
        for line, row in zip(lines, rows, strict=True)
    ]
    return Grid(lines, padded, ruled)


def is_too_sparse(width: int, rows: Sequence[Sequence[Cell]]) -> bool:
    return width * len(rows) > _MOST_PADDING * sum(map(len, rows))


@lru_cache(maxsize=4096)
def is_amount(text: str) -> bool:
    """Whether the text is one figure with its signs and unit, other than a year."""
    if len(text) > _LONGEST_AMOUNT or not _AMOUNT.fullmatch(text):
        return False
    return not (_YEAR.match(text) or _SCALE_MARK.fullmatch(text))


@lru_cache(maxsize=1024)
def size_of(text: str) -> float:
    """Near enough to tell a total by. 0 for what is no amount."""
    digits = _DIGITS.search(text) if is_amount(text) else None
    if digits is None:
        return 0.0
    is_negative = any(sign in text[: digits.start()] or text[-1] == sign for sign in "(-−–")
    return float(digits[0].replace(",", "")) * (-1 if is_negative else 1)


def is_year(text: str) -> bool:
    return _YEAR.fullmatch(FOOTNOTE_MARKS.sub("", text[:_LONGEST_AMOUNT]).rstrip("* ")) is not None


def is_placeholder(text: str) -> bool:
    """Whether the text stands for a missing figure, as a dash does."""
    return _PLACEHOLDER.fullmatch(text) is not None


def is_sign_before(text: str) -> bool:
    return _SIGN_BEFORE.fullmatch(text) is not None


def is_sign_after(text: str) -> bool:
    return _SIGN_AFTER.fullmatch(text) is not None


def is_heading(line: str) -> bool:
    """Whether a line is short and no sentence, so that it may head some rows of a table."""
    return 0 < len(line.split()) <= 30 and not line.rstrip().endswith((".", "!", "?"))
