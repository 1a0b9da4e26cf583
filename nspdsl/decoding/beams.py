"""The bookkeeping of one input's search for its likeliest programs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from nspdsl.decoding import Cursor

# Beams this much less likely than the best are dropped, so a clear input costs no more than greedy search.
_LEAST_SHARE = 0.04

Option = tuple[int, float]


@dataclass(frozen=True, slots=True)
class Beam:
    """`row` is the decoder's row that it grew from, by `token`.

    `tokens` are those of the program that it is writing.
    """

    cursor: Cursor
    row: int = 0
    token: int = 0
    spelled: bytes = b""
    is_finished: bool = False
    probability: float = 1.0
    tokens: tuple[int, ...] = ()

    def extended(self, row: int, token: int, log_probability: float) -> Beam:
        probability = self.probability * math.exp(log_probability)
        grown = replace(self, row=row, token=token, probability=probability)
        if (cursor := self.cursor.advance(token)) is not None:
            spelled = self.spelled + cursor.graph.vocabulary.spellings[token]
            return replace(grown, cursor=cursor, spelled=spelled, tokens=(*self.tokens, token))
        return replace(grown, is_finished=True)


def step(
    beams: Sequence[Beam], rows: Sequence[int], options: Sequence[Sequence[Option]], floor: float
) -> list[Beam]:
    """The beams' extensions, best first, down to a share of the best or of `floor`."""
    grown = [
        beam.extended(row, token, log_probability)
        for beam, row, choices in zip(beams, rows, options, strict=True)
        for token, log_probability in choices
        if log_probability - choices[0][1] >= math.log(_LEAST_SHARE)
    ]
    grown.sort(key=lambda beam: -beam.probability)
    least = _LEAST_SHARE * max([floor, *(beam.probability for beam in grown[:1])])
    return [beam for beam in grown if beam.probability >= least]
