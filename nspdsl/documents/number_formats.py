"""A spreadsheet's number, date or time, written after its format but never as another value."""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import Final

_TOKEN: Final = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|e[+-]0+|.', re.IGNORECASE | re.DOTALL)
_CONDITION: Final = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[\d.]+)\]")
_COMPARISONS: Final = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_SCALES: Final = "", " thousand", " million", " billion", " trillion"
_SCALE_LETTERS: Final = re.compile(
    r"^\s*(?:thousands?|[mbt]r?illions?|k|mm|mn|mio|bn|tn|[mbt])\b", re.IGNORECASE
)
_ARROWS: Final = "▲▼△▽↑↓ "
_CURRENCY: Final = re.compile(r"(?:[A-Z]{0,3}[$£€¥₹₩₽₱₦₪₺₫฿₴]|[A-Z]{3}) ?")
_MONTHS: Final = "January February March April May June July August September October November December"
# A value with more digits is a quotient that never ended, and only its format says where to stop.
_EXACT_DIGITS: Final = 12
_WIDE: Final = Context(prec=400, rounding=ROUND_HALF_UP)


def as_displayed(value: float, number_format: str) -> str:
    number = Decimal(f"{value:.15g}") if isinstance(value, float) else Decimal(value)
    tokens, is_signed = _section(number, number_format)
    places = [i for i, token in enumerate(tokens) if token in "0#?@" or token.lower() == "general"]
    if not places:
        return _literal(tokens).strip()
    before, pattern, after = tokens[: places[0]], tokens[places[0] : places[-1] + 1], tokens[places[-1] + 1 :]
    if number == 0 and set(pattern) == {"?"}:
        return _literal(before + after).strip()
    if before[-1:] == ["."]:
        before, pattern = before[:-1], [".", *pattern]
    commas = min(len(after) - len("".join(t if t == "," else "x" for t in after).lstrip(",")), 4)
    prefix, suffix = _literal(before).lstrip(), _literal(after[commas:]).rstrip()
    if commas:
        # In words, so that the amount is right with or without "in thousands" above it.
        suffix = _SCALES[commas] + _SCALE_LETTERS.sub("", suffix)
    is_scientific = any(re.fullmatch(r"[eE][+-]0+", token) for token in tokens)
    size = abs(number).scaleb(2 * tokens.count("%") - 3 * commas)
    digits = f"{size.normalize():E}" if is_scientific else _digits(size, pattern)
    # A format may show a negative number by its colour alone.
    needs_sign = number < 0 and (is_signed or not re.search(r"[-−(]", prefix))
    if not needs_sign:
        return prefix + digits + suffix
    # Before anything but a currency, a minus would be taken for a dash.
    prefix = prefix.strip(_ARROWS) if prefix[:1] in _ARROWS else prefix
    sign = f"-{prefix}" if not prefix or _CURRENCY.fullmatch(prefix) else f"{prefix.rstrip()} -"
    return sign + digits + suffix.removesuffix("-")


def format_moment(value: date | time | timedelta, number_format: str) -> str:
    """The fields that the format shows, in a form that can't be misread as 01/02/24 can."""
    letters = "".join(token for token in _sections(number_format)[0] if len(token) == 1).lower()
    letters = re.sub("am/pm|a/p", "", letters)
    if isinstance(value, time) and "h" not in letters and "s" in letters:
        value = datetime.combine(date.min, value) - datetime.min
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(value).total_seconds(), 60)
        lengths = zip((*divmod(minutes, 60), round(seconds, 3)), ("h", "min", "s"), strict=True)
        written = " ".join(f"{length:.12g} {unit}" for length, unit in lengths if length)
        return "-" * (value < timedelta()) + (written or "0 min")
    shown = []
    if isinstance(value, date) and (re.search("[dy]|mmm", letters) or "h" not in letters):
        month = _MONTHS.split()[value.month - 1]
        if re.match("y+-mm?-d", "".join(map(_plain, _sections(number_format)[0])).lower()):
            shown.append(f"{value:%Y-%m-%d}")
        elif "d" in letters or not re.search("[my]", letters):
            shown.append(f"{value.day} {month} {value.year}")
        else:
            shown.append(f"{month} {value.year}" if "m" in letters else str(value.year))
    if isinstance(value, time) or (isinstance(value, datetime) and "h" in letters):
        clock = f"{value:%M:%S}" if value.second else f"{value:%M}"
        if "am/pm" in number_format.lower():
            shown.append(f"{value.hour % 12 or 12}:{clock} {'AM' if value.hour < 12 else 'PM'}")
        else:
            shown.append(f"{value.hour:02}:{clock}")
    return " ".join(shown)


@lru_cache(maxsize=256)
def _sections(number_format: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections[:3]


def _section(number: Decimal, number_format: str) -> tuple[list[str], bool]:
    """The part of the format for this number, and whether it leaves the minus sign to be added."""
    sections = _sections(number_format)
    conditions = [_CONDITION.search("".join(section)) for section in sections]
    if any(conditions):
        for section, condition in zip(sections, conditions, strict=True):
            if not condition or _COMPARISONS[condition[1]](number, Decimal(condition[2])):
                return section, False
        return ["General"], True
    index = 1 if number < 0 else 2 if number == 0 else 0
    if index >= len(sections) or "@" in sections[index]:
        index = 0
    return sections[index], index == 0


def _plain(token: str) -> str:
    """What a token shows by itself."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*" or re.fullmatch(r"[eE][+-]0+", token):
        return ""
    return token[1:-1] if token[0] == '"' else token[-1]


def _literal(tokens: list[str]) -> str:
    return "".join(map(_plain, tokens))


def _digits(size: Decimal, pattern: list[str]) -> str:
    whole, _, fraction = "".join(token for token in pattern if token in "0#?.,/").partition(".")
    size = size.normalize()
    if not whole + fraction or "/" in whole:
        return (
            f"{Context(prec=_EXACT_DIGITS).normalize(size) if size != size.to_integral_value() else size:f}"
        )
    if size != size.to_integral_value() and len(size.as_tuple().digits) > _EXACT_DIGITS:
        rounded = _WIDE.quantize(size, Decimal(1).scaleb(-len(fraction)))
        size = rounded.normalize() or Context(prec=2).normalize(size)
    places = max(fraction.count("0"), -int(size.as_tuple().exponent))
    if "," in whole or "\\," in pattern or places or {" ", "\\ "} & set(pattern):
        return f"{size:{',' * (',' in _literal(pattern))}.{places}f}"
    # A postcode or a phone number has its zeros and dashes.
    digits, written = list(f"{size:f}"), []
    for token in reversed(pattern):
        written.append(
            (digits.pop() if digits else "0" * (token == "0")) if token in "0#?" else _plain(token)
        )
    return "".join(digits + written[::-1]).rstrip(".") or "0"
