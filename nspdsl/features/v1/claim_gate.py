"""The inputs of the verifier's gate: the two experts' probabilities, and signs of doubt in the wording."""

import math
import re
from collections.abc import Sequence

from nspdsl.tagging import Prepared

GateFeatures = dict[str, float]
_DECODER_RANGE = 9.0
CLASSIFIER_RANGE = 4.0
_OVERLAP = re.compile(
    r"\b(?:neither|distinct|different|unique|at least one|but (?:not|no|skipped))\b"
    r"|\b(?:ha(?:ve|s|d)|own\w*|do|did|use\w*|speak|play\w*|t(?:ake|ook)|visited|like|are|were|in) both\b",
    re.IGNORECASE,
)
_PLAN = re.compile(
    r"\b(?:hop(?:e[sd]?|ing)|intend\w*|expect\w*|predict\w*|forecast\w*|project(?:ed|ion)"
    r"|plan(?:s|ned|ning)? to|planned|aim\w*|target\w*|goal|schedul\w+|budgeted|estimat\w+|propos\w+"
    r"|wants?|wanted|could|might)\b",
    re.IGNORECASE,
)


def wording_features(prepared: Prepared) -> dict[str, float]:
    """Groups that may overlap, a plan that the claim takes for a fact, and too few figures."""
    premise, claim = prepared.sources
    return {
        "overlap": float(bool(_OVERLAP.search(claim))),
        "plan": float(bool(_PLAN.search(premise)) and not _PLAN.search(claim)),
        "lone_figure": float(sum(tag.symbol[0] == "M" for tag in prepared.tags) < 2),
    }


def gate_features(
    is_entailed: bool, null_probability: float, support: float, answers: Sequence[Sequence[float]] = ()
) -> GateFeatures:
    """`answers` are the classifier's, if any, to the claim and to its topic.

    Each has its probability of entailment, of neutral, and of the programs' label.
    """
    features = {
        "bias": 1.0,
        "null": _logit(null_probability, _DECODER_RANGE),
        "support": math.log(max(support, math.exp(-_DECODER_RANGE))),
        "entailed": float(is_entailed),
    }
    features["entailed_null"] = features["entailed"] * features["null"]
    if answers:
        (_, neutral, agreement), (on_topic, _, _) = answers
        features["topic"] = _logit(on_topic, CLASSIFIER_RANGE)
        features["entailed_topic"] = features["entailed"] * features["topic"]
        features["neutral"] = _logit(neutral, CLASSIFIER_RANGE)
        features["agreement"] = _logit(agreement, CLASSIFIER_RANGE)
    return features


def sigmoid(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def _logit(probability: float, limit: float) -> float:
    probability = min(max(probability, sigmoid(-limit)), sigmoid(limit))
    return math.log(probability / (1 - probability))
