"""Fresh values for a scenario's slots, and the wrong values that a claim may state."""

import math
import random
from collections.abc import Mapping, Sequence
from fractions import Fraction

from nspdsl.language import Call, Node, Symbol, run, unparse
from nspdsl.language.rewriting import call
from nspdsl.synthesis.numerals import looks_like_year
from nspdsl.synthesis.scenario import slot_value

Values = dict[str, Fraction]

_ATTEMPTS = 12
_OPERATIONS = ["add", "diff", "mul", "div"]


def compute(expression: Node, values: Values) -> Fraction | None:
    """The expression's value, if it is a positive number."""
    result = run(unparse(expression), values)
    return Fraction(result) if isinstance(result, int | Fraction) and result > 0 else None


def resample(written: Mapping[str, str], expressions: Sequence[Node], rng: random.Random) -> Values:
    """Values near the written ones, with results that stay positive, and whole if they were."""
    original = {symbol: slot_value(text) for symbol, text in written.items()}
    targets = [compute(expression, original) for expression in expressions]
    for _ in range(_ATTEMPTS):
        values = {
            symbol: _near(value, rng) if written[symbol][0].isdigit() else value
            for symbol, value in original.items()
        }
        results = [compute(expression, values) for expression in expressions]
        if all(
            target is None or (result is not None and (result.denominator == 1 or target.denominator > 1))
            for result, target in zip(results, targets, strict=True)
        ):
            return values
    return original


def mistaken(expression: Node, values: Values, rng: random.Random) -> Fraction:
    """Mostly the result of a wrong operation or a wrong number, so that a claim's size gives nothing away."""
    right = compute(expression, values) or Fraction(1)
    for _ in range(_ATTEMPTS if rng.random() < 0.7 else 0):
        wrong = compute(_mutated(expression, list(values), rng), values)
        if wrong and wrong != right and (wrong * 100).denominator == 1 and right / 50 < wrong < right * 50:
            return wrong
    return scaled(right, rng.choice([rng.uniform(0.5, 0.95), rng.uniform(1.05, 1.6)])) + rng.choice([0, 0, 1])


def scaled(value: Fraction, factor: float) -> Fraction:
    """About `factor` times the value, no finer than the value is."""
    step = _last_place(round(value, 2) or value)
    return max(round(value * Fraction(factor) / step), 1) * step


def rounded(value: Fraction, digits: int) -> Fraction:
    step = Fraction(10) ** (math.floor(math.log10(value)) + 1 - digits)
    return math.floor(value / step + Fraction(1, 2)) * step


def _last_place(value: Fraction) -> Fraction:
    place = Fraction(10) ** max(math.floor(math.log10(value)) - 1, 0)
    while value % place and place > Fraction(1, 1000):
        place /= 10
    return place


def _near(value: Fraction, rng: random.Random) -> Fraction:
    if value <= 0 or value == 1 or looks_like_year(value):
        return value
    near = scaled(value, rng.uniform(0.7, 1.35))
    return value if near == 1 or value <= 100 <= near else near


def _mutated(node: Node, symbols: list[str], rng: random.Random) -> Node:
    if not isinstance(node, Call):
        other = Symbol(rng.choice(symbols))
        return other if rng.random() < 0.7 else call(rng.choice(_OPERATIONS), node, other)
    if rng.random() < 0.6:
        return call(rng.choice(_OPERATIONS), *rng.sample(node.arguments, min(2, len(node.arguments))))
    arguments = list(node.arguments)
    index = rng.randrange(len(arguments))
    arguments[index] = _mutated(arguments[index], symbols, rng)
    return call(node.name, *arguments)
