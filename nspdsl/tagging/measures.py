"""What a header or a label says of its amounts: their unit, and whether a table's scale governs them."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from typing import Final, NamedTuple

from nspdsl.tagging.currencies import currency_before
from nspdsl.tagging.numerals import checked_number
from nspdsl.tagging.prose import FoundFigure
from nspdsl.tagging.scales import Scale, find_scales
from nspdsl.tagging.tokens import Tokens
from nspdsl.tagging.units import PERCENT, is_currency, unit_at


class Measure(Enum):
    AMOUNT = auto()
    SHARES = auto()
    COUNT = auto()
    PER_UNIT = auto()
    RATIO = auto()
    UNSCALED = auto()


_WORDINGS: Final = {
    Measure.UNSCALED: (
        r"^(?:notes?|refs?|pages?|years|#|no\.?|id|rank)\W*$",
        r"\b(?:in|number of) (?:years|months|days)\b|^(?:person|man|staff|work)[ -](?:hours|days|months)\b",
        r"\b(?:useful li(?:fe|ves)|contractual (?:life|term)|days (?:sales|payable))",
        r"\b(?:debtor|creditor|inventory|stock|receivables?|payables?|working) days\b|\((?:x|times)\)",
    ),
    Measure.SHARES: (
        r"\b(?:number|no\.?) of (?:[\w-]+ ){0,3}(?:shares|options|units|awards|[RP]SUs)",
        r"^(?:total )?(?:shares|options|units)\W*$|^denominator|\bshares (?:outstanding|used|in issue)",
        r"\b(?:weighted|basic|dilut\w+)\b(?:(?!\bper\b).){0,60}\bshares\b",
    ),
    Measure.PER_UNIT: (
        r"^(?!.*\b(?:numerator|used (?:in|for|to)|except)\b).*(?:\bper[ -](?!cent|annum)\w|\b[ED]PS\b|ARPU)",
        r"\b(?:exercise|share|stock|average|avg\.?|unit|market|closing) price|\baverage\b.{0,30}\bfair value",
    ),
    Measure.COUNT: (
        r"^(?:total |average )*(?:number|no\.?) of ",
        r"^(?:total |average )*(?:employees|staff|headcount|FTEs?|reps|stores|outlets|sites|qty|quantity)"
        r"\W*(?:$|\(|at |(?:year[ -])?end\b)",
        r"^(?:total |average |active |new |paying )*(?:customers|clients|subscribers|members|users|branches"
        r"|patients|students|passengers|visitors|units sold)\W*(?:$|\(|at )",
    ),
    Measure.RATIO: (
        # "Tax at the statutory rate" and "Effect of exchange rates" are amounts.
        r"^(?!.*\b(?:(?:effect|impact)s? of|due to|changes? in .*rates|(?:tax|provision|expense).* at ))"
        r".*\b(?:margin|rate|ratio|yield|multiple|growth|return on \w+|cover(?:age)?|gearing|leverage)s?\W*$",
        r"\b(?:RO(?:CE|IC|TE|[EAI])|CAGR|attrition|churn)\W*$",
        r"(?:/ ?|\bto[ -])(?:adj\w*\.? )?(?:EBITDA|equity|earnings)\W*$|^P/E\b",
    ),
}
_MEASURES: Final = {measure: re.compile("|".join(own), re.IGNORECASE) for measure, own in _WORDINGS.items()}
_PERCENT: Final = re.compile(
    r"(?<![\d)])(?<!\d )%|^\W*(?:as a )?percent(?:age)?\b(?![ -]of[ -]completion)"
    r"|\b(?:in|a) percent(?:ages?)?\b|\bpercent(?:age)?\W*(?:change|increase|$)",
    re.IGNORECASE,
)
_NAMED_UNIT: Final = re.compile(
    r"[(\[](?:in )?([^()\[\]]{1,24})[)\]]\W*$|(?:, | in |^)([^\s\d]{1,12})$|\s([^\s\w]|[A-Z]{3})$"
    r"|\b(?:in (\w{1,12})\)"
    # Not "Price per kg", nor a product's name such as "Cement 30 kg".
    r"|(?<!\d )(?<!per )(?<!/)(hours|minutes|miles|km|kg|kWh|tonnes|litres))$"
)
# Not "temp_min", "birth_year" or "sales_m".
_UNIT_SUFFIX: Final = re.compile(
    r"\w_(k?g|mg|lbs|[kcm]m|ml|ms|secs?|seconds|mins|minutes|hrs|hours|days|k[wb]|kwh|[mg]b|bytes|pct|percent"
    r"|usd|eur|gbp|chf|jpy|inr|cad|aud)$",
    re.IGNORECASE,
)
_PLAIN_UNITS: Final = {"hours", "days", "minutes", "km", "kg", "miles", "tonnes", "litres", "hectares"}
_LONGEST_HEADING: Final = 200
LARGEST_RATIO: Final = 100
_LARGEST_PRICE: Final = 1000


class Heading(NamedTuple):
    """What one header or label says."""

    scale: Scale | None
    unit: str | None
    measure: Measure


@lru_cache(maxsize=4096)
def read_heading(text: str) -> Heading:
    text = text[:_LONGEST_HEADING]
    scale = next(iter(find_scales(text)), None)
    own = text[: scale.span.start] if scale else text
    measure = next((measure for measure, pattern in _MEASURES.items() if pattern.search(own)), Measure.AMOUNT)
    is_percent = scale is None and _PERCENT.search(text) is not None
    unit = PERCENT if is_percent else None if scale else _named_unit(text)
    return Heading(
        scale, unit, Measure.PER_UNIT if measure is Measure.RATIO and is_currency(unit) else measure
    )


def read_unit(text: str) -> str | None:
    """The unit or currency that the whole text names."""
    tokens = Tokens(text)
    currency, unit = currency_before(tokens, tokens.count), unit_at(tokens, 0)
    if currency and currency.edge == 0:
        return currency.name
    return unit.name if unit and unit.edge == tokens.count else None


def governed(
    figure: FoundFigure, headings: Sequence[Heading], scale: Scale | None, currency: str | None
) -> FoundFigure:
    """An amount with the unit and scale that its headings give it, nearest first, or else its table's.

    `currency` is that of the table's other amounts.
    """
    value = figure.value
    if not (figure.is_plain and isinstance(value, int | Fraction)) or not (
        figure.unit is None or is_currency(figure.unit)
    ):
        return figure
    is_money = figure.unit is not None
    measure = _measure(value, is_money, headings)
    for heading in headings:
        if heading.scale and (measure is Measure.AMOUNT or heading.measure is measure):
            return _scaled(
                figure,
                value,
                heading.scale.factor,
                heading.scale.currency or (currency if measure is Measure.AMOUNT else None),
            )
        if heading.scale:
            scale = heading.scale
            break
        if heading.unit and is_currency(heading.unit):
            currency = heading.unit
            figure = (
                figure._replace(unit=figure.unit or currency)
                if measure in (Measure.AMOUNT, Measure.PER_UNIT)
                else figure
            )
        elif heading.unit and not is_money:
            return figure._replace(unit=heading.unit)
    if scale is None or measure in (Measure.PER_UNIT, Measure.RATIO, Measure.UNSCALED):
        return figure
    if measure is Measure.SHARES:
        return _scaled(figure, value, scale.shares, None)
    if measure is Measure.COUNT:
        return figure if scale.currency or currency else _scaled(figure, value, scale.factor, None)
    return _scaled(figure, value, scale.factor, scale.currency or currency)


def _measure(value: int | Fraction, is_money: bool, headings: Sequence[Heading]) -> Measure:
    """The nearest heading's that the amount can bear: no margin is 40,615, and no count is in dollars."""
    for index, (_, _, measure) in enumerate(headings):
        if measure is Measure.PER_UNIT:
            # Under "Earnings per share:", the next rows may be anything.
            fits = index < 2 or (-_LARGEST_PRICE < value < _LARGEST_PRICE and value.denominator > 1)
        elif measure is Measure.RATIO:
            fits = index < 2 and not is_money and -LARGEST_RATIO < value < LARGEST_RATIO
        elif measure is Measure.COUNT and index == len(headings) - 1:
            # A section "Stores" or "Staff" may as well head their sales or their costs.
            fits = not is_money and value.denominator == 1
        else:
            is_spread = measure is Measure.UNSCALED and 1 < index < len(headings) - 1
            fits = measure is not Measure.AMOUNT and not is_money and not is_spread
        if fits:
            return measure
    return Measure.AMOUNT


def _scaled(figure: FoundFigure, value: int | Fraction, factor: int, currency: str | None) -> FoundFigure:
    # A bare "$" is read as US dollars, unless the heading names others.
    unit = (
        currency
        if figure.unit is None or (figure.unit == "USD" and (currency or "").endswith("D"))
        else figure.unit
    )
    return figure._replace(value=checked_number(value * factor), unit=unit)


def _named_unit(text: str) -> str | None:
    if suffix := _UNIT_SUFFIX.search(text):
        return read_unit(suffix[1].lower()) or read_unit(suffix[1].upper())
    found = _NAMED_UNIT.search(text[-40:])
    if found is None:
        # "Tonnes 2024", "Hours worked"
        first = text.lower().partition(" ")[0]
        return read_unit(first) if first in _PLAIN_UNITS and " per " not in text else None
    unit = read_unit(next(filter(None, found.groups())))
    # As a whole header, "Year", "Points" or "Cup" names a thing and no unit. A lone letter is a footnote.
    is_word = found[2] == text and text.isalpha() and not text.islower() and not is_currency(unit)
    return None if is_word and text.lower() not in _PLAIN_UNITS else unit
