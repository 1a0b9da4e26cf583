"""Compares a quantity from the source with a claimed figure, at the precision, unit and qualifier claimed."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Final

from nspdsl.claims.eras import are_ordinals, era_of, within
from nspdsl.claims.gaps import Gap
from nspdsl.claims.labels import Label, Status, label_from
from nspdsl.claims.negation import is_denied
from nspdsl.claims.numbers import ClaimedNumber
from nspdsl.claims.rates import period_of
from nspdsl.language import Language, Literal, Node, Symbol, compile, run, unparse
from nspdsl.language.bounds import NEVER, programs_for
from nspdsl.language.failures import UnitClashError
from nspdsl.language.rewriting import call, negate, symbols_in
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.document import Document
from nspdsl.tagging.years import is_bare_year
from nspdsl.values import Date, Duration, Null, Type, Value, type_of
from nspdsl.writers.rates import in_unit

_MONTH: Final = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_BEFORE_A_DATE: Final = re.compile(
    rf"\b(?:(?P<month>{_MONTH})[a-z]*\.? (?:\d\d?[-–])?|(?:[Ii]n|[Ss]ince|from the) )\Z"
)
_BEFORE_A_MONTH: Final = re.compile(rf" (?:{_MONTH})(?:r?uary|ch|il|e|y|ust|t?ember|ober)?\b")
_LESS_EXACT: Final = "the source is less exact than the claim"
_MILLION: Final = 10**6
_STATUSES: Final = {Label.ENTAILMENT: Status.SUPPORTED, Label.CONTRADICTION: Status.REFUTED}


@dataclass(frozen=True, slots=True)
class Comparison:
    """`programs` are the E- and C-program. `expected` is the quantity's value in the claim's terms, and
    `reason` says why it settles nothing."""

    quantity: Node
    status: Status
    programs: tuple[Node, Node]
    expected: Value | None = None
    unit: str | None = None
    reason: str | None = None

    def operands(self, premise: Document) -> list[Tag]:
        """The quantity's figures from the premise."""
        return [premise.by_symbol[symbol] for symbol in symbols_in(self.quantity) if symbol[0] == "M"]


def compare(quantity: Node, gap: Gap, prepared: Prepared, language: Language | None = None) -> Comparison:
    """`quantity` is in the symbols of the premise and the hypothesis."""
    explained = compile(unparse(quantity), language=language).explain(prepared)
    value, unit, figure = explained.value, explained.unit, gap.figure
    if isinstance(value, Null):
        return Comparison(quantity, Status.UNSUPPORTED, (NEVER, NEVER), reason=value.reason)
    source = prepared.tag_of(quantity.name) if isinstance(quantity, Symbol) else None
    if source and (cause := _why_unsettled(source, figure, prepared)):
        return Comparison(quantity, Status.UNSUPPORTED, (NEVER, NEVER), reason=cause)
    if source and (rescaled := _in_millions(source, figure)):
        found = compare(call(rescaled, quantity, Literal(_MILLION)), gap, prepared, language)
        if source.qualifier and found.status is Status.REFUTED:
            return Comparison(quantity, Status.UNSUPPORTED, (NEVER, NEVER), reason=_LESS_EXACT)
        full = value if rescaled == "div" else found.expected
        return replace(found, quantity=quantity, expected=full, unit=None)
    if isinstance(value, Duration) and figure.type is Type.NUMBER and figure.unit:
        return compare(in_unit(quantity, figure.unit), gap, prepared, language)
    if isinstance(value, Date) and figure.type is Type.NUMBER and (part := _part_of_a_date(figure, prepared)):
        return compare(call(part, quantity), gap, prepared, language)
    era = era_of(figure, prepared.sources[1])
    if era and isinstance(value, int) and value != figure.value and not are_ordinals(source, figure):
        programs = within(quantity, value, era, figure, prepared.sources[1])
    elif isinstance(value, int | Fraction) and not isinstance(value, bool) and figure.type is Type.NUMBER:
        numbers = ClaimedNumber(quantity, value, unit, gap, prepared, language)
        programs, (value, unit) = numbers.programs(), numbers.as_claimed()
    elif isinstance(figure.value, Date) and (isinstance(value, Date) or _is_a_year(quantity, prepared)):
        programs = _dates(quantity, value, figure)
    elif type_of(value) is figure.type or (isinstance(figure.value, Duration) and unit):
        claimed: Node = Symbol(figure.symbol)
        programs = programs_for(quantity, in_unit(claimed, unit) if unit else claimed, None, None)
    else:
        return Comparison(
            quantity, Status.UNSUPPORTED, (NEVER, NEVER), reason=f"the source gives a {type_of(value)}"
        )
    if is_denied(figure, quantity, prepared):
        programs = programs[1], programs[0]
    results = [run(unparse(program), prepared, language=language) for program in programs]
    if (failure := next((each for each in results if isinstance(each, Null)), None)) is not None:
        cause = str(UnitClashError(*failure.units)) if failure.units else failure.reason
        return Comparison(quantity, Status.UNSUPPORTED, programs, reason=cause)
    status = _STATUSES.get(label_from(*results) or Label.NEUTRAL, Status.UNSUPPORTED)
    reason = _LESS_EXACT if status is Status.UNSUPPORTED else None
    return Comparison(quantity, status, programs, value, unit, reason)


def _why_unsettled(source: Tag, figure: Tag, prepared: Prepared) -> str | None:
    if source.symbol[0] != "M":
        return None
    premise, claim = prepared.sources
    known, stated = period_of(source, premise), period_of(figure, claim)
    if known and stated and known != stated:
        return f"its figure is per {known}"
    era = era_of(source, premise) or ()
    is_finer = len(era) > 1 and figure.value in era and not era_of(figure, claim)
    return _LESS_EXACT if is_finer else None


def _in_millions(source: Tag, figure: Tag) -> str | None:
    """Alone, "1.3m" is read as metres. Beside a large count, this function by a million makes them alike."""
    for short, count, name in (figure, source, "div"), (source, figure, "mul"):
        is_large = isinstance(count.value, int) and count.value >= _MILLION // 10 and count.unit is None
        if is_large and short.unit == "metre" and short.text[-2:-1].isdecimal():
            return name
    return None


def _part_of_a_date(figure: Tag, prepared: Prepared) -> str | None:
    """What a number claims of a date, also if no date could have it, as in "January 35" or "in 43"."""
    if is_bare_year(figure, prepared.sources[1]) or era_of(figure, prepared.sources[1]):
        return "year"
    found = _BEFORE_A_DATE.search(prepared.sources[1], max(figure.start - 20, 0), figure.start)
    is_plain = figure.text[0].isdecimal() and not figure.unit and isinstance(figure.value, int)
    if is_plain and _BEFORE_A_MONTH.match(prepared.sources[1], figure.end):
        return "day"
    return ("day" if found["month"] else "year") if found and is_plain else None


def _dates(quantity: Node, value: Value, figure: Tag) -> tuple[Node, Node]:
    """A claim may leave out fields of a date, and one that the source lacks stays unsettled."""
    assert isinstance(figure.value, Date)
    known = value if isinstance(value, Date) else Date(value, None, None)  # type: ignore[arg-type]
    stated = [name for name in ("year", "month", "day") if getattr(figure.value, name) is not None]
    shared = [name for name in stated if getattr(known, name) is not None]
    if known == figure.value and isinstance(value, Date):
        return programs_for(quantity, Symbol(figure.symbol), None, None)
    # "April 407" reads as a year, but beside "April 26" it is a day that no month has.
    if known.day and not (known.year or figure.value.day) and 0 < (figure.value.year or 0) < 1000:
        return NEVER, negate(call("=", call("day", quantity), call("year", Symbol(figure.symbol))))
    if not shared:
        return NEVER, NEVER
    parts = [call("=", call(name, quantity), call(name, Symbol(figure.symbol))) for name in shared]
    same = call("&", *parts) if len(parts) > 1 else parts[0]
    return same if shared == stated else NEVER, negate(same)


def _is_a_year(quantity: Node, prepared: Prepared) -> bool:
    tag = prepared.tag_of(quantity.name) if isinstance(quantity, Symbol) else None
    return tag is not None and is_bare_year(tag, prepared.sources[0])
