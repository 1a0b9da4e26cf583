"""How far scores mean what they say, and how sure a measured figure is."""

import math
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean
from typing import Final

_BINS: Final = 10
_Z: Final = 1.96
_POINTS: Final = 20


def calibration_error(scores: Sequence[float], right: Sequence[float]) -> float:
    """The expected calibration error, over ten bins of equal width (Naeini et al., 2015)."""
    gaps = [0.0] * _BINS
    for score, own in zip(scores, right, strict=True):
        gaps[min(int(score * _BINS), _BINS - 1)] += own - score
    return round(sum(map(abs, gaps)) / len(scores), 4)


def interval(right: Sequence[float]) -> list[float]:
    """Wilson's 95% interval for the mean, from 0 to 100. For scores between 0 and 1 it is a little wide."""
    mean, count = fmean(right), len(right)
    centre = (mean + _Z**2 / (2 * count)) / (1 + _Z**2 / count)
    reach = _Z * math.sqrt(mean * (1 - mean) / count + (_Z / (2 * count)) ** 2) / (1 + _Z**2 / count)
    return [round(100 * max(centre - reach, 0), 1), round(100 * min(centre + reach, 1), 1)]


def coverage_curve(scores: Sequence[float], right: Sequence[float]) -> list[dict[str, float]]:
    """The accuracy on the best-scored twentieth, two twentieths and so on, with their least score."""
    ranked = sorted(zip(scores, right, strict=True), key=lambda each: -each[0])
    sums = list(accumulate(own for _, own in ranked))
    counts = sorted({math.ceil(len(ranked) * step / _POINTS) for step in range(1, _POINTS + 1)})
    return [
        {
            "count": count,
            "coverage": round(100 * count / len(ranked), 1),
            "f1": round(100 * sums[count - 1] / count, 2),
            "min_score": round(ranked[count - 1][0], 4),
        }
        for count in counts
    ]
