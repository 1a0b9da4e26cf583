"""The conditions under which a number from the source is the claimed one: in unit, sign and precision."""

import re
from fractions import Fraction
from typing import Final

from nspdsl.claims.changes import is_a_change
from nspdsl.claims.gaps import Gap, is_a_share
from nspdsl.claims.limits import is_of_a_limit, known_bound, restates_a_limit, stated_bound
from nspdsl.language import Call, Language, Literal, Node, Symbol, compile, run, unparse, walk
from nspdsl.language.bounds import NEVER, programs_for
from nspdsl.language.rewriting import call, negate, symbols_in
from nspdsl.language.unit_table import CALENDAR, CLOCK
from nspdsl.language.units import converted, is_same_unit, kinds_of, units_agree
from nspdsl.printing import decimal_places
from nspdsl.tagging import Prepared, Tag
from nspdsl.tagging.directions import direction_of
from nspdsl.tagging.units import is_currency
from nspdsl.tagging.years import is_bare_year
from nspdsl.values import Number, magnitude
from nspdsl.writers.rates import bare, in_unit

_A_LOSS: Final = re.compile(
    r"\b(?:loss(?:es)?|lost|deficit|outflows?|used|spent|paid|pa(?:y|id)ments?|costs?|expenses?|charges?|negative|"
    r"discount\w*|credit\w*|refund\w*|deduct\w*|less|minus|below|under|short\w*|owe[sd]?|withdr\w+|repa\w+|"
    r"tax\w*|depreciation|amorti[sz]\w+|allowances?|purchases?|impair\w+|forfeit\w*|cancel\w*|dispos\w+|"
    r"deposits?|rebates?|prepa(?:id|yments?))\b",
    re.IGNORECASE,
)
_DIGITS: Final = re.compile(r"\d[\d,]*(?:\.(\d+))?")
_ROUNDED_FROM: Final = 10_000


class ClaimedNumber:
    """`quantity` is the program, which gives `value` in `unit`."""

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
        known = known_bound(quantity, self._names, self._prepared, self._language)
        stated = stated_bound(
            figure,
            self._claim,
            is_computed=bool(self._names - {"convert"}),
            is_met_exactly=self._value == figure.value and not any(tag.qualifier for tag in self._operands()),
        )
        if (
            known
            and not stated
            and self._source
            and (self._source.value, figure.qualifier) in ((figure.value, None), (figure.value, "about"))
        ):
            # "More than 300" is commonly retold as "300", which is loose and not wrong. "Up to 300" may
            # be far fewer, so only a claim about the limit restates it.
            is_loose = figure.qualifier or self._source.qualifier != "up to" or is_of_a_limit(self._gap)
            return call("=", quantity, claimed) if is_loose else NEVER, NEVER
        if known and not stated and not self._source and self._is_on_terms():
            return self._equal(quantity, claimed), programs_for(quantity, claimed, known, None)[1]
        if self._source and restates_a_limit(self._gap, self._claim, self._source, known):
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

    def _is_on_terms(self) -> bool:
        """Whether its bounded figures read as a contract's limits, which one computes with as they stand."""
        return all(tag.qualifier not in ("over", "under") for tag in self._operands())

    def _operands(self) -> list[Tag]:
        return list(filter(None, map(self._prepared.tag_of, symbols_in(self._quantity))))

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


def _opposite(quantity: Node) -> Node:
    match quantity:
        case Call("diff", (one, other)):
            return call("diff", other, one)
    return call("diff", Literal(0), quantity)
