"""From a program to the form that a decoder learns, and from what it writes to the program that is shown.

The decoder points at figures without seeing their values. So it can't know which of two is the larger,
or whether one is a year and the other a whole date. Those are settled here.
"""

from __future__ import annotations

import re
from calendar import monthrange
from collections.abc import Callable
from fractions import Fraction

from nspdsl.claims.rewriting import call, normalise
from nspdsl.language import Call, Language, Literal, Node, Symbol, run, unparse
from nspdsl.tagging import Prepared
from nspdsl.tagging.years import is_bare_year
from nspdsl.values import Date, Duration, Null, Value

_UNSIGNED = re.compile(
    r"\bhow (?:many|much|long|far|old)\b|\b(?:difference|gap|margin|f[ae]ll|drop|de(?:crease|cline))",
    re.IGNORECASE,
)
_SIGNED = re.compile(r"\b(?:change|net|negative|balance|profit|temperature)\b", re.IGNORECASE)
_IN_SCALE = re.compile(
    r"\b(?:many|in) (?:more |fewer |less |total )?(thousand|million|billion)s?\b", re.IGNORECASE
)
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_COMMON_YEAR = 2001


def as_learned(program: Node, prepared: Prepared) -> Node:
    """Both sides of a gap between years are in `year`, and no value of a pair is."""
    years = {
        Symbol(tag.symbol)
        for tag in prepared.tags
        if is_bare_year(tag, prepared.sources[tag.symbol[0] == "Q"])
    }

    def rewrite(node: Call) -> Node:
        if node.name == "diff" and all(each in years or _in_year(each) for each in node.arguments):
            return call("diff", *(call("year", _in_year(each) or each) for each in node.arguments))
        if node.name == "kv":
            return call("kv", *(_in_year(each) or each for each in node.arguments))
        return node

    return _rewritten(normalise(program), rewrite)


def as_shown(program: Node, prepared: Prepared, language: Language | None = None) -> Node:
    """The program with its dates made comparable, and its sign and scale as the question asks."""
    question = prepared.sources[1]

    def value_of(node: Node) -> Value | Null:
        return run(unparse(node), prepared, language=language)

    def settle_dates(node: Call) -> Node:
        if (bare := _in_year(node)) and isinstance(value_of(bare), int):
            return bare
        if not isinstance(value_of(node), Null):
            return node
        return next((each for each in _coarser(node, value_of) if not isinstance(value_of(each), Null)), node)

    def unsign(node: Call) -> Node:
        is_reversed = node.name == "diff" and _is_negative(value_of(node))
        return call("diff", *reversed(node.arguments)) if is_reversed else node

    is_unsigned = _UNSIGNED.search(question) and not _SIGNED.search(question)
    if is_unsigned and _is_negative(value_of(_rewritten(program, settle_dates))):
        program = _rewritten(program, unsign)
    program = _rewritten(program, settle_dates)
    value, scale = value_of(program), _IN_SCALE.search(question)
    if scale and isinstance(value, int | Fraction) and abs(value) * 100 >= _SCALES[scale[1].lower()]:
        is_spelled_out = any(scale[1].lower() in tag.text.lower() for tag in prepared.tags)
        if is_spelled_out or abs(value) >= _SCALES[scale[1].lower()]:
            return call("div", program, Literal(_SCALES[scale[1].lower()]))
    return program


def _coarser(node: Call, value_of: Callable[[Node], Value | Null]) -> list[Node]:
    """Other ways to compare dates, for a call that fails because one of them lacks a field."""
    match node:
        case Call("argmax" | "argmin", pairs) if all(isinstance(p, Call) and p.name == "kv" for p in pairs):
            parts = [pair.arguments for pair in pairs if isinstance(pair, Call)]
            values = [value_of(figure) for _, figure in parts]
            if not any(isinstance(value, Date) for value in values):
                return []
            # A date without a year is taken to lie in the year of the others, as prose means it to.
            years = {value.year for value in values if isinstance(value, Date)} - {None}
            return [
                call(
                    node.name,
                    *(
                        call(
                            "kv",
                            label,
                            call(field, figure) if isinstance(value, Date) or field != "year" else figure,
                        )
                        for (label, figure), value in zip(parts, values, strict=True)
                    ),
                )
                for field in (("year", "month", "day") if len(years) <= 1 else ("year",))
            ]
        case Call("month" | "day" as unit, (Call("diff", (one, other)),)):
            later, earlier = value_of(one), value_of(other)
            if isinstance(later, Date) and isinstance(earlier, Date) and None in (later.year, earlier.year):
                return _within_a_year(unit, (one, later), (other, earlier))
    return []


def _within_a_year(unit: str, *sides: tuple[Node, Date]) -> list[Node]:
    (first, start), (last, end) = sorted(sides, key=lambda side: (side[1].month or 0, side[1].day or 0))
    gap = call("diff", call(unit, last), call(unit, first))
    if unit == "month" or not start.month or not end.month or start.month == end.month:
        return [gap]
    year = max(start.year or end.year or _COMMON_YEAR, 1)
    days = sum(monthrange(year, month)[1] for month in range(start.month, end.month))
    return [call("diff", call("add", call(unit, last), Literal(days)), call(unit, first))]


def _in_year(node: Node) -> Symbol | None:
    match node:
        case Call("year", (Symbol() as symbol,)):
            return symbol
    return None


def _is_negative(value: Value | Null) -> bool:
    if isinstance(value, Duration):
        return any((length or 0) < 0 for length in (value.seconds, value.months, value.years))
    return isinstance(value, int | Fraction) and value < 0


def _rewritten(node: Node, rewrite: Callable[[Call], Node]) -> Node:
    if not isinstance(node, Call):
        return node
    return rewrite(call(node.name, *(_rewritten(argument, rewrite) for argument in node.arguments)))
