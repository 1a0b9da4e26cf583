"""Which tokens may come next, given the prefix so far and the tokens left."""

from __future__ import annotations

from array import array
from collections import defaultdict
from dataclasses import dataclass

from nspdsl.decoding.automaton import COSTLY, Automaton, State
from nspdsl.decoding.typed_grammar import Scope
from nspdsl.decoding.vocabulary import Vocabulary
from nspdsl.limits import MAX_DEPTH, MAX_DIGITS

_MAX_CACHED_STATES = 100_000
_MAX_CACHED_SCOPES = 128


class TokenMasks:
    """Hands out cursors for one vocabulary. Inputs with the same scope share all that was worked out."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._graphs: dict[Scope, _TokenGraph] = {}

    def start(self, scope: Scope, budget: int) -> Cursor:
        """A cursor before the first token of a program of at most `budget` tokens, its end token apart."""
        states = sum(len(graph.automaton) for graph in self._graphs.values())
        if states > _MAX_CACHED_STATES or len(self._graphs) > _MAX_CACHED_SCOPES:
            self._graphs = {}
        graph = self._graphs.get(scope)
        if graph is None:
            graph = self._graphs[scope] = _TokenGraph(scope, self.vocabulary)
        return Cursor(graph, graph.automaton.start, budget)


@dataclass(frozen=True, slots=True)
class Cursor:
    """A prefix of a program. It is immutable, so beams that branch can share it."""

    graph: _TokenGraph
    state: State
    budget: int
    digits: int = 0

    @property
    def can_end(self) -> bool:
        return self.state.accepting

    @property
    def can_close(self) -> bool:
        return self.graph.closes_within(self.state, self.budget)

    def allowed(self) -> array[int]:
        """The ids of the tokens after which the program can still close in time. Don't change the array."""
        near_digit_limit = self.digits + self.graph.vocabulary.longest_digit_run > MAX_DIGITS
        return self.graph.allowed(self.state, self.budget, near_digit_limit)

    def skip(self) -> Cursor:
        """The cursor after a token that writes nothing, such as BART's `<s>`."""
        return Cursor(self.graph, self.state, self.budget - 1, self.digits)

    def advance(self, token: int) -> Cursor | None:
        """The cursor after the token, or None if no program in scope and in budget goes on that way."""
        spelling = self.graph.vocabulary.spellings.get(token)
        state = None if spelling is None else self.state.after(spelling)
        if spelling is None or state is None or not self.graph.closes_within(state, self.budget - 1):
            return None
        rest = spelling.rstrip(b"0123456789.")
        digits = len(spelling) - len(rest) + (0 if rest else self.digits)
        return Cursor(self.graph, state, self.budget - 1, digits)


class _TokenGraph:
    """The automaton of one scope, with tokens for edges."""

    def __init__(self, scope: Scope, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.automaton = Automaton(scope, vocabulary.alphabet)
        self._moves: dict[State, dict[State, list[list[int]]]] = {}
        self._distances: dict[State, int] = {}
        self._allowed: dict[tuple[State, tuple[bool, ...]], array[int]] = {}

    def allowed(self, state: State, budget: int, only_closing: bool) -> array[int]:
        moves = self._moves_from(state)
        # Each level of nesting costs a byte to close, so a cap on the cost keeps to the depth limit.
        ceiling = -1 if only_closing else MAX_DEPTH
        usable = tuple(
            (target.cost <= ceiling or target.cost < state.cost) and self.closes_within(target, budget - 1)
            for target in moves
        )
        if (state, usable) not in self._allowed:
            ids = self._allowed[state, usable] = array("q")
            for groups, keep in zip(moves.values(), usable, strict=True):
                for group in groups if keep else ():
                    ids.extend(group)
        return self._allowed[state, usable]

    def closes_within(self, state: State, budget: int) -> bool:
        # A byte at a time is always possible. Only near the end does it matter that `)))` can be one token.
        return state.cost <= budget or (budget > 0 and self._distance(state) <= budget)

    def _distance(self, state: State) -> int:
        """The fewest tokens that finish the program, each bringing its end nearer."""
        pending = [state]
        while pending:
            current = pending.pop()
            if current in self._distances:
                continue
            nearer = [target for target in self._moves_from(current) if target.cost < current.cost]
            if unknown := [target for target in nearer if target not in self._distances]:
                pending += [current, *unknown]
            else:
                shortest = min((self._distances[target] for target in nearer), default=COSTLY)
                self._distances[current] = 0 if current.accepting else shortest + 1
        return self._distances[state]

    def _moves_from(self, state: State) -> dict[State, list[list[int]]]:
        if state not in self._moves:
            moves = self._moves[state] = defaultdict(list)
            first = self.vocabulary.root.children
            pending = [(first[byte], target) for byte, target in state.edges.items() if byte in first]
            while pending:
                node, reached = pending.pop()
                ids, exits = node.run(reached.loop if node.children else frozenset())
                if ids:
                    moves[reached].append(ids)
                if exits:
                    edges = reached.edges
                    pending += [(child, edges[byte]) for byte, child in exits if byte in edges]
        return self._moves[state]
