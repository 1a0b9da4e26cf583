"""Well-typed programs against an evaluator that shares only the value classes with the interpreter.

It reads the text by recursive descent, and counts days and months by its own means.
"""

import calendar
import contextlib
import datetime
import decimal
import math
import operator
import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from hypothesis import given, reject, settings

import nspdsl
from nspdsl import Date, Duration, Null, Pair, Time
from nspdsl.testing import Example, programs
from nspdsl.values import Quantity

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
# The kind and the size of each unit that the strategy binds.
UNITS = {
    "kilometre": ("length", 1000),
    "metre": ("length", 1),
    "USD": ("money", 100),
    "cent": ("money", 1),
    "minute": ("seconds", 60),
    "day": ("seconds", 86400),
    "month": ("months", 1),
    "year": ("months", 12),
    "percent": ("share", 1),
}
NAMES = {"km": "kilometre", "m": "metre", "dollars": "USD", "percent": "percent"} | {
    f"{unit}s": unit for unit in ("cent", "minute", "day", "month", "year")
}


class Undefined(Exception):
    pass


class NotCovered(Exception):
    """For other units, a product that may convert by hand, years past `datetime`, and dates in lists."""


@dataclass
class Figure:
    """`is_written` says that it is made of literals, and `is_pure` that no unit was lost on the way to it."""

    value: Any
    unit: str | None = None
    is_written: bool = False
    is_pure: bool = True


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
        if [len(option) for option in options] == [1]:
            return options[0][0]
        truth = any(all(each.value for each in option) for option in options)
        return made_from([each for option in options for each in option], truth)

    def comparison() -> Any:
        left = term()
        if tokens[0] not in RELATIONS:
            return left
        relation, sides = RELATIONS[tokens.pop(0)], [left, term()]
        left, right = in_first_unit(sides)[0]
        if isinstance(left, Fraction) and abs(left - right) < min(1, max(abs(left), abs(right))) / Fraction(
            10**6
        ):
            right = left
        pair = (left, right) if isinstance(left, str | bool) else (order(left, right), 0)
        return made_from(sides, relation(*pair))

    def term() -> Any:
        token = tokens.pop(0)
        if token[0] == '"':
            return Figure(re.sub(r"\\(.)", r"\1", token[1:-1]), is_written=True)
        if token in bindings:
            value, unit = bound if isinstance(bound := bindings[token], Quantity) else (bound, None)
            return Figure(exact(value), unit)
        if token[0] in "-0123456789":
            return Figure(Fraction(token), is_written=True)
        if token != "(":
            tokens.pop(0)
        arguments = sequence(",", expression)
        tokens.pop(0)
        return arguments[0] if token == "(" else apply_with_units(token, arguments)

    return expression()


def exact(value: Any) -> Any:
    if isinstance(value, Pair):
        return Pair(value.label, exact(value.value))
    return Fraction(value) if type(value) is int else value


def made_from(terms: list[Figure], value: Any, unit: str | None = None) -> Figure:
    if isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) >= 10**1000:
        raise Undefined
    is_pure = bool(unit) or all(each.is_pure for each in terms)
    return Figure(exact(value), unit, all(each.is_written for each in terms), is_pure)


def in_unit(figure: Figure, unit: str | None) -> Any:
    if figure.unit in (None, unit):
        return figure.value
    (kind, size), (wanted, step) = UNITS[figure.unit], UNITS[unit]
    factor = Fraction(known(size if kind == wanted else None), step)
    value = figure.value
    return Pair(value.label, value.value * factor) if isinstance(value, Pair) else value * factor


def in_first_unit(terms: list[Figure]) -> tuple[list[Any], str | None]:
    unit = next((each.unit for each in terms if each.unit), None)
    return [in_unit(each, unit) for each in terms], unit


def apply_with_units(name: str, terms: list[Figure]) -> Figure:
    values, measured = [each.value for each in terms], [each for each in terms if each.unit]
    moments = [each for each in terms if isinstance(each.value, Date | Time)]
    if name in ("add", "diff", "sub") and len(moments) == 1:
        moment = moments[0].value
        for length in (each for each in terms if each is not moments[0]):
            moment = later(moment, length, 1 if name == "add" else -1)
        return made_from(terms, moment)
    if name == "convert":
        if values[1] not in NAMES:
            raise NotCovered
        return made_from(terms, converted(terms[0], NAMES[values[1]]), NAMES[values[1]])
    is_ratio = name == "div" and len(measured) == 2 and len({UNITS[each.unit][0] for each in terms}) == 1
    if name in ("mul", "div") and measured and not is_ratio:
        amount, factor = terms[::-1] if name == "mul" and not terms[0].unit else terms
        product = apply(name, values)
        if not amount.unit or factor.unit or not factor.is_pure:
            return replace(made_from(terms, product), is_pure=False)
        if factor.is_written and factor.value not in (0, 1, 2) and factor.value > 0:
            raise NotCovered
        return made_from(terms, product, amount.unit)
    if name in ("largest", "smallest"):
        others, unit = in_first_unit(terms[1:])
        result = at_rank(values[0], others, 1 if name == "largest" else -1)
        return made_from(terms, result, None if isinstance(result, str) else unit)
    if name in ("approx", "rounds"):
        return made_from(terms, apply(name, in_first_unit(terms[::-1])[0][::-1]))
    if (
        name in ("add", "diff", "sub", "avg", "max", "min", "abs", "div", "growth", "percent")
        or "arg" in name
    ):
        values, unit = in_first_unit(terms)
        own = {"growth": "percent", "percent": "percent", "div": None, "argmax": None, "argmin": None}
        return made_from(terms, apply(name, values), own.get(name, unit))
    return made_from(terms, apply(name, values), {"round": terms[0].unit, "kv": terms[-1].unit}.get(name))


def converted(figure: Figure, unit: str) -> Fraction:
    if not isinstance(figure.value, Duration):
        return in_unit(figure, unit)
    (kind, size), length = UNITS[unit], figure.value
    if unit == "year" and length.months is None:
        return known(length.years)
    return Fraction(known(getattr(length, kind, None)), size)


def later(moment: Date | Time, length: Figure, sign: int) -> Date | Time:
    if isinstance(gap := length.value, Duration):
        months = 12 * (gap.years or 0) if gap.months is None else gap.months
        kind, count = ("months", months) if gap.seconds is None else ("seconds", gap.seconds)
    else:
        kind, size = UNITS[known(length.unit)]
        count = gap * size
    step = 86400 if (kind, type(moment)) == ("seconds", Date) else 1
    count = sign * int(known(count // step if kind in ("months", "seconds") and count % step == 0 else None))
    if isinstance(moment, Time):
        start = datetime.datetime(2000, 1, 1, moment.hour, moment.minute, moment.second or 0)
        end = start + datetime.timedelta(seconds=known(count if kind == "seconds" else None) % 86400)
        return Time(end.hour, end.minute, end.second or (None if moment.second is None else 0))
    if moment.year is None:
        years = [year for year in range(1896, 1905) if calendar.isleap(year) or str(moment) != "29 February"]
        ends = {replace(later(replace(moment, year=year), length, sign), year=None) for year in years}
        return known(ends.pop() if len(ends) == 1 else None)
    if kind == "seconds":
        day = datetime.date(moment.year, moment.month, moment.day) if moment.day else known(None)
        end = datetime.date.fromordinal(covered(day.toordinal() + count, datetime.date.max.toordinal()))
        return Date(end.year, end.month, end.day)
    known(moment.month or (count % 12 == 0 or None))
    year, month = divmod(12 * covered(moment.year, 9999) + (moment.month or 1) - 1 + count, 12)
    last = calendar.monthrange(covered(year, 9999), month + 1)[1]
    return Date(year, moment.month and month + 1, moment.day and min(moment.day, last))


def covered(number: int, most: int) -> int:
    if not 1 <= number <= most:
        raise NotCovered
    return number


def rounded(number: Fraction, places: Fraction) -> Fraction:
    scale = Fraction(10) ** (
        covered(int(known(places if places.denominator == 1 else None)) + 500, 999) - 500
    )
    return math.floor(abs(number) * scale + Fraction(1, 2)) / scale * (1 if number > 0 else -1)


def power(base: Fraction, exponent: Fraction) -> Fraction:
    if base == 0:
        return known(None if exponent < 0 else Fraction(exponent == 0))
    sign = 1 if base > 0 else known((-1) ** (exponent.numerator % 2) if exponent.denominator % 2 else None)
    covered(len(str(base)) * (abs(exponent.numerator) + exponent.denominator), 900)
    with decimal.localcontext(prec=500):
        root = [
            round(decimal.Decimal(each) ** (1 / decimal.Decimal(exponent.denominator)))
            for each in abs(base).as_integer_ratio()
        ]
    if Fraction(*root) ** exponent.denominator == abs(base):
        return sign * Fraction(*root) ** exponent.numerator
    with decimal.localcontext(prec=60):
        near = (decimal.Decimal(abs(base.numerator)) / base.denominator) ** (
            decimal.Decimal(exponent.numerator) / exponent.denominator
        )
    return sign * Fraction(f"{near:.14e}")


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
        "list": lambda *terms: ", ".join(map(printed, terms)),
        "kv": Pair,
        "diff": difference,
        "sub": difference,
        "approx": approx,
        "rounds": lambda value, claim: approx(value, claim, coarsest=Fraction(1)),
        "not": operator.not_,
        "growth": lambda new, old: 100 * (new - old) / known(old or None),
        "percent": lambda part, whole: 100 * part / known(whole or None),
        "round": rounded,
        "pow": power,
    }[name](*terms)


def printed(value: Any) -> str:
    if not isinstance(value, Fraction):
        return str(value).lower() if isinstance(value, bool) else str(value)
    ends = 10 ** value.denominator.bit_length() % value.denominator == 0
    with decimal.localcontext(prec=5000 if ends else 12, rounding=decimal.ROUND_HALF_UP):
        return f"{(decimal.Decimal(value.numerator) / value.denominator).normalize():f}"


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
    if isinstance(holder, str) and holder not in SPANS and re.search(r"\d", holder):
        raise NotCovered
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


def at_rank(rank: Fraction, terms: list[Any], sign: int) -> Any:
    if isinstance(terms[0], Pair):
        value = at_rank(rank, [pair.value for pair in terms], sign)
        labels = {pair.label for pair in terms if order(pair.value, value) == 0}
        return known(labels.pop() if len(labels) == 1 else None)
    for index, candidate in enumerate(terms):
        with contextlib.suppress(Undefined):
            gaps = [order(other, candidate) * sign for other in terms]
            if rank == 1 + sum(gap > 0 for gap in gaps) + gaps[:index].count(0):
                return candidate
    raise Undefined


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
    except NotCovered:
        reject()
    else:
        assert (exact(result), type(exact(result))) == (expected.value, type(expected.value))
        assert nspdsl.compile(example.source).explain(example.bindings).unit == expected.unit
