"""What a writer's drafts put in each gap of a claim, set against the figure that is claimed there."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Final

from nspdsl.claims.cases import ClaimInput
from nspdsl.claims.changes import from_its_mark, in_time_order
from nspdsl.claims.comparison import Comparison, compare
from nspdsl.claims.gaps import Gap
from nspdsl.claims.labels import Status
from nspdsl.evidence.excerpts import Excerpt
from nspdsl.evidence.likeness import Likeness, likenesses
from nspdsl.language import Language, Node, Symbol, run, unparse
from nspdsl.language.rewriting import rename, symbols_in, without_idle_calls
from nspdsl.tagging import Tag
from nspdsl.tagging.directions import direction_from_a_mark, is_over_time
from nspdsl.values import Date, magnitude
from nspdsl.writers import Drafts
from nspdsl.writers.choice import Pool, Votes, run_drafts

_MOST_COPIES_TRIED: Final = 12
_FAIR_SHARE: Final = 0.2


@dataclass(frozen=True, slots=True)
class GapDrafts:
    """One gap's `votes`. The `copy` is the figure of the evidence that agrees with it in the likest words.

    `likenesses` are by the premise's symbols.
    """

    gap: Gap
    question: Excerpt
    votes: Votes[Comparison]
    copy: Comparison | None
    likenesses: Mapping[str, Likeness]

    def pools(self, status: Status) -> list[Pool[Comparison]]:
        return [pool for pool in self.votes.pools if pool.result.status is status]

    def weight(self, status: Status) -> float:
        return sum(pool.weight for pool in self.pools(status))

    def best(self, status: Status) -> Comparison | None:
        found = [pool.result for pool in self.pools(status)]
        return found[0] if found else self.copy if status is Status.SUPPORTED else None

    @property
    def likeliest(self) -> Comparison | None:
        """The support if it has a fair share of the weight, or else the heaviest draft, or else the copy."""
        if (
            self.weight(Status.SUPPORTED) >= _FAIR_SHARE
            or not self.votes.pools
            or self.votes.pools[0].weight < _FAIR_SHARE
        ):
            return self.best(Status.SUPPORTED)
        return self.votes.pools[0].result


@dataclass(frozen=True, slots=True)
class ClaimDrafts:
    """`condition` has the votes on whether a comparison in the claim's words is true."""

    case: ClaimInput
    figures: tuple[GapDrafts, ...]
    condition: Votes[tuple[Node, bool]] | None

    @classmethod
    def of(cls, case: ClaimInput, written: Iterator[Drafts], language: Language | None) -> ClaimDrafts:
        """Takes the drafts for its questions, and then for its condition."""
        pairs = zip(case.gaps, case.questions, strict=True)
        figures = tuple(_reading(case, gap, question, next(written), language) for gap, question in pairs)
        condition = _condition(case, case.condition, next(written), language) if case.condition else None
        return cls(case, figures, condition)

    def condition_weight(self, truth: bool) -> float:
        return (
            sum(pool.weight for pool in self.condition.pools if pool.result[1] is truth)
            if self.condition
            else 0.0
        )

    @property
    def votes(self) -> list[Votes[object]]:
        return [*(each.votes for each in self.figures), *filter(None, [self.condition])]  # type: ignore[list-item]


def _reading(
    case: ClaimInput, gap: Gap, question: Excerpt, drafts: Drafts, language: Language | None
) -> GapDrafts:
    others = [each.figure for each in case.gaps if each is not gap]
    premise, claim = case.prepared.documents
    is_a_change = gap.direction and is_over_time(gap.figure, claim.text)
    past_a_mark = direction_from_a_mark(gap.figure, claim.text)

    def execute(program: Node) -> tuple[Comparison, object] | None:
        if (quantity := _in_claim(program, question, others)) is None:
            return None
        quantity = without_idle_calls(quantity, case.prepared, language)
        stated = gap
        if is_a_change:
            quantity = in_time_order(quantity, premise)
        elif past_a_mark and (ordered := from_its_mark(quantity, past_a_mark[1], premise)):
            quantity, stated = ordered, replace(gap, direction=past_a_mark[0])
        found = compare(quantity, stated, case.prepared, language)
        return found, (found.status, found.expected)

    alike, by_symbol = _likenesses(question), premise.by_symbol
    near = [
        symbol
        for symbol in sorted(alike, key=lambda symbol: -alike[symbol].overall)
        if _may_agree(by_symbol[symbol], gap.figure)
    ]
    copies = (compare(Symbol(symbol), gap, case.prepared, language) for symbol in near[:_MOST_COPIES_TRIED])
    copy = next((each for each in copies if each.status is Status.SUPPORTED), None)
    return GapDrafts(gap, question, run_drafts(drafts, question, execute, language), copy, alike)


def _condition(
    case: ClaimInput, question: Excerpt, drafts: Drafts, language: Language | None
) -> Votes[tuple[Node, bool]]:
    def execute(program: Node) -> tuple[tuple[Node, bool], bool] | None:
        condition = _in_claim(program, question, [gap.figure for gap in case.gaps])
        truth = condition and run(unparse(condition), case.prepared, language=language)
        return ((condition, truth), truth) if condition and isinstance(truth, bool) else None

    return run_drafts(drafts, question, execute, language)


def _in_claim(program: Node, question: Excerpt, figures: Sequence[Tag]) -> Node | None:
    """In the symbols of the premise and the hypothesis. None unless it takes something from the premise."""
    stated = {figure.value: figure.symbol for figure in figures}
    names = {
        symbol: f"M{symbol[1:]}" if symbol[0] == "N" else stated.get(question.whole.bindings[symbol], "")
        for symbol in symbols_in(program)
    }
    return (
        rename(program, names)
        if all(names.values()) and any(name[0] == "M" for name in names.values())
        else None
    )


def _likenesses(question: Excerpt) -> dict[str, Likeness]:
    local = question.local
    return {
        f"M{question.tags[symbol].symbol[1:]}": each
        for symbol, each in likenesses(local.documents[0], local.sources[1]).items()
    }


def _may_agree(known: Tag, claimed: Tag) -> bool:
    """A quick test, which any figure passes that the claim could be restating."""
    if isinstance(known.value, int | Fraction) and isinstance(claimed.value, int | Fraction):
        is_converted = known.unit != claimed.unit and (
            bool(known.unit and claimed.unit) or "percent" in (known.unit, claimed.unit)
        )
        return (
            is_converted
            or magnitude(magnitude(known.value) - magnitude(claimed.value)) <= magnitude(known.value) / 6
        )
    return known.type is claimed.type or (isinstance(known.value, Date) and known.value.year == claimed.value)
