"""DROP's exact match and F1 (Dua et al., 2019), with the results of its official scorer."""

import math
import re
import string
from collections.abc import Iterable, Sequence

_ARTICLES = re.compile(r"\b(?:a|an|the)\b")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def score(predicted: Sequence[str], gold: Sequence[str]) -> tuple[float, float]:
    """The exact match and the F1 of one answer's spans against another's, each from 0 to 1."""
    ours, theirs = ([_words(span) for span in spans] for spans in (predicted, gold))
    is_exact = set(ours) == set(theirs) and len(ours) == len(theirs)
    overlaps = [[_f1(set(one), set(other)) for other in theirs] for one in ours]
    mean = _best_pairing(overlaps) / max(len(ours), len(theirs), 1)
    # NumPy scales before it rounds, which settles some halves differently from round(mean, 2).
    return float(is_exact), round(mean * 100) / 100


def best_score(predicted: Sequence[str], golds: Iterable[Sequence[str]]) -> tuple[float, float]:
    """The best of each measure over a question's answer and its validated answers."""
    scores = [(0.0, 0.0), *(score(predicted, gold) for gold in golds)]
    return max(exact for exact, _ in scores), max(f1 for _, f1 in scores)


def _words(span: str) -> tuple[str, ...]:
    words = []
    for token in re.split("[ -]", span.lower()):
        bare = token if _is_number(token) else token.translate(_NO_PUNCTUATION)
        words += _ARTICLES.sub(" ", str(float(bare)) if _is_number(bare) else bare).split()
    return tuple(words)


def _is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True


def _f1(predicted: set[str], gold: set[str]) -> float:
    numbers = set(filter(_is_number, gold))
    if numbers and numbers.isdisjoint(predicted):
        return 0.0
    shared = len(predicted & gold)
    precision, recall = (shared / len(bag) if bag else 1.0 for bag in (predicted, gold))
    return 2 * precision * recall / (precision + recall) if precision or recall else 0.0


def _best_pairing(gains: list[list[float]]) -> float:
    """The greatest sum with no row or column used twice, by the Hungarian method."""
    if not gains or not gains[0]:
        return 0.0
    if len(gains) > len(gains[0]):
        gains = [list(column) for column in zip(*gains, strict=True)]
    columns = range(len(gains[0]))
    row_price, column_price = [max(row) for row in gains], [0.0 for _ in columns]
    owner: dict[int, int] = {}
    for newcomer in range(len(gains)):
        slack = dict.fromkeys(columns, math.inf)
        came_from: dict[int, int | None] = {}
        reached: list[int] = []
        row, column = newcomer, None
        while column is None or column in owner:
            if column is not None:
                row = owner[column]
                reached.append(column)
            for each in slack:
                if (gap := row_price[row] + column_price[each] - gains[row][each]) < slack[each]:
                    slack[each], came_from[each] = gap, column
            column = min(slack, key=slack.__getitem__)
            least = slack.pop(column)
            slack = {each: gap - least for each, gap in slack.items()}
            row_price[newcomer] -= least
            for each in reached:
                row_price[owner[each]] -= least
                column_price[each] += least
        while column is not None:
            before = came_from[column]
            owner[column] = newcomer if before is None else owner[before]
            column = before
    return sum(gains[row][column] for column, row in sorted(owner.items()))
