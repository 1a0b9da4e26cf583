"""The view of an evaluation: its breakdowns as charts, and its errors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Final

from nspdsl.reports.lists import Item, filterable
from nspdsl.reports.markup import Html, bar, cells, element, table

_Parts = Mapping[str, Mapping[str, Any]]

_SYSTEMS: Final = (
    "programs_only",
    "predictors_only",
    "classifier_only",
    "perfect_gate",
    "claim_only",
    "prover",
)
_BREAKDOWNS: Final = {
    "by_answer_type": "By the answer's type",
    "by_program_type": "By the program's type",
    "by_depth": "By depth",
    "by_label": "By label",
    "by_expert": "By the expert that answered",
    "experts": "Each expert alone",
}


def scores_view(scores: Mapping[str, Any], errors: Sequence[Item]) -> Html:
    """`scores` are those that `eval` prints as JSON."""
    if not scores["count"]:
        return element("h2", "No row has an answer to score.")
    measure, name = ("f1", "F1") if "f1" in scores else ("accuracy", "Accuracy")
    systems = {"all": scores} | {
        key: each if isinstance(each := scores[key], Mapping) else {"count": scores["count"], measure: each}
        for key in _SYSTEMS
        if key in scores
    }
    charts: dict[str, _Parts] = {
        "Overall": systems,
        **{title: scores.get(key, {}) for key, title in _BREAKDOWNS.items()},
        "By fold": {str(number): fold for number, fold in enumerate(scores.get("folds", ()), 1)},
    }
    exact = f", exact match {scores['em']:.2f}" if "em" in scores else ""
    return element(
        "div",
        element("h2", f"{name} {scores[measure]:.2f}{exact}, on {scores['count']:,} rows"),
        element(
            "div.charts", (_chart(title, parts, measure, name) for title, parts in charts.items() if parts)
        ),
        filterable("errors", errors),
    )


def _chart(title: str, parts: _Parts, measure: str, name: str) -> Html:
    rows = (
        cells(key.replace("_", " "), f"{part['count']:,}", bar(part[measure] / 100, f"{part[measure]:.1f}"))
        for key, part in parts.items()
    )
    return element(
        "div", element("h3", title), table(("", "Rows", name), (element("tr", row) for row in rows))
    )
