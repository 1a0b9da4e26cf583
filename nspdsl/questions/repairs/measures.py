"""Puts the options of a choice into one unit, so that 5 km is farther than 800 m."""

from fractions import Fraction

from nspdsl.language import Call, Literal, Node, Symbol
from nspdsl.language.rewriting import call
from nspdsl.tagging import Prepared

# Each table gives its units in terms of one of them.
_SIZES = (
    {"millimetre": "1", "centimetre": "10", "metre": "1000", "kilometre": "1e6"}
    | {"inch": "25.4", "foot": "304.8", "yard": "914.4", "mile": "1609344"},
    {"milligram": "0.001", "gram": "1", "kilogram": "1000", "tonne": "1e6"}
    | {"ounce": "28.349523125", "pound": "453.59237"},
    {"millilitre": "1", "litre": "1000"},
    {"millisecond": "0.001", "second": "1", "minute": "60", "hour": "3600", "day": "86400", "week": "604800"},
    {"month": "1", "year": "12", "decade": "120"},
    {"watt": "1", "kilowatt": "1e3", "megawatt": "1e6", "gigawatt": "1e9"},
    {"kilobyte": "1", "megabyte": "1e3", "gigabyte": "1e6", "terabyte": "1e9"},
    {"cent": "1", "USD": "100"},
    {"penny": "1", "GBP": "100"},
)


def in_one_unit(node: Call, prepared: Prepared) -> Node:
    """An `argmax` or `argmin` over figures in units that convert, in the smallest of them."""
    if node.name not in ("argmax", "argmin"):
        return node
    pairs = [each.arguments for each in node.arguments if isinstance(each, Call) and each.name == "kv"]
    tagged: dict[Node, str] = {Symbol(tag.symbol): tag.unit for tag in prepared.tags if tag.unit}
    units = [tagged.get(figure, "") for _, figure in pairs]
    table = next((table for table in _SIZES if all(unit in table for unit in units)), None)
    if table is None or len(pairs) < len(node.arguments):
        return node
    sizes = [Fraction(table[unit]) for unit in units]
    scaled = (
        call("kv", label, _times(figure, size / min(sizes)))
        for (label, figure), size in zip(pairs, sizes, strict=True)
    )
    return call(node.name, *scaled)


def _times(figure: Node, factor: Fraction) -> Node:
    product = figure if factor == 1 else call("mul", figure, Literal(factor.numerator))
    return product if factor.denominator == 1 else call("div", product, Literal(factor.denominator))
