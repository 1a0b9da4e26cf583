"""Counts the signs that a claim's draft is a guess."""

import re
from collections.abc import Iterator
from fractions import Fraction

from nspdsl.claims.cases import Case
from nspdsl.claims.repairs.qualifiers import comparison_in, is_a_share
from nspdsl.language import Call, Language, Literal, Node, Symbol, run, unparse, walk
from nspdsl.language.bounds import NEVER
from nspdsl.language.rewriting import symbols_in

_HUNDRED = Literal(100)
_RISE = re.compile(
    r"\b(?:r[io]se[ns]?|gr[eo]wn?|increase[ds]?|gained|raised|climbed|jumped|up)\b", re.IGNORECASE
)
_FALL = re.compile(
    r"\b(?:fell|fall(?:en|s)?|drop(?:ped|s)?|de(?:creas|clin)e[ds]?|shr[au]nk|reduced|cut|down|off)\b",
    re.IGNORECASE,
)
_SIGNED = re.compile(r"\b(?:r[io]sen?|gr[eo]wn?|(?:in|de)creased|gained|fell|fallen|dropped|profit|loss)\b")


def count_faults(trees: tuple[Node, Node], case: Case, language: Language | None) -> int:
    program = trees[1] if trees[0] == NEVER else trees[0]
    calls = [node for node in walk(program) if isinstance(node, Call)]
    faults = [any(map(_lacks_a_term, calls))]
    if comparison := comparison_in(trees):
        faults += _comparison_faults(comparison[1], comparison[2], case, language)
    return sum(faults)


def _lacks_a_term(node: Call) -> bool:
    symbols = [each for each in node.arguments if isinstance(each, Symbol)]
    return len(set(symbols)) < len(symbols) or (node.name == "add" and len(node.arguments) == 1)


def _comparison_faults(
    quantity: Node, claimed: Symbol, case: Case, language: Language | None
) -> Iterator[bool]:
    premise, claim = case.excerpt.local.sources
    figure = case.excerpt.tags[claimed.name]
    value = run(unparse(quantity), case.excerpt.local, language=language)
    if isinstance(value, int | Fraction) and isinstance(figure.value, int | Fraction):
        # A claim of a rise or a fall may be wrong in just its sign.
        yield value * figure.value < 0 and not _SIGNED.search(claim)
        yield is_a_share(figure) and value > 1 and isinstance(quantity, Symbol)
    calls = [node for node in walk(quantity) if isinstance(node, Call)]
    scales = any(node.name in {"mul", "div"} and _HUNDRED in node.arguments for node in calls)
    terms = [case.excerpt.tags[symbol] for symbol in symbols_in(quantity)]
    # A percentage takes two figures, and no count is one by itself.
    yield scales and len(terms) == 1 and not is_a_share(figure) and "cent" not in (figure.unit, terms[0].unit)
    yield figure.unit == "percent" and isinstance(quantity, Symbol) and terms[0].unit != "percent"
    if scales and any(term.unit == "percent" for term in terms) and figure.unit != "percent":
        steps = {node.name for node in calls}
        rises, falls = (bool(wording.search(premise)) for wording in (_RISE, _FALL))
        is_forward = calls[0].name != "div" or calls[0].arguments[1] == _HUNDRED
        yield is_forward and rises != falls and steps & {"add", "diff"} == {"diff" if rises else "add"}
