"""Raised and lowered text, written so that it can't fuse with the figure before it."""

import re
from typing import Final

_RAISED: Final = str.maketrans("0123456789+-−–()[],", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾⁽⁾ ")
_LOWERED: Final = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LEVEL: Final = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉⁄", "01234567890123456789/")
_NUMERIC: Final = re.compile(r"[-−–+()\[\], ]*\d[-−–+()\[\], \d]*|[-−–+]")
_ORDINAL_ENDING: Final = re.compile(r"st|nd|rd|th|er|ème", re.IGNORECASE)
_FRACTION: Final = re.compile(r"[⁰¹²³⁴-⁹]+[/⁄][₀-₉]+")
# From 10 to 39, it is as likely a footnote.
_RAISED_CENTS: Final = re.compile(r"([$£€]\d{1,4})\.?([⁰⁴-⁹][⁰¹²³⁴-⁹])(?![⁰¹²³⁴-⁹])")
_SQUARED_MONEY: Final = re.compile(r"([$£€] ?\d[\d,.]* ?m)([²³])")


def superscript(text: str) -> str:
    """Digits as Unicode's raised ones, which serve for 10⁶, m² and a footnote's mark alike."""
    mark = text.strip()
    if _NUMERIC.fullmatch(mark):
        return text.translate(_RAISED)
    if _ORDINAL_ENDING.fullmatch(mark) or not any(map(str.isalnum, mark)):
        return text
    # A raised "b" or "m" is no billion or million.
    return f" ({mark.strip('()[]')}) "


def subscript(text: str) -> str:
    return text.translate(_LOWERED)


def tidy(text: str) -> str:
    """With single blanks, no invisible breaks, and what raised digits mean beside their neighbours."""
    text = re.sub("[\u00ad\u200b\u2060\ufeff]", "", text).replace("\u2011", "-")
    text = _FRACTION.sub(lambda fraction: " " + fraction[0].translate(_LEVEL), text)
    text = _RAISED_CENTS.sub(lambda price: f"{price[1]}.{price[2].translate(_LEVEL)}", text)
    return re.sub(r" {2,}", " ", _SQUARED_MONEY.sub(r"\1⁽\2⁾", text)).strip(" \n")
