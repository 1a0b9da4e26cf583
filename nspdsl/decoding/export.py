"""The typed grammar in the notations of other decoding engines."""

from dataclasses import replace
from enum import StrEnum
from itertools import groupby

from nspdsl.decoding.gbnf import gbnf, string_literal
from nspdsl.decoding.holes import QUOTE, escaped
from nspdsl.decoding.rules import (
    Characters,
    Element,
    Production,
    Reference,
    Rules,
    Terminal,
    reachable,
    spell_out,
)
from nspdsl.decoding.typed_grammar import TEXT_TERMINAL, Scope, typed_rules
from nspdsl.errors import InputError
from nspdsl.language import Language
from nspdsl.tagging import Prepared
from nspdsl.values import Type


class GrammarFormat(StrEnum):
    LARK = "lark"
    GBNF = "gbnf"


class Quotes(StrEnum):
    """What may stand between quotes: a span of the texts, anything, or only the name of a unit."""

    SPANS = "spans"
    ANY = "any"
    NONE = "none"


def export_grammar(
    prepared: Prepared | None = None,
    *,
    format: GrammarFormat | str = GrammarFormat.LARK,
    result_type: Type | str | None = None,
    language: Language | None = None,
    quotes: Quotes | str = Quotes.SPANS,
) -> str:
    """A grammar of the well-typed programs, printed canonically, over one input or over any."""
    if format not in tuple(GrammarFormat):
        raise InputError(f"unknown grammar format {format!r}: the formats are {', '.join(GrammarFormat)}")
    if quotes not in tuple(Quotes):
        raise InputError(f"unknown choice of quotes {quotes!r}: the choices are {', '.join(Quotes)}")
    scope = Scope.of(prepared, language=language, result_type=result_type)
    if quotes != Quotes.SPANS:
        scope = replace(scope, sources=None if quotes == Quotes.ANY else ())
    rules = typed_rules(scope)
    if scope.sources:
        rules = _with_spans(rules, scope.sources)
    return _lark(rules) if format == GrammarFormat.LARK else gbnf(spell_out(rules))


def _with_spans(rules: Rules, sources: tuple[str, ...]) -> Rules:
    """Narrow quoted text to the sources: a span starts at any character, and may stop after each."""
    chain: Rules = {}
    for source in sources:
        for writable, run in groupby(map(escaped, source), key=bool):
            spellings = list(run) if writable else []
            for number, spelling in enumerate(spellings, 1):
                longer = [(spelling, Reference(f"span_{len(chain) + 1}"))] if number < len(spellings) else []
                chain[f"span_{len(chain)}"] = [(spelling,), *longer]

    def narrow(production: Production) -> Production:
        quoted = QUOTE, Reference("span"), QUOTE
        is_text = [isinstance(each, Terminal) and each.name == TEXT_TERMINAL for each in production]
        return sum((quoted if text else (each,) for each, text in zip(production, is_text, strict=True)), ())

    narrowed = {name: [narrow(each) for each in productions] for name, productions in rules.items()}
    return reachable({**narrowed, "span": [(Reference(name),) for name in chain], **chain})


def _lark(rules: Rules) -> str:
    terminals: dict[str, str] = {}

    def write(element: Element) -> str:
        if isinstance(element, str):
            return string_literal(element)
        assert not isinstance(element, Characters)
        if isinstance(element, Terminal):
            terminals[element.name] = element.pattern
        return element.name

    lines = [
        f"{name}: " + "\n    | ".join(" ".join(map(write, each)) for each in productions)
        for name, productions in rules.items()
    ]
    return "\n".join([*lines, *(f"{name}: /{pattern}/" for name, pattern in terminals.items())]) + "\n"
