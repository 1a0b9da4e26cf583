"""The signs, codes and letters that stand for money: "$", "C$", "USD", "KSh", "DKKm"."""

import re
from typing import Final, NamedTuple

from nspdsl.tagging.tokens import Tokens, word_set

SIGNS: Final = {
    "$": "USD", "£": "GBP", "€": "EUR", "¥": "JPY", "₹": "INR", "₩": "KRW", "₽": "RUB", "₱": "PHP",
    "₦": "NGN", "₪": "ILS", "₺": "TRY", "₫": "VND", "฿": "THB", "₴": "UAH", "₵": "GHS", "₡": "CRC",
    "₸": "KZT", "৳": "BDT", "₨": "INR",
}  # fmt: skip
# Codes that more often mean something else are left out: COP 26, IRR 12%, CRC 32.
ISO_CODES: Final = frozenset(SIGNS.values()) | word_set(
    "CAD AUD NZD HKD SGD TWD BRL MXN CNY CHF SEK NOK DKK PLN CZK HUF ZAR PKR IDR MYR AED SAR EGP KES "
    "ARS CLP LKR NPR QAR KWD BHD OMR JOD TZS UGX ETB BGN ISK RSD XOF XAF IQD DZD TND ZMW RWF MMK"
)
CODES: Final = {code: code for code in ISO_CODES - {"CRC"}} | {"RMB": "CNY"}
_DOLLAR_PREFIXES: Final = {
    "US": "USD", "C": "CAD", "CA": "CAD", "CAN": "CAD", "CDN": "CAD", "A": "AUD", "AU": "AUD", "NZ": "NZD",
    "HK": "HKD", "S": "SGD", "SG": "SGD", "NT": "TWD", "R": "BRL", "MX": "MXN", "MEX": "MXN",
}  # fmt: skip
_WITH_A_DOT: Final = {"Rs": "INR", "rs": "INR", "RS": "INR", "Fr": "CHF", "SFr": "CHF", "Rp": "IDR"}
_LETTERS: Final = CODES | _WITH_A_DOT | {
    "Rmb": "CNY", "RM": "MYR", "KSh": "KES", "Ksh": "KES", "KSH": "KES", "TSh": "TZS", "Tsh": "TZS",
    "USh": "UGX", "Ush": "UGX", "Tk": "BDT", "Dh": "AED", "Dhs": "AED", "NIS": "ILS", "Php": "PHP",
    "Sfr": "CHF", "SKr": "SEK", "NKr": "NOK", "DKr": "DKK",
}  # fmt: skip
# One letter is a currency only before what is plainly an amount: "N4.5 trillion", but not "N95".
_INITIALS: Final = {"N": "NGN", "R": "ZAR", "P": "PHP"}
_PLAIN_AMOUNT: Final = re.compile(
    r"\d{1,3}(?:(?:,\d{3})+|(?:[ ]\d{3})*[ ]\d[05]0)(?!\d)"
    r"|\d++\.\d\d(?![\w.]\d)|\d++ (?:per|an?|each) "
    r"|\d++(?:[.,]\d++)?(?:[ -]?(?:[mb]|tr)illion|(?:m|mn|bn|tn|trn)\b)"
)
_SCALES_BEFORE: Final = {"k": 10**3, "K": 10**3, "T": 10**3, "m": 10**6, "M": 10**6, "B": 10**9}
_SCALES_AFTER: Final = {"k": 10**3, "m": 10**6, "mn": 10**6, "mm": 10**6, "bn": 10**9}


class Currency(NamedTuple):
    """An ISO code, the token on its far side from the number, and the scale that is written into it."""

    name: str
    edge: int
    scale: int = 1


def currency_before(tokens: Tokens, index: int) -> Currency | None:
    """The currency whose sign or code ends just before the token: "$", "C$", "Rs.", "USD", "DKKm"."""
    last = index - 1
    word = tokens.words[last]
    if word == "$":
        prefix = tokens.written(last - 1)
        if prefix in ISO_CODES:
            return Currency(prefix, last - 1)
        if prefix.upper() in _DOLLAR_PREFIXES and (tokens.is_glued(last) or prefix == "US"):
            return Currency(_DOLLAR_PREFIXES[prefix.upper()], last - 1)
    if word in SIGNS:
        return Currency(SIGNS[word], last)
    if word == "." and tokens.written(last - 1) in _WITH_A_DOT:
        last -= 1
    written = tokens.written(last)
    if written in _LETTERS:
        return Currency(_LETTERS[written], last)
    if written in _INITIALS and tokens.is_glued(index):
        is_amount = _PLAIN_AMOUNT.match(tokens.text, tokens.starts[index])
        return Currency(_INITIALS[written], last) if is_amount else None
    first = last - 1 if tokens.words[last - 1] in SIGNS else last
    if first == last and (len(written) < 4 or written[1:].islower()):
        return None
    scaled = scaled_currency_at(tokens, first)
    # Before a year or a wide gap it heads a column: "DKKm 2023 2022".
    if scaled is None or scaled.edge != index or tokens.is_year(index) or tokens.gap(index) > 1:
        return None
    return scaled._replace(edge=first)


def scaled_currency_at(tokens: Tokens, index: int) -> Currency | None:
    """The currency and scale that start at the token as one word: "MEUR", "DKKm", "£m"."""
    written = tokens.written(index)
    if written in SIGNS:
        scale = _SCALES_AFTER.get(tokens.words[index + 1]) if tokens.is_glued(index + 1) else None
        return Currency(SIGNS[written], index + 2, scale) if scale else None
    if written[1:] in CODES and written[0] in _SCALES_BEFORE:
        return Currency(CODES[written[1:]], index + 1, _SCALES_BEFORE[written[0]])
    if written[:3] in CODES and written[3:] in _SCALES_AFTER:
        return Currency(CODES[written[:3]], index + 1, _SCALES_AFTER[written[3:]])
    return None
