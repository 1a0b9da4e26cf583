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
    groups = {"by_answer_type": "answer", "by_program_type": "program", "by_expert": "answered by"}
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
        f"\nNULL rate {scores['null_rate']:.2f}. "
        f"Malformed, ill-typed or unbound: {scores['invalid_programs']:,} of {scores['programs']:,} programs."
    )


def print_nli_scores(scores: dict[str, Any]) -> None:
    rows = [("count", str(scores["count"]))]
    for name in _ACCURACIES:
        spread = scores.get(f"{name}_stdev")
        rows.append(
            (name.replace("_", " "), f"{scores[name]:.2f}" + ("" if spread is None else f" ± {spread:.2f}"))
        )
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
