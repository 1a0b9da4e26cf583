"""The view of an evaluation: its breakdowns as charts, and its errors."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Final

from nspdsl.claims.verdict import Verdict
from nspdsl.data.nli import NliExample
from nspdsl.errors import InputError
from nspdsl.evaluation.answers import score_of
from nspdsl.evaluation.qa import QaEvaluation
from nspdsl.reports.answers import response_view, spelled
from nspdsl.reports.claims import verdict_view
from nspdsl.reports.lists import Item, filterable
from nspdsl.reports.markup import Html, bar, cells, element, table
from nspdsl.reports.proofs import conclusion_view
from nspdsl.rules import prove
from nspdsl.rules.examples import RuleExample
from nspdsl.rules.scoring import RulesEvaluation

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
    "by_kind": "By kind",
    "by_answer_type": "By the answer's type",
    "by_program_type": "By the program's type",
    "by_depth": "By depth",
    "by_label": "By label",
    "by_expert": "By the expert that answered",
    "experts": "Each expert alone",
}


def qa_scores_view(evaluation: QaEvaluation) -> Html:
    errors = [
        Item(
            example.question,
            f"{'said' if response.answer else 'guessed'} {spelled(response.guess)}; "
            f"expected {'; '.join(example.answer.spans) or 'no answer'}",
            (f"answer: {example.answer.type}", f"expert: {response.expert}"),
            partial(response_view, response),
        )
        for example, response in evaluation.answered()
        if (not score_of(response.guess, example)[0] if example.answer.spans else response.answer)
    ]
    return _scores_view(evaluation.scores(), errors)


def nli_scores_view(scores: Mapping[str, Any], errors: Iterable[tuple[NliExample, Verdict]]) -> Html:
    items = [
        Item(
            example.hypothesis,
            f"said {verdict.label}; expected {example.label}",
            (f"expected: {example.label}", f"said: {verdict.label}", f"expert: {verdict.expert}"),
            partial(verdict_view, verdict),
        )
        for example, verdict in errors
    ]
    return _scores_view(scores, items)


def rule_scores_view(evaluation: RulesEvaluation) -> Html:
    errors = [
        Item(
            row.claim,
            f"said {'nothing' if said is None else said}; expected {row.label}".lower(),
            (f"expected: {row.label}".lower(), *([] if row.depth is None else [f"depth {row.depth}"])),
            partial(_proof_view, row),
        )
        for row, said in zip(evaluation.examples, evaluation.labels, strict=True)
        if said != row.label
    ]
    return _scores_view(evaluation.scores(), errors)


def _proof_view(example: RuleExample) -> Html:
    try:
        return conclusion_view(prove(example.context, example.claim))
    except InputError as error:
        return element("div", element("div.text", example.context), element("p.note", f"No proof: {error}"))


def _scores_view(scores: Mapping[str, Any], errors: Sequence[Item]) -> Html:
    """`scores` are those that `eval` prints as JSON."""
    if not scores["count"]:
        return element("h2", "No row has an answer to score.")
    measure, name = ("f1", "F1") if "f1" in scores else ("accuracy", "Accuracy")
    systems = {"all": scores} | {
        key: each if isinstance(each := scores[key], Mapping) else {"count": scores["count"], measure: each}
        for key in _SYSTEMS
        if scores.get(key) is not None
    }
    charts: dict[str, _Parts] = {
        "Overall": systems,
        **{title: scores.get(key, {}) for key, title in _BREAKDOWNS.items()},
        "By fold": {str(number): fold for number, fold in enumerate(scores.get("folds", ()), 1)},
    }
    curve = scores.get("coverage_curve", [])[1::2]
    charts["By the share answered, best scores first"] = {
        f"{each['coverage']:.0f}%, from {each['min_score']:.2f}": each for each in curve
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
