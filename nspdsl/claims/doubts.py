"""Signs in the wording that a claim's arithmetic settles nothing, whatever it gives."""

from __future__ import annotations

import re

from nspdsl.tagging import Prepared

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


def doubts_of(prepared: Prepared) -> dict[str, float]:
    """Groups that may overlap, a plan that the claim takes for a fact, and too few figures."""
    premise, claim = prepared.sources
    return {
        "overlap": float(bool(_OVERLAP.search(claim))),
        "plan": float(bool(_PLAN.search(premise)) and not _PLAN.search(claim)),
        "lone_figure": float(sum(tag.symbol[0] == "M" for tag in prepared.tags) < 2),
    }
