"""Accuracy on rule claims by depth and label, beside the prover's and a guess from the claim alone."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from nspdsl.errors import InputError
from nspdsl.printing import shorten
from nspdsl.progress import in_chunks
from nspdsl.rules.examples import RuleExample
from nspdsl.rules.fallback import FallbackProver
from nspdsl.rules.probing import BeliefFunction
from nspdsl.rules.proofs import Conclusion
from nspdsl.viewable import Viewable

_FOLDS = 5


class RulesEvaluation(Viewable):
    """Scores a believer, or else the prover."""

    def __init__(self, examples: Sequence[RuleExample], believe: BeliefFunction | None = None) -> None:
        self.examples, self._proved = completed(examples)
        self.labels = self._proved
        if believe:
            pairs = [(each.context, each.claim) for each in examples]
            self.labels = [each > 0.5 for each in in_chunks("classifying", believe, pairs)]

    def scores(self) -> dict[str, Any]:
        return report(self.examples, self.labels, self._proved) | {"unread": self._proved.count(None)}

    def predictions(self) -> list[dict[str, Any]]:
        rows = zip(self.examples, self.labels, strict=True)
        return [
            {"id": each.id, "claim": each.claim, "label": said, "gold": each.label} for each, said in rows
        ]


def completed(examples: Sequence[RuleExample]) -> tuple[list[RuleExample], list[bool | None]]:
    """The rows with the prover's label and depth where they have none, and its labels where it has any."""
    decider, rows, proved = FallbackProver(), [], list[bool | None]()
    for example in examples:
        try:
            conclusion = decider.decide(example.context, example.claim)
        except InputError as error:
            if example.label is None:
                with example.naming():
                    raise InputError(
                        f'"{shorten(example.claim)}" has no label, and the prover gives none: {error}'
                    ) from None
            rows.append(example)
            proved.append(None)
            continue
        assert isinstance(conclusion, Conclusion)
        label = conclusion.label if example.label is None else example.label
        rows.append(
            replace(example, label=label, depth=conclusion.depth if example.depth is None else example.depth)
        )
        proved.append(conclusion.label)
    return rows, proved


def report(
    examples: Sequence[RuleExample], predicted: Sequence[bool | None], proved: Sequence[bool | None]
) -> dict[str, Any]:
    """From 0 to 100, for `completed` rows. No answer is a wrong one."""
    systems = {"accuracy": predicted, "prover": proved, "claim_only": claim_only(examples)}

    def scores(indexes: Sequence[int]) -> dict[str, Any]:
        right = {
            name: sum(said[at] == examples[at].label for at in indexes) for name, said in systems.items()
        }
        return {"count": len(indexes)} | {
            name: round(100 * each / len(indexes), 2) for name, each in right.items()
        }

    def by_label(indexes: Sequence[int]) -> dict[str, Any]:
        groups = {
            str(label).lower(): [at for at in indexes if examples[at].label is label]
            for label in (True, False)
        }
        return scores(indexes) | {
            "by_label": {name: scores(group) for name, group in groups.items() if group}
        }

    depths = defaultdict(list)
    for index, example in enumerate(examples):
        if example.depth is not None:
            depths[example.depth].append(index)
    by_depth = {str(depth): by_label(depths[depth]) for depth in sorted(depths)}
    return by_label(range(len(examples))) | {"by_depth": by_depth}


def claim_only(examples: Sequence[RuleExample]) -> list[bool]:
    """Naive Bayes over a claim's words and their pairs, fitted to the rows with other contexts."""
    contexts = [tuple(each.context.split()) for each in examples]
    fold_of = {context: at % _FOLDS for at, context in enumerate(dict.fromkeys(contexts))}
    folds = [fold_of[context] for context in contexts]
    features = [_features(example.claim) for example in examples]
    counts: Counter[tuple[int | None, bool | None, str]] = Counter()
    for example, own, its_fold in zip(examples, features, folds, strict=True):
        counts.update((fold, example.label, name) for name in ("", *own) for fold in (None, its_fold))

    def likelihood(label: bool, fold: int, own: set[str]) -> float:
        total, *seen = (
            counts[None, label, name] - counts[fold, label, name] + 1 for name in ("", *sorted(own))
        )
        return math.log(total) + sum(math.log(each / (total + 1)) for each in seen)

    return [
        likelihood(True, fold, own) >= likelihood(False, fold, own)
        for fold, own in zip(folds, features, strict=True)
    ]


def _features(claim: str) -> set[str]:
    words = re.findall(r"\w+", claim.lower())
    return {*words, *map(" ".join, pairwise(words)), f"negated: {'not' in words}"}
