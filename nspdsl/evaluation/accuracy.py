"""Accuracy of predicted labels, overall and by group."""

from collections import Counter
from collections.abc import Sequence

from nspdsl.claims.labels import Label


def lacks_contradictions(gold: Sequence[Label]) -> bool:
    """Such a set tells only entailed from not entailed, so a contradiction counts as its neutral."""
    return Label.CONTRADICTION not in gold


def hits(predicted: Sequence[Label], gold: Sequence[Label], two_way: bool) -> list[bool]:
    merged = {Label.CONTRADICTION: Label.NEUTRAL} if two_way else {}
    return [merged.get(guess, guess) is right for guess, right in zip(predicted, gold, strict=True)]


def percent(flags: Sequence[bool]) -> float:
    return round(100 * sum(flags) / len(flags), 2)


def breakdown(groups: Sequence[str], right: Sequence[bool]) -> dict[str, dict[str, float]]:
    counts = Counter(groups)
    correct = Counter(group for group, hit in zip(groups, right, strict=True) if hit)
    return {
        str(group): {"count": count, "accuracy": round(100 * correct[group] / count, 2)}
        for group, count in sorted(counts.items())
    }
