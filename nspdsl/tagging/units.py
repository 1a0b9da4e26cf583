"""Currencies, percentages and measures, and the ways of writing them."""

from typing import Final, NamedTuple

from nspdsl.tagging.currencies import CODES, ISO_CODES, SIGNS, currency_before, scaled_currency_at
from nspdsl.tagging.identifiers import HIDDEN
from nspdsl.tagging.tokens import Tokens, word_set

PERCENT: Final = "percent"

# Each entry is a unit, then its other spellings. A plural in -s goes without saying for whole words.
_CURRENCY_NAMES: Final = """
    USD: dollar, buck, us dollar, u . s . dollar, american dollar; CAD: canadian dollar;
    AUD: australian dollar; NZD: new zealand dollar; HKD: hong kong dollar; SGD: singapore dollar;
    GBP: sterling, pound sterling, pounds sterling, british pound, quid; EUR: euro; JPY: yen, japanese yen;
    CNY: yuan, renminbi, chinese yuan; INR: rupee, indian rupee; PKR: pakistani rupee; RUB: rouble, ruble;
    CHF: swiss franc; MXN: mexican peso; PHP: philippine peso; KRW: korean won; ZAR: rand; NGN: naira;
    THB: baht; PLN: zloty; ILS: shekel; SEK: swedish krona, swedish kronor; CZK: kč; HUF: forint;
    NOK: norwegian krone, norwegian kroner; DKK: danish krone, danish kroner; MYR: ringgit; IDR: rupiah;
    BRL: reais, brazilian real; TRY: turkish lira; KES: kenyan shilling; BDT: taka; GHS: cedi; UAH: hryvnia;
    AED: uae dirham; SAR: saudi riyal; EGP: egyptian pound; TWD: taiwan dollar; PLN: zł, złoty
"""
_MEASURE_NAMES: Final = """
    yard: yarder, yd, yds; foot: feet, footer, ft; inch: inches; mile: miler, mi; nautical mile: nmi;
    kilometre: kilometer, km, kms; metre: meter, m; centimetre: centimeter, cm; millimetre: millimeter, mm;
    square kilometre: square kilometer, square km, sq km, sq . km, km ², km 2; acre; hectare: ha;
    square mile: sq mi, sq . mi, sq mile, mi ²; square metre: square meter, sq m, m ², m 2;
    square foot: square feet, sq ft, sq . ft, ft ²; square yard; square inch: square inches;
    cubic metre: cubic meter, m ³, m 3, cbm; cubic foot: cubic feet, cu ft, ft ³;
    litre: liter; millilitre: milliliter, ml;
    gallon: gal; quart; pint; cup; tablespoon: tbsp; teaspoon: tsp; barrel;
    kilogram: kilogramme, kilo, kg, kgs; gram: gramme, g; milligram: mg; pound: pounder, lb, lbs; ounce: oz;
    ton; tonne: metric ton, metric tonne; millisecond: ms; second: sec, secs; minute: min, mins;
    hour: hr, hrs, h; day; week; month; year: yr, yrs; decade; century: centuries;
    mile per hour: miles per hour, miles an hour, mph; knot;
    kilometre per hour: kilometres per hour, kilometers per hour, kilometer per hour, km / h, kph, kmh,
    km per hour, km an hour, kmph;
    degree: °; degree Celsius: degrees celsius, degrees c, ° c, ℃;
    degree Fahrenheit: degrees fahrenheit, degrees f, ° f, ℉;
    watt; kilowatt: kw; megawatt: mw; gigawatt: gw; kilowatt-hour: kilowatt - hour, kilowatt hour, kwh; volt;
    calorie; byte; kilobyte: kb; megabyte: mb; gigabyte: gb; terabyte: tb;
    point: pointer, pt, pts; basis point: bps, basis - point; cent: ¢; penny: pence, p; peso; franc;
    micrometre: micrometer, micron; nanometre: nanometer; square centimetre: square centimeter, cm ², cm 2;
    square millimetre: mm ², mm 2; cubic centimetre: cubic centimeter, cm ³, cm 3, cc; square foot: sqft;
    square metre: sqm; decilitre: deciliter, dl; centilitre: centiliter, cl; microlitre: microliter;
    hectolitre: hectoliter; fluid ounce: fl oz, fl . oz; barrel: bbl, bbls; microgram: mcg; nanogram;
    kilotonne; megatonne; gigatonne; microsecond; nanosecond; millisecond: msec; week: wk, wks; month: mths;
    milliwatt; terawatt; horsepower: hp; watt-hour: watt - hour, watt hour;
    megawatt-hour: megawatt - hour, megawatt hour, mwh; gigawatt-hour: gigawatt - hour, gigawatt hour, gwh;
    terawatt-hour: terawatt - hour, terawatt hour, twh; joule; kilojoule: kj; megajoule; gigajoule;
    kilocalorie: kcal; therm; British thermal unit: btu; millivolt; kilovolt: kv; ampere: amp, amps;
    milliampere; ohm: ω; hertz: hz; kilohertz: khz; megahertz: mhz; gigahertz: ghz; kilopascal: kpa;
    megapascal: mpa; hectopascal: hpa; millibar: mbar; millimetre of mercury: mmhg, mm hg;
    pound per square inch: pounds per square inch, psi; newton metre: newton meter, newton - metre, n · m;
    lumen; lux; decibel; kelvin; kilonewton; millisievert;
    petabyte; kibibyte: kib; mebibyte: mib; gibibyte: gib; tebibyte: tib;
    kilobit: kbit; megabit: mbit; gigabit: gbit; kilobit per second: kbps; megabit per second: mbps;
    gigabit per second: gbps; millimole: mmol; micromole: µmol, μmol, umol; nanomole: nmol; picomole: pmol;
    milliequivalent: meq; international unit: iu; part per million: parts per million, ppm;
    part per billion: parts per billion, ppb; beat per minute: beats per minute, bpm;
    revolution per minute: revolutions per minute, rpm; mile per gallon: miles per gallon, mpg
"""
# These mean a unit only in this case: "mW" is no "MW", and "BP" no "bp".
_SYMBOL_NAMES: Final = """
    micrometre: µm μm; litre: L l; microlitre: µL μL uL µl μl; femtolitre: fL; hectolitre: hL hl;
    microgram: µg μg ug; nanogram: ng; picogram: pg; tonne: t tCO; kilotonne: kt ktCO; megatonne: Mt MtCO;
    gigatonne: Gt GtCO; knot: kts; second: s; microsecond: µs μs; nanosecond: ns; watt: W; milliwatt: mW;
    terawatt: TW; watt-hour: Wh; megajoule: MJ; gigajoule: GJ; calorie: cal; volt: V; millivolt: mV;
    milliampere: mA; ampere-hour: Ah; milliampere-hour: mAh; pascal: Pa; bar: bar; newton metre: Nm;
    kilonewton: kN; lumen: lm; lux: lx; decibel: dB; millisievert: mSv; petabyte: PB; mole: mol;
    milli-international unit: mIU; basis point: bp; percent: pp ppt ppts; nanometre: nm; joule: J;
    ampere: A; microsecond: us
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
            if len(last) > 3 or last in ("day", "cup", "ton", "ohm"):
                spellings[(*start, last + "s")] = name
    return spellings


_UNITS: Final = (
    _spellings(_CURRENCY_NAMES)
    | _spellings(_MEASURE_NAMES)
    | _spellings(_PERCENT_NAMES)
    | {(sign,): code for sign, code in SIGNS.items()}
)
_SYMBOLS: Final = {
    symbol: name.strip()
    for name, _, symbols in (entry.partition(":") for entry in _SYMBOL_NAMES.split(";"))
    for symbol in symbols.split()
}
_ONLY_ABOVE_A_SLASH: Final = {"Kb": "kilobit", "Mb": "megabit", "Gb": "gigabit", "U": "enzyme unit"}
_ONLY_BELOW_A_SLASH: Final = {"d": "day", "mo": "month", "a": "year", "y": "year"}
# After any other, "per" mostly counts a thing of the story: "3 miles per day" is what she walks each day.
_MAKES_A_RATE_WITH_PER: Final = word_set("second litre decilitre millilitre") | {"cubic metre"}
# Prices and shares keep their unit, and "220°C/Gas 7" gives a choice.
_NEVER_A_RATE: Final = frozenset({PERCENT, "cent", "penny", "degree Celsius", "degree Fahrenheit"})
# Elsewhere these letters name a seat or a flat.
_SUBJECTS: Final = {
    "A": word_set("current fuse breaker circuit draws rated ma v volts amp amps"),
    "J": word_set("energy heat work kj mj joule joules"),
}
_AT_SEA: Final = word_set("knots kt kts sailed ship vessel aircraft flight offshore coast port airport range")
_REACH_OF_A_SUBJECT: Final = 10
_MOST_DIVISORS: Final = 2
_LONGEST_NUMBER: Final = 10
_FIRST_WORDS: Final = frozenset(spelling[0] for spelling in _UNITS)
_LONGEST: Final = max(map(len, _UNITS))


def is_currency(unit: str | None) -> bool:
    return unit in ISO_CODES


def is_currency_sign(word: str) -> bool:
    return word in SIGNS


def unit_at(tokens: Tokens, index: int) -> Unit | None:
    """The unit whose name starts at the token. A rate has its whole name, or is no unit: "kg/bag"."""
    unit = simple_unit_at(tokens, index)
    if unit is None or is_currency(unit.name) or unit.name in _NEVER_A_RATE:
        return unit
    for _ in range(_MOST_DIVISORS):
        link = unit.edge
        is_slash = tokens.links(link, ("/",))
        if tokens.words[link] not in ("/", "per"):
            break
        divisor = simple_unit_at(tokens, link + 1)
        if is_slash and divisor is None and tokens.written(link + 1) in _ONLY_BELOW_A_SLASH:
            divisor = Unit(_ONLY_BELOW_A_SLASH[tokens.written(link + 1)], link + 2)
        if divisor is None:
            # "L/100 km" and "mg/5 mL" are rates too, where "10 kg/22 lb" says one thing twice.
            below = tokens.words[link + 1]
            is_rate = below.isalpha() or below == "100" or unit.name in ("milligram", "microgram")
            return None if is_slash and is_rate else unit
        if tokens.words[link] == "per" and divisor.name not in _MAKES_A_RATE_WITH_PER:
            break
        unit = Unit(f"{unit.name} per {divisor.name}", divisor.edge)
    return unit


def simple_unit_at(tokens: Tokens, index: int) -> Unit | None:
    """The unit at the token, without what it may be divided by."""
    written = tokens.written(index)
    if written in CODES:
        return None if _belongs_to_next_number(tokens, index) else Unit(CODES[written], index + 1)
    if written in _ONLY_ABOVE_A_SLASH and tokens.links(index + 1, ("/",)):
        return Unit(_ONLY_ABOVE_A_SLASH[written], index + 1)
    if written in _SYMBOLS:
        return _read_symbol(tokens, index, written)
    if tokens.words[index] not in _FIRST_WORDS:
        return None
    for stop in range(index + _LONGEST, index, -1):
        name = _UNITS.get(tuple(tokens.words[index:stop]))
        if name is not None and _is_meant(tokens, index, stop):
            return Unit(name, stop)
    return None


def _read_symbol(tokens: Tokens, index: int, symbol: str) -> Unit | None:
    stop, is_glued = index + 1, tokens.is_glued(index)
    following = tokens.written(tokens.skip(stop, "."))
    if symbol.endswith("CO"):  # "tCO2e"
        return Unit(_SYMBOLS[symbol], tokens.skip(stop + 1, "e")) if following in ("2", "₂") else None
    if tokens.links(stop, ("'", "&")) or (tokens.links(stop, (".",)) and following.isalpha()):
        return None
    if not is_glued and (
        (tokens.links(stop, ("-",)) and not tokens.is_digits(stop + 1))  # "2 t-shirts"
        or (symbol in ("W", "V", "L", "Mt", "Pa") and following.istitle() and following != "The")  # "5 W Elm"
        or (symbol == "bar" and following.endswith("s") and len(following) > 3)  # "4 bar stools"
        or symbol == "pp"
        or (symbol == "s" and tokens.words[index - 1].endswith("0") and tokens.is_year(index - 1))
    ):
        return None
    if symbol == "pp" and len(tokens.words[index - 1]) > 2:  # a book's pages
        return None
    nearby = tokens.around(index, _REACH_OF_A_SUBJECT) if symbol in ("A", "J", "nm") else []
    if (symbol == "us" and not is_glued) or (symbol in _SUBJECTS and _SUBJECTS[symbol].isdisjoint(nearby)):
        return None
    if symbol == "nm" and not _AT_SEA.isdisjoint(nearby):
        return Unit("nautical mile", stop)
    is_wind = symbol == "kt" and any(word.startswith(("wind", "gust")) for word in tokens.around(index, 5))
    return Unit("knot" if is_wind else _SYMBOLS[symbol], stop)


def _is_meant(tokens: Tokens, index: int, stop: int) -> bool:
    last = tokens.words[stop - 1]
    if last in ("2", "3"):  # "km2", but not "5 km 2 days later"
        return tokens.is_glued(stop - 1)
    if last in SIGNS:
        heads_a_column = tokens.is_glued(stop) and tokens.words[stop][0] in ("'", HIDDEN)
        return not (
            heads_a_column or scaled_currency_at(tokens, index) or _belongs_to_next_number(tokens, index)
        )
    if tokens.written(index) == "PT":  # "10 PT sessions", "9:00 PT"
        return False
    if last == "second":  # "two second-half goals"
        following = tokens.words[tokens.skip_hyphen(stop)]
        return following not in ("half", "quarter", "place", "round", "period", "class", "hand", "grade")
    if stop - index == 1 and len(last) == 1 and last.isascii() and last.isalpha():
        # "5G" is a name, and "5 p. 12" a page.
        return tokens.written(index).islower() and (last != "p" or tokens.is_glued(index))
    return True


def _belongs_to_next_number(tokens: Tokens, index: int) -> bool:
    """True for the currency in "2019 USD 5 million" and "120 $(45)", but not in "3,50 € 7,00 €"."""
    following = tokens.words[index + 1]
    if following == "(" and tokens.words[index + 2][-1:].isdecimal() and not tokens.is_glued(index):
        return tokens.is_glued(index + 1) or tokens.words[index] in ("$", "£")
    if not following[-1:].isdecimal():
        return False
    if tokens.is_glued(index + 1):
        return True
    if currency_before(tokens, _start_of_number(tokens, index - 1)):
        return True
    ends_a_line = "\n" in tokens.text[tokens.ends[index] : tokens.starts[index + 1]]
    has_decimal_comma = tokens.words[index - 2] == "," and len(tokens.words[index - 1]) == 2
    return not (ends_a_line or has_decimal_comma or tokens.gap(index) < tokens.gap(index + 1))


def _start_of_number(tokens: Tokens, last: int) -> int:
    first = last
    while last - first < _LONGEST_NUMBER and tokens.links_digits(first - 1, (".", ",")):
        first -= 2
    return first


def units_named(text: str) -> set[str]:
    """The units that stand anywhere in the text."""
    tokens, named, index = Tokens(text), set(), 0
    while index < tokens.count:
        unit = unit_at(tokens, index)
        named |= {unit.name} if unit else set()
        index = unit.edge if unit else index + 1
    return named
