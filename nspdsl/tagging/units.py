"""Currencies, percentages and measures, and the ways of writing them."""

from typing import Final, NamedTuple

from nspdsl.tagging.tokens import Tokens, word_set

PERCENT: Final = "percent"

_SIGNS: Final = {
    "$": "USD", "£": "GBP", "€": "EUR", "¥": "JPY", "₹": "INR", "₩": "KRW", "₽": "RUB", "₱": "PHP",
    "₦": "NGN", "₪": "ILS", "₺": "TRY", "₫": "VND", "฿": "THB", "₴": "UAH",
}  # fmt: skip
_DOLLAR_PREFIXES: Final = {
    "US": "USD", "C": "CAD", "CA": "CAD", "CAN": "CAD", "CDN": "CAD", "A": "AUD", "AU": "AUD", "NZ": "NZD",
    "HK": "HKD", "S": "SGD", "SG": "SGD", "NT": "TWD", "R": "BRL", "MX": "MXN", "MEX": "MXN",
}  # fmt: skip
_ISO_CODES: Final = frozenset(_SIGNS.values()) | word_set(
    "CAD AUD NZD HKD SGD TWD BRL MXN CNY CHF SEK NOK DKK PLN CZK HUF ZAR PKR IDR MYR AED SAR EGP KES"
)
_CODES: Final = {code: code for code in _ISO_CODES} | {"Rs": "INR", "rs": "INR", "RS": "INR", "RMB": "CNY"}

# Each entry is a unit, then its other spellings. A plural in -s goes without saying for whole words.
_CURRENCY_NAMES: Final = """
    USD: dollar, buck, us dollar, u . s . dollar, american dollar; CAD: canadian dollar;
    AUD: australian dollar; NZD: new zealand dollar; HKD: hong kong dollar; SGD: singapore dollar;
    GBP: sterling, pound sterling, pounds sterling, british pound, quid; EUR: euro; JPY: yen, japanese yen;
    CNY: yuan, renminbi, chinese yuan; INR: rupee, indian rupee; PKR: pakistani rupee; RUB: rouble, ruble;
    CHF: swiss franc; MXN: mexican peso; PHP: philippine peso; KRW: korean won; ZAR: rand; NGN: naira;
    THB: baht; PLN: zloty; ILS: shekel
"""
_MEASURE_NAMES: Final = """
    yard: yarder, yd, yds; foot: feet, footer, ft; inch: inches; mile: miler, mi; nautical mile: nmi;
    kilometre: kilometer, km, kms; metre: meter, m; centimetre: centimeter, cm; millimetre: millimeter, mm;
    square kilometre: square kilometer, square km, sq km, sq . km, km ², km 2; acre; hectare: ha;
    square mile: sq mi, sq . mi, sq mile, mi ²; square metre: square meter, sq m, m ², m 2;
    square foot: square feet, sq ft, sq . ft, ft ²; square yard; square inch: square inches;
    cubic metre: cubic meter, m ³; cubic foot: cubic feet; litre: liter; millilitre: milliliter, ml;
    gallon: gal; quart; pint; cup; tablespoon: tbsp; teaspoon: tsp; barrel;
    kilogram: kilogramme, kilo, kg, kgs; gram: gramme, g; milligram: mg; pound: pounder, lb, lbs; ounce: oz;
    ton; tonne: metric ton, metric tonne; millisecond: ms; second: sec, secs; minute: min, mins;
    hour: hr, hrs, h; day; week; month; year: yr, yrs; decade; century: centuries;
    mile per hour: miles per hour, miles an hour, mph; knot;
    kilometre per hour: kilometres per hour, kilometers per hour, kilometer per hour, km / h, kph, kmh;
    degree: °; degree Celsius: degrees celsius, degrees c, ° c, ℃;
    degree Fahrenheit: degrees fahrenheit, degrees f, ° f, ℉;
    watt; kilowatt: kw; megawatt: mw; gigawatt: gw; kilowatt-hour: kilowatt - hour, kilowatt hour, kwh; volt;
    calorie; byte; kilobyte: kb; megabyte: mb; gigabyte: gb; terabyte: tb;
    point: pointer, pt, pts; basis point: bps; cent: ¢; penny: pence, p; peso; franc
"""
_PERCENT_NAMES: Final = """
    percent: %, per cent, per - cent, pct, pc, percentage, percentage point, percentage - point
"""


class Unit(NamedTuple):
    """A unit and the token on its far side from the number."""

    name: str
    edge: int


def _spellings(table: str) -> dict[tuple[str, ...], str]:
    spellings = {}
    for entry in table.split(";"):
        name, _, others = entry.strip().partition(":")
        for spelling in filter(None, [name.lower(), *others.split(",")]):
            *start, last = spelling.split()
            spellings[(*start, last)] = name
            if len(last) > 3 or last in ("day", "cup", "ton"):
                spellings[(*start, last + "s")] = name
    return spellings


_UNITS: Final = (
    _spellings(_CURRENCY_NAMES)
    | _spellings(_MEASURE_NAMES)
    | _spellings(_PERCENT_NAMES)
    | {(sign,): code for sign, code in _SIGNS.items()}
)
_FIRST_WORDS: Final = frozenset(spelling[0] for spelling in _UNITS)
_LONGEST: Final = max(map(len, _UNITS))


def is_currency(unit: str | None) -> bool:
    return unit in _ISO_CODES


def is_currency_sign(word: str) -> bool:
    return word in _SIGNS


def unit_at(tokens: Tokens, index: int) -> Unit | None:
    """The unit whose name starts at the token."""
    if (code := tokens.written(index)) in _ISO_CODES:
        # In "2019 USD 5 million" the code belongs to the next number.
        return None if tokens.is_digits(index + 1) else Unit(code, index + 1)
    if tokens.words[index] not in _FIRST_WORDS:
        return None
    for stop in range(index + _LONGEST, index, -1):
        name = _UNITS.get(tuple(tokens.words[index:stop]))
        if name is not None and _is_meant(tokens, index, stop):
            return Unit(name, stop)
    return None


def _is_meant(tokens: Tokens, index: int, stop: int) -> bool:
    last = tokens.words[stop - 1]
    if last == "2":  # "km2", but not "5 km 2 days later"
        return tokens.is_glued(stop - 1)
    if last in _SIGNS:  # in "2019 $5" the sign belongs to the next number
        return not tokens.words[stop][-1:].isdecimal()
    if last == "second":  # "two second-half goals"
        following = tokens.words[tokens.skip_hyphen(stop)]
        return following not in ("half", "quarter", "place", "round", "period", "class", "hand", "grade")
    if stop - index == 1 and len(last) == 1 and last.isalpha():  # "5G" is a name, and "5 p. 12" a page
        return tokens.written(index).islower() and (last != "p" or tokens.is_glued(index))
    return True


def currency_before(tokens: Tokens, index: int) -> Unit | None:
    """The currency whose sign or code ends just before the token: "$", "C$", "Rs.", "USD"."""
    last = index - 1
    word = tokens.words[last]
    if word == "$":
        prefix = tokens.written(last - 1)
        if prefix in _ISO_CODES:
            return Unit(prefix, last - 1)
        if prefix.upper() in _DOLLAR_PREFIXES and (tokens.is_glued(last) or prefix == "US"):
            return Unit(_DOLLAR_PREFIXES[prefix.upper()], last - 1)
    if word in _SIGNS:
        return Unit(_SIGNS[word], last)
    if word == "." and tokens.words[last - 1] == "rs":
        last -= 1
    code = _CODES.get(tokens.written(last))
    return Unit(code, last) if code else None
