"""Programs over a group of like terms: sums, means, extremes and counts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from nspdsl.features.v1.football import PLAYS
from nspdsl.features.v1.terms import ORDINAL, SCORE, YEAR, Term, stems
from nspdsl.language import Literal, Node, Symbol
from nspdsl.language.bounds import BOUNDS
from nspdsl.language.rewriting import call
from nspdsl.search.goal import Cue, Found, Goal

_MOST_IN_GROUP = 12
_MOST_COUNTED = 20
_NAME = r"\b(?:the )?[A-Z][\w'’-]+(?: (?:of |de |the )?[A-Z][\w'’-]+){0,5}"
_LIST = re.compile(rf"{_NAME}(?:, {_NAME}){{0,{_MOST_COUNTED}}},? (?:and|or) {_NAME}")
_ANY_PLAY = re.compile(r"\b(?:plays|scores|times)\b")
_YEARS = re.compile(r"\d{4}(?:, \d{4}){0,20},? and \d{4}")
_COUNTED = re.compile(r"how many (?:more |fewer |total |different )*(\w+(?: \w+)?)", re.IGNORECASE)


def aggregates(goal: Goal) -> Iterator[Found]:
    for group in _like_terms(goal):
        for size in range(2, len(group) + 1):
            for chosen in combinations(group, size):
                total = sum(term.value for term in chosen)
                if size > 2 and goal.is_met(total):
                    prior = 1.5 * goal.has(Cue.SUM) - 2 * goal.has(Cue.COMPARISON) - 2
                    yield Found(_over("add", chosen), _fit(goal, chosen, group) + prior)
                if goal.has(Cue.MEAN) and goal.is_met(total / size, divides=True):
                    yield Found(_over("avg", chosen), _fit(goal, chosen, group) + 1)
        for name, cue, extreme in ("max", Cue.GREATEST, max), ("min", Cue.LEAST, min):
            rivals = [term for term in group if term.relevance >= 0.7 * group[0].relevance]
            if goal.has(cue) and len(rivals) > 1 and goal.is_met(extreme(term.value for term in rivals)):
                yield Found(_over(name, rivals), _fit(goal, rivals, group) + 2 - 4 * goal.has(Cue.COMPARISON))


def counts(goal: Goal) -> Iterator[Found]:
    size = int(goal.value)
    if size != goal.value or not 0 <= size <= _MOST_COUNTED:
        return
    prior = -3.0 if goal.units else 0.0
    for group in _like_terms(goal):
        if not any(
            goal.names(term) or (term.kinds & PLAYS and _ANY_PLAY.search(goal.context.question))
            for term in group
        ):
            continue
        yield from _counts_within_bounds(goal, group)
        for chosen in combinations(group[: size + 1], size) if size else ():
            yield Found(
                _over("count", chosen),
                _fit(goal, chosen, group, counted=True) + prior - goal.has(Cue.COMPARISON),
            )
        if goal.has(Cue.COMPARISON):
            yield from _gaps_between_counts(goal, group, size)
    for group in _mentions(goal) if size else ():
        if len(group) >= size:
            yield Found(
                _over("count", group[:size]), _fit(goal, group[:size], group, counted=True) + prior - 1.5
            )
    for group in _lists(goal):
        if group and len(group) == size:
            fits = group[0].unit in goal.units and size > 2
            yield Found(
                _over("count", group), _fit(goal, group, group, counted=True) + (1 if fits else prior - 0.5)
            )


def _counts_within_bounds(goal: Goal, group: list[Term]) -> Iterator[Found]:
    limits = [tag for tag in goal.context.prepared.tags if tag.symbol[0] == "Q"]
    values = {
        term.node: term.value for term in goal.context.terms if term.in_question and term.unit != ORDINAL
    }
    limits = [tag for tag in limits if Symbol(tag.symbol) in values]
    question = goal.context.question.lower()
    if len(limits) == 2 and "between" in question:
        operators = [">=", "<="]
    elif len(limits) == 1 and (bound := BOUNDS.get(limits[0].qualifier or "")):
        operators = [bound.operator]
    elif len(limits) == 1 and (found := re.search(r"(shorter|smaller)|longer|larger|farther", question)):
        operators = ["<" if found[1] else ">"]
    else:
        return
    terms = sorted(
        (term for term in group if term.relevance >= 0.7 * group[0].relevance), key=lambda term: term.start
    )
    conditions = [
        [
            call(operator, term.node, Symbol(tag.symbol))
            for operator, tag in zip(operators, limits, strict=True)
        ]
        for term in terms
    ]
    program = call("countif", *(each[0] if len(each) == 1 else call("&", *each) for each in conditions))
    # The interpreter decides whether it gives the answer, as it does for every program found.
    yield Found(program, _fit(goal, terms, group, counted=True) + 3 - 4 * bool(goal.units - {"yard"}))


def _gaps_between_counts(goal: Goal, group: list[Term], gap: int) -> Iterator[Found]:
    """Each side of "more A than B" takes the terms that are nearer to its own words."""
    sides = re.split(r"\b(?:than|compared (?:to|with))\b", goal.context.question)
    if len(sides) != 2:
        return
    words = [goal.context.words_of(side) for side in sides]
    own = [
        [word for word in one if word not in other and word not in PLAYS]
        for one, other in (words, words[::-1])
    ]
    leanings = [
        [max((term.nearness.get(word, 0.0) for word in each), default=0.0) for each in own] for term in group
    ]
    parts = [
        [term for term, near in zip(group, leanings, strict=True) if near[side] > max(near[1 - side], 0.2)]
        for side in (0, 1)
    ]
    fewer, more = sorted(parts, key=len)
    if fewer and len(more) - len(fewer) == gap:
        program = call("diff", _over("count", more), _over("count", fewer))
        yield Found(program, _fit(goal, [*more, *fewer], group, counted=True) + 1)


def _like_terms(goal: Goal) -> list[list[Term]]:
    """The terms of each unit, and those of them that a word of the question follows. Likeliest first."""
    groups: dict[tuple[str | None, str], list[Term]] = defaultdict(list)
    for term in sorted(goal.context.terms, key=lambda term: -term.relevance):
        if not term.in_question and term.unit not in (YEAR, ORDINAL, SCORE):
            for kind in [*sorted(term.kinds.intersection(goal.context.asked)), *([""] if term.unit else [])]:
                groups[term.unit, kind].append(term)
    return list(map(list, dict.fromkeys(tuple(group[:_MOST_IN_GROUP]) for group in groups.values())))


def _mentions(goal: Goal) -> Iterator[list[Term]]:
    """The places where the passage names what is counted, for things that come with no figure."""
    counted = _COUNTED.search(goal.context.question)
    for stem in goal.context.words_of(counted[1]) if counted else ():
        found = (word for word in re.finditer(r"\w+", goal.context.passage) if stems(word[0]) == [stem])
        yield sorted((_quoted(goal, word) for word in found), key=lambda term: -term.relevance)


def _lists(goal: Goal) -> Iterator[list[Term]]:
    """Names, or years, with commas and "and" between them."""
    passage = goal.context.passage
    years = [term for term in goal.context.terms if term.unit == YEAR and not term.in_question]
    for found in _YEARS.finditer(passage):
        yield [term for term in years if found.start() <= term.start < found.end()]
    for found in _LIST.finditer(passage):
        yield [_quoted(goal, name) for name in re.compile(_NAME).finditer(passage, *found.span())]


def _quoted(goal: Goal, found: re.Match[str]) -> Term:
    return Term(Literal(found[0]), 0.0, None, found.start(), goal.context.nearness(*found.span()))


def _fit(goal: Goal, chosen: Sequence[Term], group: Sequence[Term], counted: bool = False) -> float:
    """The agreement of the chosen terms, less a charge for each better one that they leave out."""
    weakest = min(term.relevance for term in chosen)
    passed_over = sum(term.relevance > 0.9 * weakest for term in group if term not in chosen)
    return goal.agreement(chosen, counted) - 0.6 * min(passed_over, 3)


def _over(name: str, terms: Sequence[Term]) -> Node:
    return call(name, *(term.node for term in sorted(terms, key=lambda term: term.start)))
