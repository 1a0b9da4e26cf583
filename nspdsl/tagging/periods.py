"""Reads reporting periods: "FY23", "Q3 2024", "1H24", "the first half of fiscal 2024"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from nspdsl.tagging.tokens import fold

_YEAR: Final = r"(?:19|20)\d\d"
_ANY_YEAR: Final = rf"(?:{_YEAR}|'?\d\d)"
_LAST_YEAR: Final = rf"(?:[-/]{_ANY_YEAR}(?![\d%]|[.,]\d))?"
_NAMED_YEAR: Final = rf"""(?:
    (?:FYE?|CY) [ -]? {_ANY_YEAR} {_LAST_YEAR} (?-i:[AEF])?
  | (?-i:F) (?:{_YEAR}|'?[0-3]\d)
  | (?:fiscal(?:\s+years?)? | (?:financial|calendar|full)[\s-]year) \s+ (?:{_YEAR}|'\d\d) {_LAST_YEAR} )"""
_SHORT_PART: Final = r"(?:Q[1-4]|H[12]|[1-4]Q|[12](?-i:H))"
_SPELLED_PART: Final = r"""(?:
    (?:first|second|third|fourth|1st|2nd|3rd|4th) [\s-] (?:fiscal\s)? quarter
  | (?:first|second|1st|2nd) [\s-] (?:fiscal\s)? half (?:-year)? )"""
_PERIOD: Final = re.compile(
    rf"""(?<![\w@＠$£€#]) (?<!\d[.,]) (?=[1-4cfhqst]) (?:
        (?:fiscal\s)? (?P<part> {_SHORT_PART}) (?:
            (?:[ /-]|,[ ]|[ ]of[ ])? (?P<year> {_NAMED_YEAR}|{_YEAR}|'\d\d)
          | (?:[/-]|(?<=[QH])) (?P<short_year> \d\d) )?
      | (?:fiscal\s)? (?P<spelled> {_SPELLED_PART})
        (?: (?:,?\s|\s(?:of|in)\s+(?:the\s)?) (?P<spelled_year> {_NAMED_YEAR}|{_YEAR})
          | (?!\sof\s(?!(?:the|this|last|next|that)\s(?:fiscal\s|financial\s)?year\b)) )
      | (?P<first_year> {_NAMED_YEAR} | {_YEAR}(?=[ /-]?[QH][1-4]|\s{_SPELLED_PART}))
        (?: (?:[ /-]?(?P<last_part> Q[1-4]|H[12]) | \s(?P<last_spelled> {_SPELLED_PART}))
            (?![ ](?:of[ ])?(?:{_NAMED_YEAR}|{_YEAR}(?![ ]?[QH][1-4]))) )?
    ) (?![\w%]|[.,:]\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_DIGITS: Final = re.compile(r"\d+")
_FISCAL: Final = re.compile(r"\bF'?\d|FY|fiscal|financial", re.IGNORECASE)
_SPELLED_NUMBERS: Final = {"fir": "1", "sec": "2", "thi": "3", "fou": "4"}
# Two digits are read as POSIX reads them.
_FIRST_YEAR_OF_TWO_DIGITS: Final = 1969

# "F19" is a year only among the words of a report. Elsewhere it is an aircraft, a key or a cell.
_BARE_F: Final = re.compile(r"F'?\d+")
_BEFORE_A_BARE_F: Final = re.compile(
    r"(?:^|[\n\t|,;(]|  |\b(?:in|for|during|since|from|to|and|of|vs\.?|versus|with|than|F\d\d)\s)\s?$",
    re.IGNORECASE,
)
_AFTER_ANOTHER_MEANING: Final = re.compile(
    r"[ -](?:jet|fighter|aircraft|plane|pilot|squadron|key|nmr|pencil|gas|receptor|blocker|tag|visa)",
    re.IGNORECASE,
)
_LOOK_BACK: Final = 12


@dataclass(frozen=True, slots=True)
class Period:
    """A year, or a quarter or half ("Q1" to "Q4", "H1", "H2") of a year that may be unknown."""

    year: int | None
    part: str | None = None
    is_fiscal: bool = False

    def __str__(self) -> str:
        year = None if self.year is None else f"FY{self.year}" if self.is_fiscal else str(self.year)
        return " ".join(filter(None, (self.part, year)))

    def matches(self, other: "Period") -> bool:
        """Whether both know the year or the part, and agree on all they both know. FY2023 matches 2023."""
        pairs = ((self.year, other.year), (self.part, other.part))
        agreements = [mine == theirs for mine, theirs in pairs if mine is not None and theirs is not None]
        return bool(agreements) and all(agreements)


def find_periods(text: str) -> list[tuple[int, int, Period]]:
    """The start, end and period of each one in the text, in order. A bare year is not among them.

    A fiscal year that spans two years has the number of the second: FY2023/24 is FY2024.
    """
    return [period for match in _matches(fold(text)) for period in _read(match)]


def find_abbreviated_years(folded: str) -> list[tuple[int, int, int]]:
    """The start, end and year of each period that has a year and isn't spelled out: "FY23", "Q3 2024"."""
    return [
        (start, end, period.year)
        for match in _matches(folded)
        if not _is_spelled_out(match)
        for start, end, period in _read(match)
        if period.year is not None
    ]


def _is_spelled_out(match: re.Match[str]) -> bool:
    """Whether the year stands as a plain number among words, as in "fiscal 2023"."""
    year = match["spelled_year"] or match["first_year"]
    if year is None or match["last_part"]:
        return False
    return year.isdecimal() or year[:2].lower() in ("fi", "ca", "fu")


def _matches(text: str) -> Iterator[re.Match[str]]:
    for match in _PERIOD.finditer(text):
        start, end = match.span()
        is_bare_f = _BARE_F.fullmatch(match[0])
        if is_bare_f and not _BEFORE_A_BARE_F.search(text, max(start - _LOOK_BACK, 0), start):
            continue
        if not ((is_bare_f or len(match[0]) == 2) and _AFTER_ANOTHER_MEANING.match(text, end)):
            yield match


def _read(match: re.Match[str]) -> list[tuple[int, int, Period]]:
    """The period, or both ends of a run of years such as "FY19-22"."""
    part = _name_part(match["part"] or match["spelled"] or match["last_part"] or match["last_spelled"])
    is_fiscal = bool(_FISCAL.search(match[0]))
    group = next((name for name in ("year", "short_year", "spelled_year", "first_year") if match[name]), None)
    if group is None:
        return [(*match.span(), Period(None, part, is_fiscal))]
    first, *rest = _DIGITS.finditer(match.string, *match.span(group))
    year = _full_year(first[0], _FIRST_YEAR_OF_TWO_DIGITS)
    last_year = _full_year(rest[0][0], year) if rest else year
    if last_year - year in (0, 1) and "years" not in match[group].lower():
        return [(*match.span(), Period(last_year, part, is_fiscal))]
    opening = (match.start(), first.end(), Period(year, part, is_fiscal))
    if not rest:
        return [opening]
    last_year = _full_year(rest[0][0], _FIRST_YEAR_OF_TWO_DIGITS)
    return [opening, (rest[0].start(), match.end(), Period(last_year, part, is_fiscal))]


def _full_year(digits: str, earliest: int) -> int:
    return int(digits) if len(digits) == 4 else earliest + (int(digits) - earliest) % 100


def _name_part(written: str | None) -> str | None:
    if written is None:
        return None
    written = written.lower()
    number = _SPELLED_NUMBERS.get(written[:3]) or next(filter(str.isdecimal, written))
    return ("Q" if "q" in written else "H") + number
