"""The tables that `nspdsl eval` prints."""

from typing import Any, Final

from nspdsl.cli.output import print_message, print_result, print_table

_ACCURACIES: Final = ("accuracy", "programs_only", "classifier_only")


def print_rule_scores(scores: dict[str, Any]) -> None:
    def cell(part: dict[str, Any] | None, key: str = "accuracy") -> str:
        return f"{part[key]:.2f}" if part else ""

    parts = {"all": scores} | {f"depth {depth}": part for depth, part in scores["by_depth"].items()}
    rows = [
        (
            *(name, str(part["count"]), cell(part)),
            *(cell(part["by_label"].get(label)) for label in ("true", "false")),
            *(cell(part, key) for key in ("claim_only", "prover")),
        )
        for name, part in parts.items()
    ]
    print_table([("", "count", "accuracy", "on true", "on false", "claim only", "prover"), *rows])


def print_qa_scores(scores: dict[str, Any]) -> None:
    if scores["count"]:
        _print_best_guesses(scores)
    if "coverage" in scores:
        given = scores["f1_when_answered"]
        print_result(
            f"Answered {scores['coverage']:.2f}%"
            + (f", with an F1 of {given:.2f}." if given is not None else ".")
        )
    if scores.get("unanswerable"):
        print_result(
            f"Declined {scores['unanswerable_declined']:.2f}% "
            f"of the {scores['unanswerable']:,} that have no answer."
        )
    if scores.get("calibration_error") is not None:
        print_result(f"Expected calibration error {scores['calibration_error']:.3f}.\n")
        rows = [
            (f"{each['coverage']:.0f}%", f"{each['min_score']:.2f}", f"{each['f1']:.2f}")
            for each in scores["coverage_curve"][::-4]
        ]
        print_table([("answered", "from score", "F1"), *rows])


def _print_best_guesses(scores: dict[str, Any]) -> None:
    groups = {
        "by_kind": "kind",
        "by_answer_type": "answer",
        "by_program_type": "program",
        "by_expert": "answered by",
    }
    parts = {"all": scores} | {
        f"{title} {name}": part for key, title in groups.items() for name, part in scores[key].items()
    }
    rows = [
        (name, str(part["count"]), f"{part['em']:.2f}", f"{part['f1']:.2f}") for name, part in parts.items()
    ]
    print_table([("", "count", "EM", "F1"), *rows])
    systems = {
        key.replace("_", " "): scores[key] for key in ("programs_only", "predictors_only", "perfect_gate")
    }
    types = list(scores["by_answer_type"])
    by_type = [
        (name, f"{part['f1']:.2f}", *(f"{part['by_answer_type'][each]['f1']:.2f}" for each in types))
        for name, part in (systems | scores["experts"]).items()
    ]
    print_result("")
    print_table([("F1 of", "all", *types), *by_type])
    print_result(
        f"\nF1's 95% interval: {scores['f1_interval'][0]} to {scores['f1_interval'][1]}. "
        f"NULL rate {scores['null_rate']:.2f}. "
        f"Malformed, ill-typed or unbound: {scores['invalid_programs']:,} of {scores['programs']:,} programs."
    )


def print_nli_scores(scores: dict[str, Any]) -> None:
    rows = [("count", str(scores["count"]))]
    for name in (name for name in _ACCURACIES if scores[name] is not None):
        spread = scores.get(f"{name}_stdev")
        rows.append(
            (name.replace("_", " "), f"{scores[name]:.2f}" + ("" if spread is None else f" ± {spread:.2f}"))
        )
    if "accuracy_interval" in scores:
        rows.insert(2, ("95% interval", "{} to {}".format(*scores["accuracy_interval"])))
    if figures := scores.get("figures"):
        rows.append(("figures' statuses", f"{figures['accuracy']:.2f} of {figures['count']}"))
        rows.append(("their calibration error", f"{figures['calibration_error']:.3f}"))
    parts = [(f"label {name}", part) for name, part in scores.get("by_label", {}).items()]
    parts += [(f"answered by {name}", part) for name, part in scores.get("by_expert", {}).items()]
    parts += [(f"fold {number}", part) for number, part in enumerate(scores.get("folds", ()), 1)]
    print_table(rows + [(name, f"{part['accuracy']:.2f} of {part['count']}") for name, part in parts])
    if scores["two_way"]:
        print_message("The file has no contradictions, so a contradiction counts as not entailed.")
    if scores.get("split") == "random":
        print_message(
            "The folds are random: pairs with one premise cross them. --grouped keeps them together."
        )
