"""Sums of signed figures, which is all the arithmetic of the paper's NA-RoBERTa baseline."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import Final, NamedTuple

from nspdsl.tagging import Prepared, Tag
from nspdsl.values import Date, Number

_MOST_TERMS: Final = 3
_MOST_FOR_TRIPLES: Final = 40


class Addend(NamedTuple):
    """A number that a sum may use, as a program. The constant 100 has no tag."""

    program: str
    value: Number
    tag: Tag | None


def addends(prepared: Prepared) -> list[Addend]:
    """The 100 of "what percentage were not", and then the passage's numbers and years."""
    found = [Addend("100", 100, None)]
    for tag in prepared.documents[0].tags:
        if isinstance(tag.value, int | Fraction):
            found.append(Addend(tag.symbol, tag.value, tag))
        elif isinstance(tag.value, Date) and tag.value.year:
            found.append(Addend(f"year({tag.symbol})", tag.value.year, tag))
    return found


def signs_giving(answer: Number, terms: Sequence[Addend]) -> list[list[int]]:
    """Each way to reach the answer with the fewest terms, as 1, -1 or 0 for every term."""
    for count in range(1, _MOST_TERMS + (len(terms) <= _MOST_FOR_TRIPLES)):
        found = [
            dict(zip(places, signs, strict=True))
            for places in combinations(range(len(terms)), count)
            for signs in product((1, -1), repeat=count)
            if sum(sign * terms[at].value for at, sign in zip(places, signs, strict=True)) == answer
        ]
        if found:
            return [[signs.get(at, 0) for at in range(len(terms))] for signs in found]
    return []


def signed_sum(terms: Sequence[Addend], signs: Sequence[int]) -> str:
    added, taken = (
        [term.program for term, own in zip(terms, signs, strict=True) if own == sign] for sign in (1, -1)
    )
    return f"diff({_sum(added)},{_sum(taken)})" if taken else _sum(added)


def _sum(programs: Sequence[str]) -> str:
    return f"add({','.join(programs)})" if len(programs) > 1 else "".join(programs) or "0"
