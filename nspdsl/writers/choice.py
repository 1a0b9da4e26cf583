"""From a writer's drafts to values: check them, spell them out, run them, and pool them by value."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Final, Generic, TypeVar

from nspdsl.errors import InputError
from nspdsl.evidence.excerpts import Excerpt
from nspdsl.language import Call, Language, Literal, Node, NullWord, ProgramError, Symbol, check, parse, walk
from nspdsl.language.rewriting import quotes_in, symbols_in
from nspdsl.values import magnitude, type_of
from nspdsl.writers.compounds import with_whole_measures
from nspdsl.writers.overnight import past_midnight
from nspdsl.writers.protocol import Drafts
from nspdsl.writers.shorthand import Shorthand, ShorthandError, with_shorthand

MIN_SCORE: Final = 0.5
NO_VALID_PROGRAM: Final = "the writer gave no valid program"

_Result = TypeVar("_Result")
# What is left of a draft's probability for each sign that it is a guess.
_IMPLAUSIBLE: Final = 0.1
# Small counts, and the factors of percentages, the calendar and the clock. Powers of ten are usual too.
_USUAL_LITERALS: Final = frozenset({*range(-3, 13), 0.5, 0.25, 14, 16, 24, 30, 52, 60, 360, 365, 1440, 3600})
_LARGE: Final = 1000
_POWERS_OF_TEN: Final = frozenset(10**power for power in range(13))


@dataclass(frozen=True, slots=True)
class Pool(Generic[_Result]):
    """The drafts that gave one value: the result of the likeliest, and the sum of their weights."""

    result: _Result
    weight: float


@dataclass(frozen=True, slots=True)
class Votes(Generic[_Result]):
    """One input's pools, heaviest first. Of the `drafts`, the `invalid` ones were never run."""

    pools: tuple[Pool[_Result], ...] = ()
    null_probability: float = 1.0
    drafts: int = 0
    invalid: int = 0
    has_probabilities: bool = True

    @property
    def fault(self) -> str | None:
        """Why the lack of a value says nothing about the document, if it doesn't."""
        return NO_VALID_PROGRAM if 0 < self.invalid == self.drafts else None


def run_drafts(
    drafts: Drafts,
    excerpt: Excerpt,
    execute: Callable[[Node], tuple[_Result, Hashable] | None],
    language: Language | None = None,
) -> Votes[_Result]:
    """`execute` gets each valid program that takes something from the texts, in the whole input's symbols.

    It gives a result with the value to pool it by, or None if the program yields nothing.
    """
    types = {symbol: type_of(value) for symbol, value in excerpt.local.bindings.items()}
    written, shorthand = with_shorthand(language or Language()), Shorthand(excerpt.whole, language)
    pools: dict[Hashable, list[Pool[_Result]]] = defaultdict(list)
    invalid = 0
    for draft in sorted(drafts.drafts, key=lambda draft: -draft.probability):
        try:
            if isinstance(tree := parse(draft.program), NullWord):
                continue
            check(tree, types, written)
            program = past_midnight(shorthand.expanded(excerpt.in_whole(tree)), excerpt.whole)
            program = with_whole_measures(program, excerpt.whole)
        except (ProgramError, ShorthandError) as error:
            # A short form that finds no table is well typed, and fails as a NULL does.
            invalid += isinstance(error, ProgramError)
            continue
        if (symbols_in(tree) or quotes_in(tree)) and (found := execute(program)):
            pools[found[1]].append(
                Pool(found[0], draft.probability * _IMPLAUSIBLE ** _signs_of_a_guess(tree))
            )
    merged = (
        Pool(max(own, key=lambda each: each.weight).result, sum(each.weight for each in own))
        for own in pools.values()
    )
    ranked = tuple(sorted(merged, key=lambda pool: -pool.weight))
    return Votes(ranked, drafts.null_probability, len(drafts.drafts), invalid, drafts.has_probabilities)


def checked_score(min_score: float) -> float:
    if not (isinstance(min_score, int | float) and 0 <= min_score <= 1):
        raise InputError(f"the minimum score must be from 0 to 1, not {min_score!r}")
    return min_score


def count_drafts(inputs: Sequence[Votes[Any]]) -> dict[str, int]:
    """The counts that `eval` reports."""
    return {
        "programs": sum(votes.drafts for votes in inputs),
        "invalid_programs": sum(votes.invalid for votes in inputs),
    }


def has_unusual_literal(program: Node) -> bool:
    """Whether it has a number that is no common constant, and so may be the writer's own arithmetic."""
    numbers = (
        node.value for node in walk(program) if isinstance(node, Literal) and not isinstance(node.value, str)
    )
    return any(
        each not in _USUAL_LITERALS and not {magnitude(each), 1 / magnitude(each)} & _POWERS_OF_TEN
        for each in numbers
    )


def _signs_of_a_guess(program: Node) -> int:
    calls = (
        node
        for node in walk(program)
        if isinstance(node, Call) and node.name not in ("mul", "largest", "smallest")
    )
    terms = (
        [
            each.arguments[0] if isinstance(each, Call) and each.name == "kv" else each
            for each in node.arguments
        ]
        for node in calls
    )
    is_repeated = any(len(set(own)) < len(own) for own in terms) or any(map(_subtracts_again, walk(program)))
    return is_repeated + (has_unusual_literal(program) or any(map(_may_ignore_its_figures, walk(program))))


def _subtracts_again(node: Node) -> bool:
    """As `diff(diff(N1,N2),N2)` and `diff(add(N1,N2),N2)` do."""
    match node:
        case Call("diff", (Call("add" | "diff", (one, other)), Symbol() as taken)):
            return taken in (one, other)
    return False


def _may_ignore_its_figures(node: Node) -> bool:
    """As `mul(N1,0)` and `max(N1,1000000)` do. A floor of 0 is usual."""
    if not isinstance(node, Call):
        return False
    literals = [argument.value for argument in node.arguments if isinstance(argument, Literal)]
    is_large = any(isinstance(each, int) and abs(each) >= _LARGE for each in literals)
    counts = any(isinstance(each, Call) and each.name.startswith("count") for each in node.arguments)
    match node.name:
        case "mul":
            return 0 in literals or (is_large and counts)
        case "pow":
            return 0 in literals
        case "add" | "diff":
            return is_large
    return node.name in ("max", "min") and any(literals)
