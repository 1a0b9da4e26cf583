"""Well-typed programs against an evaluator that shares only the value classes with the interpreter.

It reads the text by recursive descent, and counts days and months by its own means.
"""

import calendar
import datetime
import math
import operator
import re
from fractions import Fraction
from typing import Any

from hypothesis import given, settings

import nspdsl
from nspdsl import Date, Duration, Null, Pair, Time
from nspdsl.testing import Example, programs

RELATIONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
SECONDS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}
SPANS = {
    "3 March 1942": Date(1942, 3, 3),
    "May 1945": Date(1945, 5),
    "1942": Date(1942),
    "2:35 pm": Time(14, 35),
}


class Undefined(Exception):
    pass


def known(value: Any) -> Any:
    if value is None:
        raise Undefined
    return value


def evaluate(source: str, bindings: dict[str, Any]) -> Any:
    tokens = [*re.findall(r'"(?:\\.|[^"\\])*"|[-\w.]+|[<>!]=|.', source), ""]

    def sequence(separator: str, item: Any) -> list[Any]:
        items = [item()]
        while tokens[0] == separator:
            tokens.pop(0)
            items.append(item())
        return items

    def expression() -> Any:
        options = sequence("|", lambda: sequence("&", comparison))
        return options[0][0] if [len(option) for option in options] == [1] else any(map(all, options))

    def comparison() -> Any:
        left = term()
        if tokens[0] not in RELATIONS:
            return left
        relation, right = RELATIONS[tokens.pop(0)], term()
        if isinstance(left, Fraction) and abs(left - right) < min(1, max(abs(left), abs(right))) / Fraction(
            10**6
        ):
            right = left
        return relation(left, right) if isinstance(left, str | bool) else relation(order(left, right), 0)

    def term() -> Any:
        token = tokens.pop(0)
        if token[0] == '"':
            return re.sub(r"\\(.)", r"\1", token[1:-1])
        if token in bindings:
            return exact(bindings[token])
        if token[0] in "-0123456789":
            return Fraction(token)
        if token != "(":
            tokens.pop(0)
        arguments = sequence(",", expression)
        tokens.pop(0)
        return arguments[0] if token == "(" else exact(apply(token, arguments))

    return expression()


def exact(value: Any) -> Any:
    if isinstance(value, Pair):
        return Pair(value.label, exact(value.value))
    return Fraction(value) if type(value) is int else value


def apply(name: str, terms: list[Any]) -> Any:
    if name in ("year", "month", *SECONDS):
        return field(name, terms[0])
    if name in ("max", "min"):
        return winners(terms, name)[0]
    if name in ("argmax", "argmin"):
        best = winners([pair.value for pair in terms], name[3:])
        labels = {pair.label for pair in terms if pair.value in best}
        return known(labels.pop() if len(labels) == 1 else None)
    if name == "abs" and isinstance(terms[0], Duration):
        lengths = (terms[0].months, terms[0].seconds, terms[0].years)
        return Duration(*(None if length is None else abs(length) for length in lengths))
    return {
        "add": lambda *terms: sum(terms),
        "avg": lambda *terms: sum(terms) / len(terms),
        "mul": operator.mul,
        "div": lambda a, b: a / known(b or None),
        "abs": abs,
        "count": lambda *terms: len(terms),
        "countif": lambda *terms: terms.count(True),
        "kv": Pair,
        "diff": difference,
        "sub": difference,
        "approx": approx,
        "rounds": lambda value, claim: approx(value, claim, coarsest=Fraction(1)),
        "not": operator.not_,
    }[name](*terms)


def approx(value: Fraction, claim: Fraction, coarsest: Fraction | None = None) -> bool:
    if claim == 0 or value * claim <= 0:
        return value == claim
    places = (Fraction(10) ** power for power in range(len(str(claim.numerator)), -4 * len(str(claim)), -1))
    place = next((place for place in places if claim % place == 0), Fraction(1, claim.denominator))
    place = min(place, coarsest or place)
    rounded = math.floor(abs(value) / place + Fraction(1, 2)) * place
    return rounded == abs(claim) and abs(value / claim - 1) <= Fraction(1, 10)


def field(name: str, holder: Any) -> Any:
    if isinstance(holder, Duration):
        return known(length_in(name, holder))
    if isinstance(holder, Fraction):
        return known(holder if holder.denominator == 1 and 1 <= abs(holder) <= 9999 else None)
    return known(getattr(SPANS.get(holder, holder), name, None))


def length_in(unit: str, duration: Duration) -> int | None:
    if unit in SECONDS:
        return None if duration.seconds is None else int(Fraction(duration.seconds, SECONDS[unit]))
    if duration.months is not None:
        return int(Fraction(duration.months, {"month": 1, "year": 12}[unit]))
    if duration.seconds is not None:
        return 0 if abs(duration.seconds) / 86400 < {"month": 28, "year": 365}[unit] else None
    return duration.years if unit == "year" else None


def winners(terms: list[Any], name: str) -> list[Any]:
    def wins(candidate: Any) -> bool:
        try:
            return all(order(candidate, other) * (1 if name == "max" else -1) >= 0 for other in terms)
        except Undefined:
            return False

    return known([term for term in terms if wins(term)] or None)


def order(a: Any, b: Any) -> Any:
    if type(a) is not type(b):
        raise Undefined
    if a == b:
        return 0
    if isinstance(a, Date):
        fields = [(a.year, b.year), (a.month, b.month), (a.day, b.day)]
        ours, theirs = next(pair for pair in fields if pair[0] != pair[1])
        return known(ours) - known(theirs)
    if isinstance(a, Duration) and None in (a.seconds, b.seconds):
        lengths = [(length_in(unit, a), length_in(unit, b)) for unit in ("month", "year")]
        return known(next((x - y for x, y in lengths if x is not None and y is not None and x != y), None))
    return a - b if isinstance(a, Fraction) else difference(a, b).seconds


def difference(a: Any, b: Any) -> Any:
    if isinstance(a, Time):
        return Duration(
            seconds=3600 * (a.hour - b.hour) + 60 * (a.minute - b.minute) + (a.second or 0) - (b.second or 0)
        )
    if isinstance(a, Duration):
        unit = next(
            (unit for unit in ("seconds", "months") if (getattr(a, unit), getattr(b, unit)) != (None, None)),
            "years",
        )
        return Duration(**{unit: known(getattr(a, unit)) - known(getattr(b, unit))})
    return date_difference(a, b) if isinstance(a, Date) else a - b


def date_difference(a: Date, b: Date) -> Duration:
    if a.year is None and b.year is None:
        years = (2024,) if (2, 29) in ((a.month, a.day), (b.month, b.day)) else (2023, 2024)
        gaps = [date_difference(Date(year, a.month, a.day), Date(year, b.month, b.day)) for year in years]
        measures = ({gap.months for gap in gaps}, {gap.seconds for gap in gaps})
        return Duration(*(measure.pop() if len(measure) == 1 else None for measure in measures))
    years_apart = known(a.year) + (known(a.year) < 0) - known(b.year) - (known(b.year) < 0)
    if a.month is None or b.month is None:
        return Duration(years=years_apart)
    months = 12 * years_apart + a.month - b.month
    if a.day is None or b.day is None:
        return Duration(months=months)
    end, start = datetime.date(known(a.year), a.month, a.day), datetime.date(known(b.year), b.month, b.day)
    early, late = sorted((end, start))
    unfinished = late.day < min(early.day, calendar.monthrange(late.year, late.month)[1])
    return Duration((abs(months) - unfinished) * (1 if end > start else -1), (end - start).days * 86400)


@settings(max_examples=400)
@given(programs(max_depth=3))
def test_the_interpreter_agrees(example: Example) -> None:
    result = nspdsl.run(example.source, example.bindings)
    try:
        expected = evaluate(example.source, example.bindings)
    except Undefined:
        assert isinstance(result, Null)
    else:
        assert (exact(result), type(exact(result))) == (expected, type(expected))
