"""Reads the scale that a caption or a header gives its amounts: "(in millions)", "£'000", "($m)"."""

import re
from collections.abc import Iterable
from typing import Final, NamedTuple

from nspdsl.tagging.currencies import currency_before
from nspdsl.tagging.tokens import Tokens
from nspdsl.tagging.units import is_currency, unit_at
from nspdsl.text.words import Span

_FACTORS: Final = {
    **dict.fromkeys(["thousand", "000", "k", "t"], 10**3),
    **dict.fromkeys(["lakh", "lac"], 10**5),
    **dict.fromkeys(["million", "m", "mn", "mm", "mio", "mln", "mil"], 10**6),
    **dict.fromkeys(["crore", "cr"], 10**7),
    **dict.fromkeys(["billion", "b", "bn"], 10**9),
    **dict.fromkeys(["trillion", "tn"], 10**12),
}
_SIGN: Final = (
    r"(?:(?-i:[A-Z]{0,3})[$£€¥₹₩₽₦]|\bRs\.?"
    r"|(?<![a-z])(?-i:[A-Z]{3}|RM|KSh|R(?=m\b|bn\b|['’]000| [mb]illion)))"
)
_THINGS: Final = r"[a-z]{2,12}(?:[ ][a-z]{2,12})?"
_NAME: Final = (
    r"(?:[\w.]{1,10}[ ]){0,2}?(?:dollars|euros?|pounds|sterling|yen|yuan|rupees|francs|kron[aeo]r|ringgit"
    r"|rand|shillings|pesos|reais|won|naira|baht|rupiah|dirhams|riyals|z[lł]otys?|lira|renminbi|ro?ubles)"
)
_WORD: Final = r"(?:thousand|million|billion|trillion|lakh|lac|crore)s?\b"
_ZEROS: Final = r"['’‘]?000(?:['’]?s)?(?![\d]|[.,]\d)"
_LETTERS: Final = r"(?:m(?:n|m|io|ln|il)?|bn?|k|cr|tn)\b(?![-&])"
_SCALE: Final = re.compile(
    rf"""
      (?:(?P<lead>{_SIGN}|\b{_NAME}),?[ ])? \bin[ ]{{1,2}}(?P<plain>{_WORD}|{_ZEROS})
        (?:[ ](?:of[ ])?(?P<trail>{_NAME}|{_SIGN}(?![a-z])|(?<=of[ ]){_THINGS}(?=[)\n])))?
    | (?<![\d.])(?:(?<![\d.,]{{5}}[ ])|(?<=\b20\d\d,[ ])) (?P<sign>{_SIGN}) [ ]?[('’]?
        (?P<signed>{_WORD}|{_ZEROS}|{_LETTERS}) (?![ ]\d(?!\d{{3}}\b))
    | (?:(?<=[(\[])(?P<opened>) | \A | (?<=\n\n) | (?<=[a-z],[ ])) (?P<bare>{_WORD}|{_ZEROS})
        (?:[ ](?:of[ ])?(?P<named>{_NAME}|{_SIGN}|(?(opened){_THINGS}|(?!))))?
        (?=[)\]]|[ ]*$|(?(opened)(?:,|[ ]unless|[ ]except)|(?!)))
    | (?<![\d.][ ])(?<!\w) (?-i:(?P<prefix>[kKTM])(?P<code>[A-Z]{{3}})) \b(?![ ]?\d)
    | \b(?:number|no\.?|shares|units)[ ]\(?(?:1,(?=000\)))?(?P<counted>{_WORD}|{_ZEROS}|m$)
    """,
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
# A quick test, since the full pattern is slow to try at every character.
_CUE: Final = re.compile(
    r"thousand|illion|lakh|lac|crore|000|[$£€¥₹₩₽₦]|(?-i:[A-Z]{3})|\bRs|\bm$|(?-i:\bR(?:m|bn|M)\b)",
    re.IGNORECASE,
)
_ENDS_A_STATEMENT: Final = re.compile(
    r"\s*(?:[)\].,:;|*]|$|except|unless|and\b|of (?:shares|units)|for\b)", re.MULTILINE
)
_OF_SHARES: Final = re.compile(r"\bshares?\b(?!.*\b(?:dollars|amounts in)\b)[^;()]{0,60}$", re.IGNORECASE)
_BUT_SHARES: Final = re.compile(
    r"[^()]{0,20}\bexcept\b[^()]{0,60}?(?<!per[ -])\bshares?\b(?! price)", re.IGNORECASE
)
# The scale of "88 DKKm" and "DKKm (12.5)" is that amount's own. "Note 3 £m" and "March 31 £m" are headers.
_AMOUNT_BEFORE: Final = re.compile(r"(?:^|[:;,] |\b[a-z]++ )\d{1,3}(?:[.,]\d++)? \Z")
_AMOUNT_AFTER: Final = re.compile(r" ?\(\d{1,3}(?:[.,]\d++)++\)")
_REACH: Final = 100


class Scale(NamedTuple):
    """`shares` is the factor for counts of shares, which a statement often sets apart."""

    span: Span
    factor: int
    currency: str | None
    shares: int


def find_scales(text: str, start: int = 0, end: int | None = None) -> list[Scale]:
    """The statements of a scale in a stretch of text. "Dollars in millions, shares in thousands" is one."""
    scales: list[Scale] = []
    piece = text[start:end]
    for found in _SCALE.finditer(piece) if _CUE.search(piece) else ():
        currency = _currency(next(filter(None, found.group("lead", "trail", "sign", "named", "code")), ""))
        is_open = found["plain"] and not found["trail"] and not _ENDS_A_STATEMENT.match(piece, found.end())
        if is_open or ((found["sign"] or found["code"]) and currency is None):
            continue
        if found["sign"] and (
            _AMOUNT_BEFORE.search(piece, max(found.start() - _REACH, 0), found.start())
            or _AMOUNT_AFTER.match(piece, found.end())
        ):
            continue
        word = next(filter(None, found.group("plain", "signed", "bare", "prefix", "counted")))
        factor = _FACTORS[word.lower().strip("'’‘").removesuffix("s").rstrip("'’")]
        span = Span(start + found.start(), start + found.end())
        gap = text[scales[-1].span.end : span.start] if scales else None
        if (
            gap is not None
            and len(gap) < _REACH
            and ")" not in gap
            and _OF_SHARES.search(gap)
            and not currency
        ):
            scales[-1] = scales[-1]._replace(span=Span(scales[-1].span.start, span.end), shares=factor)
            continue
        is_of_money = currency is not None and not re.match(r",? and shares", piece[found.end() :][:12])
        excepts = is_of_money or _BUT_SHARES.match(piece, found.end(), found.end() + _REACH)
        scales.append(Scale(span, factor, currency, 1 if excepts else factor))
    return scales


def without_scales(text: str, scales: Iterable[Scale], offset: int = 0) -> str:
    """The text with tabs over the statements, so that "€ million" is no figure and "2025 £m" no amount."""
    parts, done = [], 0
    for start, end in (scale.span for scale in scales):
        parts += [text[done : start - offset], "\t" * (end - start)]
        done = end - offset
    return "".join(parts) + text[done:]


def _currency(words: str) -> str | None:
    """Or the unit of a measure, as in "(million litres)"."""
    tokens = Tokens("ZAR" if words == "R" else words)
    if before := currency_before(tokens, tokens.count):
        return before.name
    units = [unit.name for index in range(tokens.count) if (unit := unit_at(tokens, index))]
    return next(filter(is_currency, units), units[0] if units and not words.isupper() else None)
