"""Decides whether the programs or the classifier answer a claim: a logistic regression on a few clues."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from nspdsl.claims.labels import Label

Probabilities = Mapping[Label, float]
Clues = dict[str, float]

# Without development rows, the programs answer unless NULL is likelier than not.
_DEFAULT_WEIGHTS = {
    "bias": 0.0,
    "null": 1.0,
    "support": 0.0,
    "entailed": 0.0,
    "neutral": 0.0,
    "agreement": 0.0,
    "topic": 0.0,
    "entailed_topic": 0.0,
    "entailed_null": 0.0,
    "overlap": 0.0,
    "plan": 0.0,
    "lone_figure": 0.0,
}
_CLASSIFIER_CLUES = "neutral", "agreement", "topic"
_DECODER_RANGE = 9.0
_CLASSIFIER_RANGE = 4.0
_PRIOR_STRENGTH = 1.0
_SWEEPS = 200


def clues_of(
    label: Label, null_probability: float, support: float, answers: Sequence[Probabilities] = ()
) -> Clues:
    """`label` is the programs'. `answers` are the classifier's, if any, to the claim and to its topic."""
    clues = {
        "bias": 1.0,
        "null": _logit(null_probability, _DECODER_RANGE),
        "support": math.log(max(support, math.exp(-_DECODER_RANGE))),
        "entailed": float(label is Label.ENTAILMENT),
    }
    clues["entailed_null"] = clues["entailed"] * clues["null"]
    if answers:
        answer, on_topic = answers
        clues["topic"] = _logit(on_topic[Label.ENTAILMENT], _CLASSIFIER_RANGE)
        clues["entailed_topic"] = clues["entailed"] * clues["topic"]
        clues["neutral"] = _logit(answer[Label.NEUTRAL], _CLASSIFIER_RANGE)
        clues["agreement"] = _logit(answer[label], _CLASSIFIER_RANGE)
    return clues


@dataclass(frozen=True)
class Gate:
    """`weights` give the log-odds that the classifier is the one to answer."""

    weights: dict[str, float] = field(default_factory=_DEFAULT_WEIGHTS.copy)
    match_odds: float = 4.0
    neutral_odds: float = 1.0

    def prefers_classifier(self, clues: Clues) -> bool:
        return _log_odds(self.weights, clues) > 0

    def is_decided(self, clues: Clues) -> bool:
        """Whether nothing that the classifier might say would change the choice, so it needn't be loaded."""
        weights = {name: self.weights.get(name, 0.0) for name in _CLASSIFIER_CLUES}
        weights["topic"] += clues.get("entailed", 0.0) * self.weights.get("entailed_topic", 0.0)
        reach = _CLASSIFIER_RANGE * sum(map(abs, weights.values()))
        return abs(_log_odds(self.weights, clues)) >= reach

    def fitted(self, cases: Sequence[tuple[Clues, bool]]) -> Gate:
        """Fit to claims on which just one expert was right, with true for the classifier."""
        weights = dict(_DEFAULT_WEIGHTS)
        for name in list(weights) * _SWEEPS:
            slope = _PRIOR_STRENGTH * (weights[name] - _DEFAULT_WEIGHTS[name])
            slope += sum(
                (_sigmoid(_log_odds(weights, clues)) - target) * clues.get(name, 0.0)
                for clues, target in cases
            )
            # A quarter of the squares bounds the curvature, so no step can overshoot.
            weights[name] -= slope / (
                _PRIOR_STRENGTH + sum(clues.get(name, 0.0) ** 2 for clues, _ in cases) / 4
            )
        return replace(self, weights={name: round(weight, 3) for name, weight in weights.items()})


def _log_odds(weights: Mapping[str, float], clues: Clues) -> float:
    # A model has no weight for a clue that is newer than it is.
    return sum(weights.get(name, 0.0) * clue for name, clue in clues.items())


def _sigmoid(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def _logit(probability: float, limit: float) -> float:
    probability = min(max(probability, _sigmoid(-limit)), _sigmoid(limit))
    return math.log(probability / (1 - probability))
