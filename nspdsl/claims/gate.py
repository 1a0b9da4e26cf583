"""The logistic regression that decides whether the programs or the classifier answer a claim."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from nspdsl.claims.labels import Label
from nspdsl.features.v1.claim_gate import CLASSIFIER_RANGE, GateFeatures, sigmoid

Probabilities = Mapping[Label, float]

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
_CLASSIFIER_FEATURES = "neutral", "agreement", "topic"
_PRIOR_STRENGTH = 1.0
_SWEEPS = 200


@dataclass(frozen=True)
class ClaimGate:
    """`weights` give the log-odds that the classifier is the one to answer."""

    weights: dict[str, float] = field(default_factory=_DEFAULT_WEIGHTS.copy)
    match_odds: float = 4.0
    neutral_odds: float = 1.0

    def prefers_classifier(self, features: GateFeatures) -> bool:
        return _log_odds(self.weights, features) > 0

    def is_decided(self, features: GateFeatures) -> bool:
        """Whether nothing that the classifier might say would change the choice, so it needn't be loaded."""
        weights = {name: self.weights.get(name, 0.0) for name in _CLASSIFIER_FEATURES}
        weights["topic"] += features.get("entailed", 0.0) * self.weights.get("entailed_topic", 0.0)
        reach = CLASSIFIER_RANGE * sum(map(abs, weights.values()))
        return abs(_log_odds(self.weights, features)) >= reach

    def fitted(self, cases: Sequence[tuple[GateFeatures, bool]]) -> ClaimGate:
        """Fit to claims on which just one expert was right, with true for the classifier."""
        weights = dict(_DEFAULT_WEIGHTS)
        for name in list(weights) * _SWEEPS:
            slope = _PRIOR_STRENGTH * (weights[name] - _DEFAULT_WEIGHTS[name])
            slope += sum(
                (sigmoid(_log_odds(weights, features)) - target) * features.get(name, 0.0)
                for features, target in cases
            )
            # A quarter of the squares bounds the curvature, so no step can overshoot.
            weights[name] -= slope / (
                _PRIOR_STRENGTH + sum(features.get(name, 0.0) ** 2 for features, _ in cases) / 4
            )
        return replace(self, weights={name: round(weight, 3) for name, weight in weights.items()})


def _log_odds(weights: Mapping[str, float], features: GateFeatures) -> float:
    # A folder's gate may name only some of the features.
    return sum(weights.get(name, 0.0) * feature for name, feature in features.items())
