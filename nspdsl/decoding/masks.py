"""Which tokens may come next, given the prefix so far and the tokens left."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from nspdsl.decoding.automaton import Automaton, Prefix, Route, Skeletons, cost_of
from nspdsl.decoding.holes import COSTLY, Hole, SpanPrefix
from nspdsl.decoding.skeleton import State
from nspdsl.decoding.typed_grammar import Scope
from nspdsl.decoding.vocabulary import TrieNode, Vocabulary
from nspdsl.limits import MAX_DEPTH, MAX_DIGITS

_MAX_CACHED_MOVES = 50_000


class TokenMasks:
    """Hands out cursors for one vocabulary. Inputs share what was worked out between their holes."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._skeletons = Skeletons(vocabulary.alphabet)
        self._moves: dict[tuple[State, TrieNode], _Moves] = {}

    def start(self, scope: Scope, budget: int) -> Cursor:
        """A cursor before the first token of a program of at most `budget` tokens, its end token apart."""
        if len(self._moves) > _MAX_CACHED_MOVES:
            self._moves, self._skeletons = {}, Skeletons(self.vocabulary.alphabet)
        graph = _TokenGraph(Automaton(scope, skeletons=self._skeletons), self.vocabulary, self._moves)
        return Cursor(graph, graph.automaton.start, budget)


@dataclass(frozen=True, slots=True)
class Cursor:
    """A prefix of a program. It is immutable, so beams that branch can share it."""

    graph: _TokenGraph
    state: Prefix
    budget: int
    digits: int = 0

    @property
    def can_end(self) -> bool:
        return self.state.accepting

    @property
    def can_close(self) -> bool:
        return self.graph.can_close(self.state, self.budget)

    def allowed(self) -> array[int]:
        """The ids of the tokens after which the program can still close in time. An id may come twice."""
        near_digit_limit = self.digits + self.graph.vocabulary.longest_digit_run > MAX_DIGITS
        return self.graph.allowed(self.state, self.budget, near_digit_limit)

    def expected(self) -> list[int]:
        """A guess at the next tokens: the longest that write what must follow, or a comma in a list."""
        (hole, state), *others = self.state.routes
        forced = bytearray()
        while not (hole or others or state.holes or state.accepting):
            if len(choices := state.edges.keys() - ({ord(")")} if ord(",") in state.edges else set())) != 1:
                break
            forced.append(choices.pop())
            state = state.edges[forced[-1]]
        return self.graph.vocabulary.longest_tokens(bytes(forced))

    def skip(self) -> Cursor:
        """The cursor after a token that writes nothing, such as BART's `<s>`."""
        return Cursor(self.graph, self.state, self.budget - 1, self.digits)

    def advance(self, token: int) -> Cursor | None:
        """The cursor after the token, or None if no program in scope and in budget goes on that way."""
        spelling = self.graph.vocabulary.spellings.get(token)
        state = None if spelling is None else self.state.after(spelling)
        if spelling is None or state is None or not self.graph.can_close(state, self.budget - 1):
            return None
        rest = spelling.rstrip(b"0123456789.")
        digits = len(spelling) - len(rest) + (0 if rest else self.digits)
        return Cursor(self.graph, state, self.budget - 1, digits)


class _Moves:
    """The ways in which the tokens below a node of the trie go on from a state, up to any hole."""

    def __init__(self, state: State, below: TrieNode) -> None:
        self.groups: dict[State, array[int]] = defaultdict(lambda: array("q"))
        self.holes: list[tuple[str, State, TrieNode]] = []
        pending = [(below, state)]
        while pending:
            node, reached = pending.pop()
            ids, exits = node.run(reached.loop if node.children and not reached.holes else frozenset())
            if ids:
                self.groups[reached].extend(ids)
            if exits:
                edges = reached.edges
                pending += [(child, edges[byte]) for byte, child in exits if byte in edges]
                self.holes += [(name, after, node) for name, after in reached.holes.items()]
        self.dearest = max((target.cost for target in self.groups), default=0)

    @cached_property
    def ids(self) -> array[int]:
        return array("q", b"".join(self.groups.values()))


class _Reach(NamedTuple):
    """The tokens that end inside a hole or at its end, the most then left of it, and where others leave."""

    ids: array[int]
    dearest: int
    exits: list[TrieNode]


class _Part(NamedTuple):
    """Some of the tokens that may follow, and the most that it costs to close the program after one.

    They come from some `moves`, or they lead into a hole that has a state `after` it.
    """

    ids: array[int]
    dearest: int
    moves: _Moves | None = None
    after: State | None = None


class _TokenGraph:
    """The automaton of one input, with tokens for edges."""

    def __init__(
        self, automaton: Automaton, vocabulary: Vocabulary, moves: dict[tuple[State, TrieNode], _Moves]
    ) -> None:
        self.automaton, self.vocabulary, self._moves = automaton, vocabulary, moves
        self._reaches: dict[tuple[Hole, TrieNode], _Reach] = {}
        self._followers: dict[Route, set[Route]] = {}
        self._distances: dict[Route, int] = {}

    def allowed(self, prefix: Prefix, budget: int, only_closing: bool) -> array[int]:
        # Each level of nesting costs a byte to close, so a cap on the cost keeps to the depth limit.
        ceiling = -1 if only_closing else MAX_DEPTH
        allowed = array("q")
        for route in prefix.routes:
            for part in self._parts(route):
                if part.dearest <= ceiling and self._all_close_within(part, budget - 1):
                    allowed += part.ids
                    continue
                most = max(ceiling, prefix.cost - 1)
                for target, ids in self._targets(route, part):
                    if cost_of(target) <= most and self._closes_within(target, budget - 1):
                        allowed += ids
        return allowed

    def can_close(self, prefix: Prefix, budget: int) -> bool:
        return any(self._closes_within(route, budget) for route in prefix.routes)

    def _all_close_within(self, part: _Part, budget: int) -> bool:
        if part.dearest <= budget or part.after is None:
            return part.dearest <= budget
        return part.dearest - part.after.cost + self._distance((None, part.after)) <= budget

    def _closes_within(self, route: Route, budget: int) -> bool:
        # A byte at a time is always possible. Only near the end does it matter that `)))` can be one token.
        if cost_of(route) <= budget or budget <= 0:
            return cost_of(route) <= budget
        hole, after = route
        return bool(hole and hole.cost + self._distance((None, after)) <= budget) or (
            self._distance(route) <= budget
        )

    def _distance(self, route: Route) -> int:
        """The fewest tokens that finish the program, each bringing its end nearer."""
        pending = [route]
        while pending:
            current = pending.pop()
            if current in self._distances:
                continue
            nearer = [target for target in self._following(current) if cost_of(target) < cost_of(current)]
            if unknown := [target for target in nearer if target not in self._distances]:
                pending += [current, *unknown]
            else:
                shortest = min((self._distances[target] for target in nearer), default=COSTLY)
                self._distances[current] = shortest + 1 if cost_of(current) else 0
        return self._distances[route]

    def _following(self, route: Route) -> set[Route]:
        if route not in self._followers:
            parts = self._parts(route)
            self._followers[route] = {target for part in parts for target, _ in self._targets(route, part)}
        return self._followers[route]

    def _targets(self, route: Route, part: _Part) -> Iterator[tuple[Route, array[int]]]:
        if part.moves:
            yield from (((None, state), ids) for state, ids in part.moves.groups.items())
            return
        for id_ in part.ids:
            reached = self.automaton.after((route,), self.vocabulary.spellings[id_])
            yield from ((target, array("q", [id_])) for target in reached)

    def _parts(self, route: Route) -> list[_Part]:
        parts, pending = [], [(*route, self.vocabulary.root)]
        while pending:
            hole, state, node = pending.pop()
            if hole is None:
                moves = self._moves.get((state, node))
                if moves is None:
                    moves = self._moves[state, node] = _Moves(state, node)
                if moves.groups:
                    parts.append(_Part(moves.ids, moves.dearest, moves))
                pending += [(self.automaton.holes[name], after, at) for name, after, at in moves.holes]
                continue
            reach = self._reaches.get((hole, node))
            if reach is None:
                reach = self._reaches[hole, node] = self._reach(hole, node)
            if reach.ids:
                parts.append(_Part(reach.ids, reach.dearest + state.cost, after=state))
            pending += [
                (None, state, at) for at in reach.exits if not state.edges.keys().isdisjoint(at.children)
            ]
        return parts

    def _reach(self, hole: Hole, below: TrieNode) -> _Reach:
        ids, dearest, exits = array("q"), 0, []
        if isinstance(hole, SpanPrefix) and hole.is_empty and below is self.vocabulary.root:
            plain, below = self.vocabulary.by_quoting
            ids, dearest = hole.spans.tokens_in(plain), hole.spans.dearest
        pending = [(hole, below)]
        while pending:
            place, node = pending.pop()
            for byte in node.children.keys() & place.following:
                reached, child = place.after(byte), node.children[byte]
                if child.ids:
                    ids.extend(child.ids)
                    dearest = max(dearest, reached.cost)
                if child.children:
                    pending.append((reached, child))
                    if reached.ends:
                        exits.append(child)
        return _Reach(ids, dearest, exits)
