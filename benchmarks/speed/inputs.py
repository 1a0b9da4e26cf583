"""Inputs from the project's own data, so that the benchmarks need no downloaded data set."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise

from nspdsl.data.qa import QaExample
from nspdsl.synthesis.passages import bundled_passages, examples_of


@cache
def questions() -> list[list[QaExample]]:
    """The bundled questions that have a program, by passage."""
    examples = (each for lines in bundled_passages() for each in examples_of(lines))
    programmed = (each for each in examples if each.programs and each.programs[0] != "NULL")
    return [list(group) for _, group in groupby(programmed, lambda each: each.passage)]


def of_length(
    tokens: int, count: int, count_tokens: Callable[[str], int], least: int = 1
) -> list[list[QaExample]]:
    """Passages of about that length with a question. Those that are too short get words from the next."""

    def room(group: list[QaExample]) -> int:
        return tokens - 2 - count_tokens(f"{group[0].passage} {group[0].question}")

    groups = sorted(
        (group for group in questions() if len(group) >= least), key=lambda group: abs(room(group))
    )
    chosen = []
    for group, following in pairwise(groups[: count + 1]):
        words = following[0].passage.split()
        more = bisect_left(range(len(words)), room(group), key=lambda n: count_tokens(" ".join(words[:n])))
        chosen.append([replace(each, passage=" ".join([each.passage, *words[:more]])) for each in group])
    return chosen
