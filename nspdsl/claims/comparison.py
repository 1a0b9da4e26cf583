"""Compares a quantity from the source with a claimed figure, at the precision, unit and qualifier claimed."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Final

from nspdsl.claims.gaps import Gap, is_a_share
from nspdsl.claims.labels import Label, Status, label_from
from nspdsl.language import Call, Language, Literal, Node, Symbol, compile, run, unparse, walk
from nspdsl.language.bindings import with_units
from nspdsl.language.bounds import BOUNDS, NEVER, Bound, programs_for
from nspdsl.language.failures import UnitClashError
from nspdsl.language.rewriting import call, negate, symbols_in
from nspdsl.language.unit_table import CALENDAR, CLOCK
from nspdsl.language.units import converted, is_same_unit, kinds_of, units_agree
from nspdsl.printing import decimal_places
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.directions import direction_of
from nspdsl.tagging.document import Document
from nspdsl.tagging.qualifiers import qualifier_start
from nspdsl.tagging.units import is_currency
from nspdsl.tagging.years import is_bare_year
from nspdsl.values import Date, Duration, Null, Number, Quantity, Type, Value, magnitude, type_of
from nspdsl.writers.rates import bare, in_unit

NEGATION: Final = re.compile(
    r"\b(?:not|never|no|none|nobody|nothing|neither|nor|cannot|without|unable|fail(?:s|ed)? to)\b(?!-)"
    r"|n['’]t\b",
    re.IGNORECASE,
)
_CLAUSE_BREAK: Final = re.compile(
    r"[.;:!?,] | (?:and|but|because|while|who|which|that|as|if|when|after|with"
    r"|since|until|before|despite|of the|for) "
)
# A denial from further back is of something else: "those who fail to disclose it risk a €40,000 fine".
_REACH_OF_NEGATION: Final = 5
_PASSES: Final = re.compile(
    r"\b(?:tops?|topped|exceed(?:s|ed)?|surpass(?:es|ed)?"
    r"|br(?:eaks|oke) through|pass(?:es|ed) the|passes)\s+\Z",
    re.IGNORECASE,
)
_A_LOSS: Final = re.compile(
    r"\b(?:loss(?:es)?|lost|deficit|outflows?|used|spent|paid|pa(?:y|id)ments?|costs?|expenses?|charges?|negative|"
    r"discount\w*|credit\w*|refund\w*|deduct\w*|less|minus|below|under|short\w*|owe[sd]?|withdr\w+|repa\w+|"
    r"tax\w*|depreciation|amorti[sz]\w+|allowances?|purchases?|impair\w+|forfeit\w*|cancel\w*|dispos\w+|"
    r"deposits?|rebates?|prepa(?:id|yments?))\b",
    re.IGNORECASE,
)
_BEFORE_A_DATE: Final = re.compile(
    r"\b(?:(?P<month>Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? (?:\d\d?[-–])?"
    r"|(?:[Ii]n|[Ss]ince|from the) )\Z"
)
_A_LIMIT: Final = re.compile(
    r"\b(?:limit\w*|cap|capped|max\w*|ceiling|top|highest|allow\w*|permit\w*|entitle\w*|cover\w*|insure\w*"
    r"|capacity|can|may|as (?:long|much|many|high|far) as)\b",
    re.IGNORECASE,
)
_DIGITS: Final = re.compile(r"\d[\d,]*(?:\.(\d+))?")
_STATUSES: Final = {Label.ENTAILMENT: Status.SUPPORTED, Label.CONTRADICTION: Status.REFUTED}
_KEEPS_THE_SIGN: Final = {"convert", "round", "year", "month", "day", "hour", "minute", "second"}
_ROUNDED_FROM: Final = 10_000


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
    if isinstance(value, Duration) and figure.type is Type.NUMBER and figure.unit:
        return compare(in_unit(quantity, figure.unit), gap, prepared, language)
    if isinstance(value, Date) and figure.type is Type.NUMBER and (part := _part_of_a_date(figure, prepared)):
        return compare(call(part, quantity), gap, prepared, language)
    if isinstance(value, int | Fraction) and not isinstance(value, bool) and figure.type is Type.NUMBER:
        numbers = _Numbers(quantity, value, unit, gap, prepared, language)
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
    if _is_negated(figure, prepared.sources[1]) and not _is_negated_too(quantity, prepared):
        programs = programs[1], programs[0]
    results = [run(unparse(program), prepared, language=language) for program in programs]
    if (failure := next((each for each in results if isinstance(each, Null)), None)) is not None:
        cause = str(UnitClashError(*failure.units)) if failure.units else failure.reason
        return Comparison(quantity, Status.UNSUPPORTED, programs, reason=cause)
    status = _STATUSES.get(label_from(*results) or Label.NEUTRAL, Status.UNSUPPORTED)
    reason = "the source is less exact than the claim" if status is Status.UNSUPPORTED else None
    return Comparison(quantity, status, programs, value, unit, reason)


def _part_of_a_date(figure: Tag, prepared: Prepared) -> str | None:
    """What a number claims of a date, also if no date could have it, as in "January 35" or "in 43"."""
    if is_bare_year(figure, prepared.sources[1]):
        return "year"
    found = _BEFORE_A_DATE.search(prepared.sources[1], max(figure.start - 20, 0), figure.start)
    is_plain = figure.text[0].isdecimal() and not figure.unit and isinstance(figure.value, int)
    return ("day" if found["month"] else "year") if found and is_plain else None


class _Numbers:
    def __init__(
        self,
        quantity: Node,
        value: Number,
        unit: str | None,
        gap: Gap,
        prepared: Prepared,
        language: Language | None,
    ) -> None:
        self._quantity, self._value, self._unit = quantity, value, unit
        self._gap, self._prepared, self._language = gap, prepared, language
        self._figure, self._claim = gap.figure, prepared.sources[1]
        self._source = prepared.tag_of(quantity.name) if isinstance(quantity, Symbol) else None
        self._names = {node.name for node in walk(quantity) if isinstance(node, Call)}

    def programs(self) -> tuple[Node, Node]:
        figure = self._figure
        assert isinstance(figure.value, int | Fraction)
        claimed: Node = Symbol(figure.symbol) if figure.symbol else Literal(figure.value)
        quantity = self._signed(self._in_claimed_unit())
        known, stated = self._known_bound(quantity), self._stated_bound()
        if (
            known
            and not stated
            and self._source
            and (self._source.value, figure.qualifier) in ((figure.value, None), (figure.value, "about"))
        ):
            # "More than 300" is commonly retold as "300", which is loose and not wrong. "Up to 300" may
            # be far fewer, so only a claim about the limit restates it.
            is_loose = (
                figure.qualifier or self._source.qualifier != "up to" or _A_LIMIT.search(self._gap.question)
            )
            return call("=", quantity, claimed) if is_loose else NEVER, NEVER
        if known and not stated and not self._source and self._is_on_terms():
            return self._equal(quantity, claimed), programs_for(quantity, claimed, known, None)[1]
        if self._restates_a_limit(known):
            known = stated = None
        if known or stated:
            return programs_for(quantity, claimed, known, stated)
        entailed = self._equal(quantity, claimed)
        # "About 500" can't show that it was 503, or that it wasn't.
        if self._source and self._source.qualifier == "about" and self._source.value != figure.value:
            return entailed, call("&", negate(entailed), negate(call("approx", claimed, quantity)))
        return entailed, negate(entailed)

    def as_claimed(self) -> tuple[Number, str | None]:
        """The value and unit that would make the claim true as it is worded."""
        found = compile(unparse(self._signed(self._in_claimed_unit())), language=self._language).explain(
            self._prepared
        )
        wanted = self._figure.unit
        if not isinstance(found.value, int | Fraction):
            return self._value, self._unit
        if wanted and found.unit and units_agree(found.unit, wanted):
            return converted(found.value, found.unit, wanted), wanted
        return found.value, found.unit or wanted

    def _in_claimed_unit(self) -> Node:
        quantity, unit, figure = self._quantity, self._unit, self._figure
        is_ratio = unit is None and isinstance(quantity, Call) and quantity.name == "div"
        if unit == "percent" and (is_a_share(figure) or not figure.symbol):
            share = call("div", quantity, Literal(100))
            return call("add", share, Literal(1)) if "growth" in self._names else share
        if figure.unit == "percent" and (
            (self._source and is_a_share(self._source))
            or (
                is_ratio
                and self._value <= 1
                and not any(isinstance(each, Literal) for each in walk(quantity))
            )
        ):
            return call("mul", quantity, Literal(100))
        # Prose leaves out a factor's unit: the 5 of "4 metres by 5", or the 14 of "14 an hour, for 3 hours".
        if "mul" not in self._names or not unit or is_currency(unit) or units_agree(unit, figure.unit):
            return quantity
        is_a_factor = {"length", CLOCK, CALENDAR} & {*kinds_of(unit)} or is_currency(figure.unit)
        return bare(quantity, unit) if is_a_factor and unit != "percent" else quantity

    def _signed(self, quantity: Node) -> Node:
        """The quantity as the claim words it, in which "fell 4%" has no minus."""
        if isinstance(self._figure.value, int | Fraction) and self._figure.value < 0:
            own = direction_of(self._source, self._prepared.sources[0]) if self._source else 0
            return _opposite(quantity) if own < 0 < self._value else quantity
        if self._source and self._value > 0:
            is_opposite = self._gap.direction * direction_of(self._source, self._prepared.sources[0]) < 0
        elif self._value > 0:
            is_opposite = self._gap.direction < 0 and is_a_change(self._quantity)
        else:
            # A loss is stated without its sign, and so is a gap that has no direction.
            is_unsigned = is_a_change(self._quantity) or _A_LOSS.search(self._gap.question)
            is_opposite = self._value < 0 and (
                self._gap.direction < 0 or bool(is_unsigned and not self._gap.direction)
            )
        return _opposite(quantity) if is_opposite else quantity

    def _restates_a_limit(self, known: Bound | None) -> bool:
        """As "carries up to 540" does, which a limit of 450 refutes, though 450 is up to 540."""
        if not (
            self._source
            and self._figure.qualifier == "up to"
            and _follows(self._figure, self._claim, "up to")
        ):
            return False
        return (
            known == BOUNDS["up to"]
            if known
            else bool(self._source.row or _A_LIMIT.search(self._gap.question))
        )

    def _is_on_terms(self) -> bool:
        """Whether its bounded figures read as a contract's limits, which one computes with as they stand."""
        return all(tag.qualifier not in ("over", "under") for tag in self._operands())

    def _operands(self) -> list[Tag]:
        return list(filter(None, map(self._prepared.tag_of, symbols_in(self._quantity))))

    def _stated_bound(self) -> Bound | None:
        figure = self._figure
        if figure.qualifier is None:
            # Copied from the source, "within 30 days" states a term, which must be the same.
            if self._names - {"convert"} and self._claim[: figure.start].lower().endswith("within "):
                return BOUNDS["up to"]
            return (
                BOUNDS["over"]
                if _PASSES.search(self._claim, max(figure.start - 20, 0), figure.start)
                else None
            )
        # "Over 64 hectares" and "hand over 40%" state no bound, if that is the very figure.
        is_span = _follows(figure, self._claim, "over") and self._value == figure.value
        is_hedged = any(tag.qualifier for tag in self._operands())
        return None if is_span and not is_hedged else BOUNDS.get(figure.qualifier)

    def _known_bound(self, quantity: Node) -> Bound | None:
        """The bound that the premise's bounded figures put on the quantity."""
        source, premise = unparse(quantity), self._prepared.sources[0]
        tags = (self._prepared.tag_of(symbol) for symbol in symbols_in(quantity) if symbol[0] == "M")
        bounds = []
        for tag in (
            tag
            for tag in tags
            if tag and tag.qualifier in BOUNDS and not _is_a_span(tag, premise, self._names)
        ):
            if isinstance(tag.value, int | Fraction):
                bindings, more = (
                    with_units(self._prepared, symbols_in(quantity)),
                    tag.value + Fraction(1, 1000),
                )
                nudged = bindings | {tag.symbol: Quantity(more, tag.unit) if tag.unit else more}
                before, after = (run(source, each, language=self._language) for each in (bindings, nudged))
                if (
                    isinstance(before, int | Fraction)
                    and isinstance(after, int | Fraction)
                    and before != after
                ):
                    bound = BOUNDS[tag.qualifier or ""]
                    bounds.append(Bound(bound.above == (after > before), bound.strict))
        is_agreed = len({bound.above for bound in bounds}) == 1
        return Bound(bounds[0].above, any(bound.strict for bound in bounds)) if is_agreed else None

    def _equal(self, quantity: Node, claimed: Node) -> Node:
        figure, unit = self._figure, self._unit
        assert isinstance(figure.value, int | Fraction)
        exact = call("=", quantity, claimed)
        if self._holds(exact) is not False or is_bare_year(figure, self._claim):
            return exact
        if is_a_share(figure) or not figure.symbol:
            # A third is anything from 30% to 37%.
            gap = call("abs", call("diff", quantity, claimed))
            return call("<=", gap, call("div", claimed, Literal(8 if figure.qualifier else 10)))
        is_converted = bool(
            unit and figure.unit and units_agree(unit, figure.unit) and not is_same_unit(unit, figure.unit)
        )
        amount = in_unit(quantity, figure.unit) if is_converted and figure.unit else quantity
        size = (
            converted(self._value, unit, figure.unit)
            if is_converted and unit and figure.unit
            else self._value
        )
        step = _step_of(figure)
        if figure.qualifier == "about":
            near = call("approx", quantity, claimed)
            # "Nearly 500" is as good for 490 as "about 490" is.
            close = call(
                "<=",
                call("abs", call("diff", quantity, claimed)),
                call("div", call("abs", claimed), Literal(50)),
            )
            return near if self._holds(near) or not self._holds(close) else close
        # A count or a price is exact as written. A quotient, a scaled amount or a measure may be rounded.
        is_rounded = step != 1 or is_converted or figure.unit == "percent" or magnitude(size) >= _ROUNDED_FROM
        is_rounded = (
            is_rounded
            or decimal_places(size) is None
            or bool(self._names & {"div", "avg", "percent", "growth"})
        )
        if not is_rounded or (self._source and is_bare_year(self._source, self._prepared.sources[0])):
            return exact
        places = decimal_places(step) or 1 - len(str(step))
        return call("=", call("round", amount, Literal(places)), claimed)

    def _holds(self, condition: Node) -> object:
        return run(unparse(condition), self._prepared, language=self._language)


def _step_of(figure: Tag) -> Fraction:
    """What the figure's last digit is worth: 100,000 in "4.1 million", and 1,000 in "48,000"."""
    assert isinstance(figure.value, int | Fraction)
    size, digits = abs(Fraction(figure.value)), _DIGITS.search(figure.text)
    written = int(re.sub(r"\D", "", digits[0])) if digits else 0
    step = size / written if written else Fraction(1)
    if not re.fullmatch(r"10*|1/10+", str(step)):
        step = Fraction(1)
    # Zeros at the end are a rounding only after two other digits: 50,000 doesn't stand for 46,000.
    while (
        (size >= _ROUNDED_FROM or step > 1)
        and not (digits and digits[1])
        and size % (10 * step) == 0
        and size >= 100 * step
    ):
        step *= 10
    return step


def _dates(quantity: Node, value: Value, figure: Tag) -> tuple[Node, Node]:
    """A claim may leave out fields of a date, and one that the source lacks stays unsettled."""
    assert isinstance(figure.value, Date)
    known = value if isinstance(value, Date) else Date(value, None, None)  # type: ignore[arg-type]
    stated = [name for name in ("year", "month", "day") if getattr(figure.value, name) is not None]
    shared = [name for name in stated if getattr(known, name) is not None]
    if known == figure.value and isinstance(value, Date):
        return programs_for(quantity, Symbol(figure.symbol), None, None)
    if not shared:
        return NEVER, NEVER
    parts = [call("=", call(name, quantity), call(name, Symbol(figure.symbol))) for name in shared]
    same = call("&", *parts) if len(parts) > 1 else parts[0]
    return same if shared == stated else NEVER, negate(same)


def _is_a_year(quantity: Node, prepared: Prepared) -> bool:
    tag = prepared.tag_of(quantity.name) if isinstance(quantity, Symbol) else None
    return tag is not None and is_bare_year(tag, prepared.sources[0])


def is_a_change(quantity: Node) -> bool:
    while isinstance(quantity, Call) and quantity.name in _KEEPS_THE_SIGN:
        quantity = quantity.arguments[0]
    return isinstance(quantity, Call) and quantity.name in ("diff", "sub", "growth")


def _opposite(quantity: Node) -> Node:
    match quantity:
        case Call("diff", (one, other)):
            return call("diff", other, one)
    return call("diff", Literal(0), quantity)


def _is_negated(tag: Tag, source: str) -> bool:
    start = qualifier_start(source, tag.start)
    clause = _CLAUSE_BREAK.split(source[max(start - 60, 0) : start])[-1]
    return NEGATION.search(" ".join(clause.split()[-_REACH_OF_NEGATION:])) is not None


def _is_negated_too(quantity: Node, prepared: Prepared) -> bool:
    """Whether the claim may only repeat a denial of the premise's."""
    tags = filter(None, (prepared.tag_of(symbol) for symbol in symbols_in(quantity) if symbol[0] == "M"))
    premise = prepared.sources[0]
    # The "no" of "no more than 20" is in the figure's qualifier already.
    return any(
        NEGATION.search(premise, max(tag.start - 150, 0), qualifier_start(premise, tag.start))
        or NEGATION.search(premise, tag.start, tag.end + 80)
        for tag in tags
    )


def _is_a_span(tag: Tag, source: str, functions: frozenset[str] | set[str] = frozenset()) -> bool:
    """A figure such as "over 6 months", or "spread over 4 sites" in a rate, is as often a span as a bound."""
    is_a_period = bool({CALENDAR, CLOCK} & {*kinds_of(tag.unit)}) if tag.unit else False
    return _follows(tag, source, "over") and bool(functions & {"mul", "div"} or (is_a_period and functions))


def _follows(tag: Tag, source: str, words: str) -> bool:
    return source[max(tag.start - len(words) - 2, 0) : tag.start].rstrip().lower().endswith(words)
