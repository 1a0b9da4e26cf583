"""Samples, held-out rows and folds, the same ones each time."""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from nspdsl.data.duplicates import NearDuplicates
from nspdsl.data.nli import NliExample
from nspdsl.errors import InputError

_Example = TypeVar("_Example")
_MOST_HELD_OUT = 2000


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


def rows_held_out(
    examples: Sequence[_Example], text_of: Callable[[_Example], str], share: float
) -> list[_Example]:
    """The rows on about this share of the texts, the same ones each time, and never on all."""
    sizes = Counter(map(text_of, examples))
    wanted, chosen = min(share * len(examples), _MOST_HELD_OUT), set()
    shuffled = sorted(sizes, key=lambda text: hashlib.sha256(text.encode(errors="replace")).digest())
    for text in shuffled[:-1]:
        if wanted > 0:
            chosen.add(text)
            wanted -= sizes[text]
    return [example for example in examples if text_of(example) in chosen]


def digest(examples: Sequence[Any]) -> str:
    return hashlib.sha256(json.dumps([each.to_json() for each in examples], default=str).encode()).hexdigest()
