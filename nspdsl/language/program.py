"""The interpreter. A program becomes a flat list of closures, each adding its result to a list of values."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import Any, Final, NamedTuple, TypeAlias

from nspdsl.language.arithmetic import LOWER_BOUND, UPPER_BOUND, within_limit
from nspdsl.language.bindings import Bindings, as_mapping
from nspdsl.language.checker import check_calls, resolve, unbound_reason
from nspdsl.language.conversion import read_binding
from nspdsl.language.failures import NoValueError, ProgramError, UnitClashError
from nspdsl.language.parser import parse
from nspdsl.language.shortcut import SMALL_BITS, Shortcut, shortcut, small_ratio
from nspdsl.language.signatures import Signature
from nspdsl.language.spelled import read_quantity
from nspdsl.language.syntax import Call, Literal, Node, Symbol, evaluation_order, unparse
from nspdsl.language.table import Language, SignatureTable, table_of
from nspdsl.language.unit_rules import Operand, applied
from nspdsl.printing import shorten
from nspdsl.values import TYPE_OF_CLASS, Duration, Null, Quantity, Type, Value

_Instruction: TypeAlias = Callable[[list[Value]], Value]

_LONGEST_CACHED_PROGRAM: Final = 1_000
_CACHED_PROGRAMS: Final = 2_048
_CACHED_TYPINGS: Final = 32
_UNBOUND: Final = object()


@dataclass(frozen=True, slots=True)
class Step:
    """A symbol or a call with its value and unit. A call comes with the values of its arguments."""

    node: Symbol | Call
    value: Value | Null
    arguments: tuple[Value, ...] = ()
    unit: str | None = None

    @property
    def source(self) -> str:
        return unparse(self.node)


@dataclass(frozen=True, slots=True)
class Explanation:
    """The symbols and then the calls in the order of their evaluation, up to the first that gave NULL."""

    steps: tuple[Step, ...]
    value: Value | Null
    unit: str | None = None


class _Plan(NamedTuple):
    """Each call's signature for some types of the symbols, and its closure over bare values."""

    signatures: list[Signature]
    instructions: list[_Instruction]
    names_a_unit: bool


class Program:
    """A parsed program, to be called with bindings. Make one with `compile`.

    `tree` is None if it doesn't parse. `error` is the NULL of a program that no bindings can mend.
    `symbols` are the names that it uses, in order of first use.
    """

    def __init__(self, source: str, table: SignatureTable) -> None:
        self.source = source
        self.tree: Node | None = None
        self.error: Null | None = None
        self._table = table
        self._nodes: list[Node] = []
        try:
            self.tree = parse(_require_text(source))
            self._nodes = evaluation_order(self.tree)
            check_calls(self._nodes, table)
        except ProgramError as error:
            self.error = Null(error.reason, error.position)
        self._first_uses: dict[str, Symbol] = {}
        for node in self._nodes:
            if isinstance(node, Symbol):
                self._first_uses.setdefault(node.name, node)
        self.symbols = tuple(self._first_uses)
        self._over_integers = shortcut(self._nodes, over_ratios=False) if self.error is None else None
        self._plans_by_types: dict[tuple[Type, ...], _Plan | Null] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        # Its closures can't be pickled, and are quick to make again.
        return Program, (self.source, self._table)

    def __call__(self, bindings: Bindings = None) -> Value | Null:
        """The program's value, or the `Null` that says why it has none."""
        if self._over_integers is None:
            return self._evaluate(bindings, [])
        given: Any = bindings if type(bindings) is dict else as_mapping(bindings, self.symbols)
        # Another mapping may make up a value for a missing symbol.
        if type(given) is dict:
            try:
                for name in self.symbols:
                    value = given[name]
                    if type(value) is not int or value.bit_length() > SMALL_BITS:
                        break
                else:
                    return self._over_integers(given)
                ratios = {name: small_ratio(given[name]) for name in self.symbols}
                if self._over_ratios and all(ratios.values()):
                    return self._over_ratios(ratios)
            except (KeyError, ZeroDivisionError):
                pass
        return self._evaluate(given if type(given) is dict else bindings, [])

    def explain(self, bindings: Bindings = None) -> Explanation:
        """The program's value and unit, with those of every step on the way."""
        values: list[Value] = []
        terms: list[Operand] = []
        result = self._evaluate(bindings, values, terms)
        steps = [
            Step(symbol, term.value, unit=term.unit)
            for symbol, term in zip(self._first_uses.values(), terms, strict=False)
        ]
        if terms and len(terms) >= self._first_result:
            outcomes = terms[self._first_result :]
            if isinstance(result, Null) and isinstance(self._plan(values[: len(self.symbols)]), _Plan):
                outcomes.append(Operand(result))
            for call, slots, outcome in zip(self._calls, self._argument_slots, outcomes, strict=False):
                steps.append(Step(call, outcome.value, tuple(terms[at].value for at in slots), outcome.unit))
        return Explanation(tuple(steps), result, None if isinstance(result, Null) else terms[-1].unit)

    def __str__(self) -> str:
        return str(self.source) if self.tree is None else unparse(self.tree)

    def __repr__(self) -> str:
        return f"Program({str(self)!r})"

    def _evaluate(
        self, bindings: Bindings, values: list[Value], terms: list[Operand] | None = None
    ) -> Value | Null:
        """Fills a list with the symbols' values, then the literals', then the result of each call.

        That is `values` where all is bare, and `terms` where that is given or there are units to follow.
        """
        if self.error is not None:
            return self.error
        given = bindings if type(bindings) is dict else as_mapping(bindings, self.symbols)
        if isinstance(given, Null):
            return given
        units: dict[int, str] = {}
        plan: _Plan | Null
        for name in self.symbols:
            value = given.get(name, _UNBOUND)
            if type(value) is int and LOWER_BOUND < value < UPPER_BOUND:
                values.append(value)
                continue
            try:
                read = read_binding(value)
            except NoValueError as error:
                reason = (
                    unbound_reason(name) if value is _UNBOUND else f"{shorten(name)} can't be bound: {error}"
                )
                plan = Null(reason, self._first_uses[name].start)
                break
            if isinstance(read, Quantity):
                read, units[len(values)] = read
            values.append(read)
        else:
            plan = self._plan(values)
            if isinstance(plan, Null):
                plan = self._plan_with_lengths(given, values, units) or plan
        if terms is not None or units or (isinstance(plan, _Plan) and plan.names_a_unit):
            terms = [] if terms is None else terms
            terms += [Operand(value, units.get(slot)) for slot, value in enumerate(values)]
            return plan if isinstance(plan, Null) else self._follow_units(plan, terms)
        if isinstance(plan, Null):
            return plan
        values += self._constants
        try:
            for instruction in plan.instructions:
                values.append(instruction(values))
        except NoValueError as error:
            return Null(str(error), self._calls[len(values) - self._first_result].start)
        return values[-1]

    def _follow_units(self, plan: _Plan, terms: list[Operand]) -> Value | Null:
        terms += [Operand(constant, is_literal=True) for constant in self._constants]
        for call, signature, slots in zip(self._calls, plan.signatures, self._argument_slots, strict=True):
            try:
                terms.append(
                    applied(signature.unit_rule, signature.implementation, [terms[at] for at in slots])
                )
            except NoValueError as error:
                return Null(str(error), call.start, error.units if isinstance(error, UnitClashError) else ())
        result: Value = terms[-1].value
        return result

    def _plan(self, symbol_values: Sequence[Value]) -> _Plan | Null:
        types = tuple([TYPE_OF_CLASS[type(value)] for value in symbol_values])
        plan = self._plans_by_types.get(types)
        if plan is None:
            try:
                _, signatures = resolve(self._nodes, dict(zip(self.symbols, types, strict=True)), self._table)
                instructions = list(map(_instruction, signatures, self._argument_slots))
                plan = _Plan(signatures, instructions, any(signature.last_names for signature in signatures))
            except ProgramError as error:
                plan = Null(error.reason, error.position)
            if len(self._plans_by_types) >= _CACHED_TYPINGS:
                self._plans_by_types.clear()
            self._plans_by_types[types] = plan
        return plan

    def _plan_with_lengths(
        self, given: Mapping[str, object], values: list[Value], units: dict[int, str]
    ) -> _Plan | None:
        """A string such as "30 days" is a duration, or a number of days if the program needs that."""
        lengths = {
            slot: quantity
            for slot, name in enumerate(self.symbols)
            if isinstance(values[slot], Duration)
            and isinstance(text := given[name], str)
            and (quantity := read_quantity(text))
        }
        numbers = [lengths[slot].amount if slot in lengths else value for slot, value in enumerate(values)]
        if isinstance(plan := self._plan(numbers), Null):
            return None
        values[:] = numbers
        units |= {slot: quantity.unit for slot, quantity in lengths.items()}
        return plan

    @cached_property
    def _over_ratios(self) -> Shortcut | None:
        return shortcut(self._nodes, over_ratios=True)

    @cached_property
    def _constants(self) -> list[Value]:
        return [node.value for node in self._nodes if isinstance(node, Literal)]

    @cached_property
    def _calls(self) -> list[Call]:
        return [node for node in self._nodes if isinstance(node, Call)]

    @property
    def _first_result(self) -> int:
        return len(self.symbols) + len(self._constants)

    @cached_property
    def _argument_slots(self) -> list[list[int]]:
        """For each call, where its arguments will lie in the list of values."""
        symbol_slots = {name: slot for slot, name in enumerate(self.symbols)}
        constant_slots = iter(range(len(self.symbols), self._first_result))
        stack: list[int] = []
        argument_slots: list[list[int]] = []
        for node in self._nodes:
            if isinstance(node, Call):
                count, result_slot = len(node.arguments), self._first_result + len(argument_slots)
                argument_slots.append(stack[-count:])
                stack[-count:] = [result_slot]
            else:
                stack.append(symbol_slots[node.name] if isinstance(node, Symbol) else next(constant_slots))
        return argument_slots


def compile(program: str, *, language: Language | None = None) -> Program:
    """Parse a program once, to call it many times. A bad program gives its NULL when it is called."""
    if type(program) is str and len(program) <= _LONGEST_CACHED_PROGRAM:
        return _cached_program(program, table_of(language))
    return Program(program, table_of(language))


def run(program: str, bindings: Bindings = None, *, language: Language | None = None) -> Value | Null:
    """The value of a program, or a `Null` with the reason that it has none. Whole numbers are ints."""
    return compile(program, language=language)(bindings)


_cached_program = lru_cache(maxsize=_CACHED_PROGRAMS)(Program)


def _require_text(source: object) -> str:
    if not isinstance(source, str):
        raise ProgramError(f"a program is a string, but got a value of type {type(source).__name__}")
    return source


def _instruction(signature: Signature, slots: Sequence[int]) -> _Instruction:
    function: Callable[..., Any] = signature.implementation
    # With one index, itemgetter would give the value and not a sequence.
    fetch = itemgetter(*slots) if len(slots) > 1 else itemgetter(slice(slots[0], slots[0] + 1))
    if signature.result is Type.NUMBER:
        return lambda values: within_limit(function(*fetch(values)))
    return lambda values: function(*fetch(values))
