"""Accuracy, and the folds of a cross-validation."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from nspdsl.claims.labels import Label
from nspdsl.data.duplicates import NearDuplicates
from nspdsl.data.nli import NliExample
from nspdsl.errors import InputError

_Example = TypeVar("_Example")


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


def sample_of(examples: Sequence[_Example], count: int | None) -> Sequence[_Example]:
    if count is None or count >= len(examples):
        return examples
    return [examples[index] for index in sorted(random.Random(0).sample(range(len(examples)), count))]


def split_folds(
    examples: Sequence[NliExample], folds: int, *, grouped: bool, seed: int
) -> Iterator[tuple[list[NliExample], list[NliExample]]]:
    """Each fold's training and test examples.

    Grouped folds keep a premise's pairs together, and drop from training what nearly repeats a test premise.
    """
    keys: list[object] = (
        [" ".join(each.premise.split()) for each in examples] if grouped else [*range(len(examples))]
    )
    distinct = list(dict.fromkeys(keys))
    if not 2 <= folds <= len(distinct):
        raise InputError(f"the number of folds must be from 2 to {len(distinct)}, not {folds}")
    random.Random(seed).shuffle(distinct)
    fold_of = {key: index % folds for index, key in enumerate(distinct)}
    for fold in range(folds):
        test = [each for each, key in zip(examples, keys, strict=True) if fold_of[key] == fold]
        repeats = NearDuplicates(each.premise for each in test if grouped)
        rest = (each for each, key in zip(examples, keys, strict=True) if fold_of[key] != fold)
        yield [each for each in rest if each.premise not in repeats], test
