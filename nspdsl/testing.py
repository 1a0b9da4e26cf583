"""A Hypothesis strategy for well-typed programs, to test functions of your own. It needs `hypothesis`.

@given(programs(language))
def test_never_raises(example):
    nspdsl.run(example.source, example.bindings, language=language)
"""

import datetime
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Final

from hypothesis import strategies as st

from nspdsl.errors import InputError
from nspdsl.language import Call, Language, Literal, Node, Signature, Symbol, unparse
from nspdsl.language.arithmetic import within_limit
from nspdsl.language.conversion import read_binding
from nspdsl.language.failures import NoValueError
from nspdsl.language.syntax import CONNECTIVES
from nspdsl.language.unit_rules import ranked
from nspdsl.values import Date, Duration, Pair, Quantity, Time, Type, Value, type_of

_MOST_REPEATS: Final = 3


@dataclass(frozen=True)
class Example:
    """A program in canonical form, values for its symbols, and the type of its result."""

    source: str
    bindings: dict[str, object]
    result_type: Type


def _date_of(day: datetime.date, precision: str, before_christ: bool) -> Date:
    date = Date(day.year, day.month, day.day)
    if precision == "year":
        return Date(-day.year if before_christ else day.year)
    return {"day": date, "month": replace(date, day=None), "no year": replace(date, year=None)}[precision]


_INTEGERS: Final = st.integers(-20, 120) | st.integers(-(10**20), 10**20)
_DECIMALS: Final = st.builds(
    lambda digits, places: within_limit(Fraction(digits, 10**places)), _INTEGERS, st.integers(0, 8)
)
_NUMBERS: Final = _DECIMALS | st.builds(Fraction, _INTEGERS, st.integers(1, 12)).map(within_limit)
_DATES: Final = st.builds(
    _date_of, st.dates(), st.sampled_from(["day", "day", "day", "month", "year", "no year"]), st.booleans()
)
_TIMES: Final = st.builds(Time, st.integers(0, 23), st.integers(0, 59), st.none() | st.integers(0, 59))
_DURATIONS: Final = st.builds(Duration, seconds=st.integers(-(10**7), 10**7))
# No bound text spells a value, or it would bind as that value.
_LABELS: Final = st.sampled_from(["Brown", "the siege", "café", 'a "quoted" \\ word', "(a, b) & c"])
_SPANS: Final = _LABELS | st.sampled_from(["3 March 1942", "May 1945", "2:35 pm", "1942"])
_UNITS: Final = st.sampled_from(["kilometre", "metre", "minute", "day", "month", "year", "USD", "cent"])
_AMOUNTS: Final = st.builds(Quantity, st.integers(-20, 120) | _NUMBERS, _UNITS)
_VALUES: Final[dict[Type, st.SearchStrategy[Value | Quantity]]] = {
    Type.NUMBER: _NUMBERS | _AMOUNTS,
    Type.TEXT: _LABELS,
    Type.DATE: _DATES,
    Type.TIME: _TIMES,
    Type.DURATION: _DURATIONS,
    Type.BOOLEAN: st.booleans(),
    Type.PAIR: st.builds(Pair, _LABELS, _NUMBERS),
}


def programs(
    language: Language | None = None,
    *,
    result_type: Type | None = None,
    bindings: Mapping[str, object] | None = None,
    texts: Iterable[str] | None = None,
    max_depth: int = 4,
) -> st.SearchStrategy[Example]:
    """Programs that pass the type checker, with calls nested at most `max_depth` deep.

    Given `bindings`, they use only those symbols; otherwise values are drawn too, some with units. Given
    `texts`, they quote only non-empty parts of those, and the names of units. A program may still give NULL
    by its values, as in a division by zero.
    Raises `InputError` if no program of the result type can be made.
    """
    spans = _SPANS if texts is None else _spans_of([texts] if isinstance(texts, str) else list(texts))
    maker = _Maker((language or Language()).signatures, _symbols_by_type(bindings), spans, max_depth)
    wanted = [kind for kind in Type if kind is not Type.PAIR and result_type in (None, kind)]
    possible = [kind for kind in wanted if kind in maker.reachable[max_depth]]
    if not possible:
        raise InputError(f"no program of type {result_type} can be made within depth {max_depth}")

    # Types are weighted by how many functions give them, or `max` and `min` would crowd out the rest.
    givers = {(signature.result, signature.name) for signature in maker.signatures}
    possible += sorted(kind for kind, _ in givers if kind in possible)

    @st.composite
    def examples(draw: st.DrawFn) -> Example:
        kind, drawn = draw(st.sampled_from(possible)), dict(bindings or {})
        return Example(unparse(maker.node(draw, kind, max_depth, drawn)), drawn, kind)

    return examples()


@dataclass
class _Maker:
    signatures: Sequence[Signature]
    symbols: Mapping[Type, Sequence[str]] | None
    spans: st.SearchStrategy[str] | None
    max_depth: int
    reachable: list[set[Type]] = field(init=False)

    def __post_init__(self) -> None:
        # Knowing which types each depth can reach, no draw runs into a dead end.
        literals = {Type.NUMBER} if self.spans is None else {Type.NUMBER, Type.TEXT}
        self.reachable = [set(Type) if self.symbols is None else literals | set(self.symbols)]
        for _ in range(self.max_depth):
            below = self.reachable[-1]
            self.reachable.append(below | {signature.result for signature in self._callable_over(below)})

    def node(self, draw: st.DrawFn, kind: Type, depth: int, drawn: dict[str, object]) -> Node:
        below = self.reachable[depth - 1] if depth else set()
        signatures = [signature for signature in self._callable_over(below) if signature.result == kind]
        # Leaves grow likelier with depth, which keeps programs small.
        leaf_chance = 1 if depth == self.max_depth else 5
        if not signatures or (kind in self.reachable[0] and draw(st.integers(0, 9)) < leaf_chance):
            return self._leaf(draw, kind, drawn)
        signature = draw(st.sampled_from(signatures))
        fewest_repeats = 1 if signature.name in CONNECTIVES else 0
        repeats = draw(st.integers(fewest_repeats, _MOST_REPEATS)) if signature.variadic else 0
        arguments: list[Node] = []
        for index in range(len(signature.parameters) + repeats - bool(signature.last_names)):
            # Hardly any drawn number would be a rank.
            if signature.unit_rule is ranked and index == 0 and draw(st.integers(0, 9)) < 9:
                arguments.append(Literal(draw(st.integers(1, repeats + 1))))
                continue
            argument_type = draw(st.sampled_from(sorted(signature.parameter(index) & below)))
            arguments.append(self.node(draw, argument_type, depth - 1, drawn))
        if signature.last_names:
            arguments.append(Literal(draw(st.sampled_from(signature.last_names))))
        return Call(signature.name, tuple(arguments))

    def _callable_over(self, types: Collection[Type]) -> list[Signature]:
        return [
            signature
            for signature in self.signatures
            if not any(
                accepted.isdisjoint(types)
                for accepted in signature.parameters[: -1 if signature.last_names else None]
            )
        ]

    def _leaf(self, draw: st.DrawFn, kind: Type, drawn: dict[str, object]) -> Node:
        literals = {Type.NUMBER: _DECIMALS, Type.TEXT: self.spans}.get(kind)
        has_symbols = self.symbols is None or kind in self.symbols
        if literals is not None and (not has_symbols or draw(st.booleans())):
            return Literal(draw(literals))
        if self.symbols is not None:
            return Symbol(draw(st.sampled_from(self.symbols[kind])))
        known = [name for name, value in drawn.items() if type_of(read_binding(value)) is kind]
        reuse = draw(st.booleans())
        if known and reuse:
            return Symbol(draw(st.sampled_from(known)))
        name = f"{draw(st.sampled_from('NQM'))}{len(drawn)}"
        drawn[name] = draw(_VALUES[kind])
        return Symbol(name)


def _symbols_by_type(bindings: Mapping[str, object] | None) -> dict[Type, list[str]] | None:
    if bindings is None:
        return None
    symbols: dict[Type, list[str]] = {}
    for name, value in bindings.items():
        try:
            symbols.setdefault(type_of(read_binding(value)), []).append(name)
        except NoValueError as error:
            raise InputError(f"{name} can't be bound: {error}") from None
    return symbols


def _spans_of(texts: Sequence[str]) -> st.SearchStrategy[str] | None:
    @st.composite
    def spans(draw: st.DrawFn) -> str:
        text = draw(st.sampled_from([text for text in texts if text]))
        start = draw(st.integers(0, len(text) - 1))
        return text[start : draw(st.integers(start + 1, len(text)))]

    return spans() if any(texts) else None
