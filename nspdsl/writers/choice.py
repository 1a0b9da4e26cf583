"""From a writer's drafts to one result: check them, run them, pool them by value, and choose."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Generic, TypeVar

from nspdsl.language import Language, Node, NullWord, ProgramError, check, parse
from nspdsl.tagging import Prepared
from nspdsl.values import Type, type_of
from nspdsl.writers.protocol import Drafts

_Result = TypeVar("_Result")
# What is left of a draft's probability for each sign that it is a guess.
_IMPLAUSIBLE = 0.1


@dataclass(frozen=True, slots=True)
class Vote(Generic[_Result]):
    """What running a draft gave. Votes with an equal `value` are pooled."""

    result: _Result
    value: Hashable
    probability: float
    faults: int = 0

    @property
    def weight(self) -> float:
        return self.probability * _IMPLAUSIBLE**self.faults


@dataclass(frozen=True, slots=True)
class Votes(Generic[_Result]):
    """One input's votes, likeliest first. Of the `drafts`, the `invalid` ones were never run."""

    votes: tuple[Vote[_Result], ...] = ()
    null_probability: float = 1.0
    drafts: int = 0
    invalid: int = 0

    def choose(
        self,
        weigh: Callable[[Vote[_Result]], float] = attrgetter("weight"),
        rank: Callable[[Vote[_Result]], float] = attrgetter("probability"),
    ) -> tuple[_Result, float] | None:
        """The best result by `rank` in the heaviest pool by `weigh`, with the sum of that pool's weights."""
        pools = defaultdict(list)
        for vote in self.votes:
            pools[vote.value].append(vote)
        if not pools:
            return None
        winners = max(pools.values(), key=lambda pool: sum(map(weigh, pool)))
        return max(winners, key=rank).result, sum(vote.weight for vote in winners)


def run_drafts(
    drafts: Drafts,
    prepared: Prepared,
    result_types: Sequence[Type | None],
    execute: Callable[[list[Node], float], Vote[_Result] | None],
    language: Language | None = None,
) -> Votes[_Result]:
    """Runs the drafts that have a valid program for each of `result_types`, where None is any type.

    `execute` gets a draft's trees and probability, and gives None if they yield nothing.
    """
    types = {symbol: type_of(value) for symbol, value in prepared.bindings.items()}
    votes, invalid = [], 0
    for draft in sorted(drafts.drafts, key=lambda draft: -draft.probability):
        trees = [
            _checked(source, types, wanted, language)
            for source, wanted in zip(draft.programs, result_types, strict=False)
        ]
        if len(draft.programs) != len(result_types) or None in trees:
            invalid += 1
        elif vote := execute([tree for tree in trees if tree], draft.probability):
            votes.append(vote)
    return Votes(tuple(votes), drafts.null_probability, len(drafts.drafts), invalid)


def count_drafts(inputs: Sequence[Votes[Any]]) -> dict[str, int]:
    """The counts that `eval` reports."""
    return {
        "programs": sum(votes.drafts for votes in inputs),
        "invalid_programs": sum(votes.invalid for votes in inputs),
    }


def _checked(
    source: str, types: Mapping[str, Type], wanted: Type | None, language: Language | None
) -> Node | None:
    """The tree, unless the program is malformed, ill-typed or unbound. `NULL` is valid."""
    try:
        tree = parse(source)
        return tree if isinstance(tree, NullWord) or wanted in (None, check(tree, types, language)) else None
    except ProgramError:
        return None
