"""A lazily built deterministic automaton over the bytes of programs, with holes for what an input supplies.

It knows the types of an input's symbols, but neither their names nor the text that may be quoted. So all
inputs of a kind share one, with every mask that was worked out on it.

It matches the typed rules top-down. A thread is a place in a production, with the continuation to take when
that production ends. Threads that wait for the same rule share one continuation, so overloaded functions cost
nothing extra however deep they nest, and equal sets of threads are one state, whatever prefix led to them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from graphlib import TopologicalSorter
from typing import TypeAlias

from nspdsl.decoding.holes import COSTLY, QUOTE, QUOTED, byte_cost
from nspdsl.decoding.rules import START, Characters, Element, Production, Rules, spell_out
from nspdsl.decoding.typed_grammar import TEXT_TERMINAL, Scope, typed_rules


@dataclass(eq=False, slots=True)
class _Read:
    """A place that reads one byte, or a hole by name. None, here and below, ends the production."""

    edges: dict[int | str, _Place | None]
    cost: int


@dataclass(eq=False, slots=True)
class _Enter:
    rule: str
    then: _Place | None
    cost: int


_Place: TypeAlias = _Read | _Enter
_Thread: TypeAlias = "tuple[_Place, State]"


@dataclass(eq=False)
class State:
    """Where a prefix stands. The same class serves as a thread's continuation."""

    skeleton: Skeleton = field(repr=False)
    threads: frozenset[_Thread]
    accepting: bool

    @cached_property
    def cost(self) -> int:
        """The cost in bytes of the cheapest way to finish the program."""
        return 0 if self.accepting else min(place.cost + after.cost for place, after in self.threads)

    @cached_property
    def edges(self) -> dict[int, State]:
        return {byte: target for byte, target in self._steps.items() if isinstance(byte, int)}

    @cached_property
    def holes(self) -> dict[str, State]:
        """The holes that may begin here, and the state after each."""
        return {name: target for name, target in self._steps.items() if isinstance(name, str)}

    @cached_property
    def loop(self) -> frozenset[int]:
        """The bytes that lead back here, such as the digits of a number."""
        return frozenset(byte for byte, target in self.edges.items() if target is self)

    @cached_property
    def _steps(self) -> dict[int | str, State]:
        return self.skeleton.steps_from(self)


class Skeleton:
    """`holes` has the least cost of each hole, by the name that stands for it among the scope's symbols.

    `alphabet` holds the bytes that the tokenizer can write one at a time.
    """

    def __init__(self, scope: Scope, holes: Mapping[str, int], alphabet: frozenset[int]) -> None:
        self._states: dict[tuple[frozenset[_Thread], bool], State] = {}
        self._places = _Places(scope, holes, alphabet)
        end = self._states[frozenset(), True] = State(self, frozenset(), True)
        program = _Enter(START, None, self._places.costs[START])
        # Many tokenizers put a blank before the first word.
        self.start = self._join([(program, end), (_read(alphabet, b" ", program), end)])

    def __len__(self) -> int:
        return len(self._states)

    def steps_from(self, state: State) -> dict[int | str, State]:
        waiting: dict[str, list[tuple[_Place | None, State]]] = defaultdict(list)
        moved: dict[int | str, list[tuple[_Place | None, State]]] = defaultdict(list)

        def visit(place: _Place, after: State) -> None:
            if isinstance(place, _Enter):
                waiting[place.rule].append((place.then, after))
            else:
                for byte, following in place.edges.items():
                    moved[byte].append((following, after))

        for thread in state.threads:
            visit(*thread)
        for rule in self._places.order if waiting else ():
            if rule in waiting:
                continuation = self._join(waiting[rule])
                for entry in self._places.entries[rule]:
                    visit(entry, continuation)
        return {byte: self._join(threads) for byte, threads in moved.items()}

    def _join(self, threads: Iterable[tuple[_Place | None, State]]) -> State:
        live: set[_Thread] = set()
        accepting = False
        for place, after in threads:
            if place is None:
                live |= after.threads
                accepting |= after.accepting
            else:
                live.add((place, after))
        key = frozenset(live), accepting
        if key not in self._states:
            self._states[key] = State(self, *key)
        return self._states[key]


class _Places:
    """The places of every production, linked, with each rule's first places and least cost."""

    def __init__(self, scope: Scope, holes: Mapping[str, int], alphabet: frozenset[int]) -> None:
        self._holes, self._alphabet = holes, alphabet
        rules = spell_out(typed_rules(scope), keep=TEXT_TERMINAL)
        rules[TEXT_TERMINAL] = [(QUOTE, QUOTED)]
        self.costs = self._rule_costs(rules)
        self.entries = {name: [self._link(each) for each in rules[name]] for name in rules}
        first_rules = {
            name: [place.rule for place in places if isinstance(place, _Enter)]
            for name, places in self.entries.items()
        }
        # A rule comes before those it starts with, so all that wait for one are known when it is entered.
        self.order = list(TopologicalSorter(first_rules).static_order())[::-1]

    def _link(self, production: Production) -> _Place:
        place: _Place | None = None
        for element in reversed(production):
            if isinstance(element, str) and element in self._holes:
                place = _Read({element: place}, self._holes[element] + (place.cost if place else 0))
            elif isinstance(element, str):
                for byte in reversed(element.encode()):
                    place = _read(self._alphabet, [byte], place)
            elif isinstance(element, Characters):
                place = _read(self._alphabet, _members(element), place)
            else:
                place = _Enter(element.name, place, self.costs[element.name] + (place.cost if place else 0))
        assert place is not None
        return place

    def _rule_costs(self, rules: Rules) -> dict[str, int]:
        costs, cost_of_byte = dict.fromkeys(rules, COSTLY**2), partial(byte_cost, self._alphabet)

        def cost(element: Element) -> int:
            if isinstance(element, str):
                return self._holes.get(element) or sum(map(cost_of_byte, element.encode()))
            if isinstance(element, Characters):
                return min(map(cost_of_byte, _members(element)))
            return costs[element.name]

        while True:
            lower = {name: min(sum(map(cost, each)) for each in rules[name]) for name in rules}
            if lower == costs:
                return costs
            costs = lower


def _read(alphabet: frozenset[int], choices: Collection[int], then: _Place | None) -> _Read:
    cost = min(byte_cost(alphabet, byte) for byte in choices) + (then.cost if then else 0)
    return _Read(dict.fromkeys(choices, then), cost)


def _members(characters: Characters) -> list[int]:
    return [code for low, high in characters.ranges for code in range(low, high + 1)]
