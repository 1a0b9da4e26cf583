"""Settles a draft's sign, dates, rates and scale, and takes those out of the programs that a decoder learns.

The decoder points at figures without seeing their values. So it can't know which of two is the larger,
or whether one is a year and the other a whole date.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from nspdsl.language import Call, Language, Literal, Node, Symbol, run, unparse, walk
from nspdsl.language.rewriting import call, normalise, rewritten, symbols_in
from nspdsl.questions.formatting import scale_asked
from nspdsl.questions.repairs.calendars import comparable, is_mentioned_later
from nspdsl.questions.wording import units_asked
from nspdsl.tagging import Prepared
from nspdsl.tagging.years import is_bare_year
from nspdsl.text.words import without_stray_quotes
from nspdsl.values import Duration, Null, Time, Value
from nspdsl.writers.rates import as_rate

_A_GAP = re.compile(
    r"\b(?:than|difference|gap|margin|how (?:many|much) (?:\w+ )?(?:more|fewer|less|\w+er))\b", re.IGNORECASE
)
_A_SIZE = re.compile(
    r"\bhow (?:many|much|long|far|old)\b|\b(?:f[ae]ll|drop|de(?:crease|cline))", re.IGNORECASE
)
_SIGNED = re.compile(r"\b(?:net|negative|balance|account|profit|temperature|degrees)\b", re.IGNORECASE)
_KEEPS_THE_SIGN = {"mul", "div", "year", "month", "day", "hour", "minute", "second"}
_MINUTES_A_DAY = 1440

_Evaluator = Callable[[Node], Value | Null]


def training_form(program: Node, prepared: Prepared) -> Node:
    """Both sides of a gap between years are in `year`, and no value of a pair is. The scale is left out."""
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

    match program:
        case Call("div", (whole, Literal(scale))) if scale == scale_asked(prepared.sources[1]) != 1:
            program = whole if _needs_scaling(whole, prepared, partial(_value, prepared, None)) else program
    # The order of a sum's terms settles its unit, and a date can't stand just anywhere among them.
    if _value(prepared, None, normal := normalise(program)) == _value(prepared, None, program):
        program = normal
    return rewritten(program, rewrite)


def repaired(program: Node, prepared: Prepared, language: Language | None = None) -> Node:
    """The program with its dates made comparable, and its sign, rates and scale as the question asks."""
    question, value_of = prepared.sources[1], partial(_value, prepared, language)

    def settle(node: Call) -> Node:
        if (bare := _in_year(node)) and isinstance(value_of(bare), int):
            return bare
        match node:
            case Call("kv", (Literal(str() as label), figure)):
                start, end = without_stray_quotes(label, 0, len(label))
                return call("kv", Literal(label[start:end]), figure)
        others = (
            each for each in comparable(node, prepared, value_of) if not isinstance(value_of(each), Null)
        )
        return next(others, node)

    is_unsigned = _A_GAP.search(question) or (_A_SIZE.search(question) and not _SIGNED.search(question))
    if is_unsigned and _is_negative(value_of(rewritten(program, settle))):
        program = _unsigned(program, value_of)
    program = as_rate(rewritten(program, settle), units_asked(prepared), prepared, language)
    if _needs_scaling(program, prepared, value_of):
        return call("div", program, Literal(scale_asked(question)))
    return program


def _value(prepared: Prepared, language: Language | None, node: Node) -> Value | Null:
    return run(unparse(node), prepared, language=language)


def _unsigned(node: Node, value_of: _Evaluator) -> Node:
    """Turns a reversed difference round, where that changes nothing but the result's sign."""
    match node:
        case Call("hour" | "minute" as unit, (Call("diff", (end, start)) as gap,)) if isinstance(
            value_of(end), Time
        ) and is_mentioned_later(end, start):
            overnight = call("add", call("minute", gap), Literal(_MINUTES_A_DAY))
            return overnight if unit == "minute" else call("div", overnight, Literal(60))
        case Call("diff", sides) if _is_negative(value_of(node)):
            return call("diff", *reversed(sides))
        case Call(name, arguments) if name in _KEEPS_THE_SIGN:
            return call(name, *(_unsigned(argument, value_of) for argument in arguments))
    return node


def _needs_scaling(program: Node, prepared: Prepared, value_of: _Evaluator) -> bool:
    """Not if the program divides already, or only counts, or its figures are too small to be full amounts."""
    nodes, scale = list(walk(program)), scale_asked(prepared.sources[1])
    if scale == 1 or Literal(scale) in nodes:
        return False
    if any(isinstance(node, Call) and node.name in {"count", "countif", "year"} for node in nodes):
        return False
    terms = [prepared.bindings[symbol] for symbol in symbols_in(program)]
    value = value_of(program)
    least = max(scale // 100, 1000)
    return isinstance(value, int | Fraction) and any(
        isinstance(each, int | Fraction) and not -least < each < least for each in (value, *terms)
    )


def _in_year(node: Node) -> Symbol | None:
    match node:
        case Call("year", (Symbol() as symbol,)):
            return symbol
    return None


def _is_negative(value: Value | Null) -> bool:
    if isinstance(value, Duration):
        return any((length or 0) < 0 for length in (value.seconds, value.months, value.years))
    return isinstance(value, int | Fraction) and value < 0
