"""The automaton over the bytes of one input's programs: a shared skeleton, with this input in its holes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from nspdsl.decoding.holes import QUOTED, Hole, SpanPrefix, Spans, names
from nspdsl.decoding.skeleton import Skeleton, State
from nspdsl.decoding.typed_grammar import Scope
from nspdsl.values import Type

# A state, or a place in a hole with the state that comes after it.
Route: TypeAlias = tuple[Hole | None, State]

_MAX_SKELETONS = 64
_MAX_STATES = 100_000
_HOLE_OF_TYPE = {type_: f"<{type_}>" for type_ in Type}


def cost_of(route: Route) -> int:
    """The cost in bytes of the cheapest way to finish the program."""
    hole, state = route
    return state.cost + (hole.cost if hole else 0)


class Skeletons:
    """A bounded store of skeletons. `alphabet` holds the bytes that a tokenizer can write one at a time."""

    def __init__(self, alphabet: Collection[int]) -> None:
        self.alphabet = frozenset(alphabet)
        self._known: dict[Hashable, tuple[Skeleton, Scope]] = {}

    def fitting(self, scope: Scope, holes: Mapping[str, Hole]) -> Skeleton:
        costs = {name: hole.cost for name, hole in holes.items()}
        # Hashing the signatures would take longer than masking a program. The scope keeps their id alive.
        given = scope.symbols is None, scope.sources == ()
        key = id(scope.signatures), scope.result_types, scope.allow_null, given, frozenset(costs.items())
        if key not in self._known or len(self._known[key][0]) > _MAX_STATES:
            if len(self._known) >= _MAX_SKELETONS:
                del self._known[next(iter(self._known))]
            symbols = tuple((name, type_) for type_, name in _HOLE_OF_TYPE.items() if name in holes)
            general = replace(scope, symbols=scope.symbols and symbols, sources=scope.sources and ("",))
            self._known[key] = Skeleton(general, costs, self.alphabet), general
        return self._known[key][0]


class Automaton:
    """Given the same `skeletons`, automata share their states, and `alphabet` is that store's."""

    def __init__(
        self, scope: Scope, alphabet: Collection[int] = range(256), skeletons: Skeletons | None = None
    ) -> None:
        skeletons = skeletons or Skeletons(alphabet)
        symbols = defaultdict(list)
        for name, type_ in scope.symbols or ():
            symbols[_HOLE_OF_TYPE[type_]].append(name)
        self.holes: dict[str, Hole] = {
            QUOTED: SpanPrefix(Spans(scope.sources or (), skeletons.alphabet)),
            **{hole: names(tuple(each), skeletons.alphabet) for hole, each in symbols.items()},
        }
        self._skeleton = skeletons.fitting(scope, self.holes)

    def __len__(self) -> int:
        return len(self._skeleton)

    @property
    def start(self) -> Prefix:
        return Prefix(self, ((None, self._skeleton.start),))

    def after(self, routes: tuple[Route, ...], data: bytes) -> tuple[Route, ...]:
        """There may be several: "N1" is a symbol, and the start of "N10"."""
        for byte in data:
            reached: list[Route] = []
            for hole, state in routes:
                if hole is None and byte in state.edges:
                    reached.append((None, state.edges[byte]))
                for place, after in [(hole, state)] if hole else self._holes_at(state):
                    if byte in place.following:
                        moved = place.after(byte)
                        if moved.ends:
                            reached.append((None, after))
                        if not moved.ends or moved.following:
                            reached.append((moved, after))
            routes = tuple(reached)
        return routes

    def _holes_at(self, state: State) -> list[tuple[Hole, State]]:
        return [(self.holes[name], after) for name, after in state.holes.items()]


@dataclass(frozen=True, slots=True)
class Prefix:
    """Where the bytes so far have led."""

    automaton: Automaton = field(repr=False)
    routes: tuple[Route, ...]

    @property
    def accepting(self) -> bool:
        return any(hole is None and state.accepting for hole, state in self.routes)

    @property
    def cost(self) -> int:
        return min(map(cost_of, self.routes))

    @property
    def edges(self) -> dict[int, Prefix]:
        return {byte: prefix for byte in range(256) if (prefix := self.after(bytes([byte])))}

    def after(self, data: bytes) -> Prefix | None:
        routes = self.automaton.after(self.routes, data)
        return Prefix(self.automaton, routes) if routes else None
