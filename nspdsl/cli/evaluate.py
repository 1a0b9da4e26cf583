"""`nspdsl eval`: a model's score on labelled rows."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Final

import typer

from nspdsl.cli import options, plugin
from nspdsl.cli.output import json_line, print_json, print_message, print_result, print_table
from nspdsl.data.writing import check_writable, replace_file
from nspdsl.errors import InputError

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Score a model on labelled rows.")

_ACCURACIES: Final = ("accuracy", "programs_only", "classifier_only")


@app.command()
def nli(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Rows of premise, hypothesis and label.")],
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each row's verdict here, as JSON Lines.")
    ] = None,
    sample: options.Sample = None,
    as_json: options.AsJson = False,
    model: plugin.Model = None,
    device: plugin.Device = None,
    precision: plugin.Precision = "auto",
    expert: plugin.Expert = "programs-first",
    folds: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Cross-validate: train each of N folds from the base model, or --model."
        ),
    ] = None,
    grouped: Annotated[
        bool,
        typer.Option(
            "--grouped", help="Keep a fold's premises and their near-duplicates out of its training."
        ),
    ] = False,
    max_folds: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Run only the first N folds.")
    ] = None,
    config: plugin.Config = None,
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="Keep the folds' models here, so that a run can resume.")
    ] = None,
) -> None:
    """Print the accuracy of `verify`, of its programs alone and of its classifier alone."""
    from nspdsl.claims.scoring import lacks_contradictions, sample_of
    from nspdsl.data.nli import read_nli

    if folds is None and (grouped or max_folds or config or out):
        raise InputError("--grouped, --max-folds, --config and --out go with --folds")
    _check_predictions(predictions, file)
    every_row = read_nli(file)
    examples = sample_of(every_row, sample)
    neural = plugin.neural()
    if folds is None:
        verifier = neural.Verifier.from_pretrained(model, device=device, precision=precision, expert=expert)
        evaluation = neural.Evaluation(verifier, examples, lacks_contradictions([e.label for e in every_row]))
        scores, rows = evaluation.scores(), evaluation.predictions()
    else:
        scores, rows = neural.cross_validate(
            examples,
            folds,
            grouped=grouped,
            max_folds=max_folds,
            config=config,
            model=model,
            out=out,
            device=device,
            expert=expert,
            precision=precision,
        )
    if as_json:
        print_json(scores)
    else:
        _print_scores(scores)
    if predictions:
        replace_file(predictions, "".join(f"{json_line(row)}\n" for row in rows).encode())


@app.command()
def qa(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Rows of passage, question and answer.")],
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write DROP's official predictions file here.")
    ] = None,
    sample: options.Sample = None,
    as_json: options.AsJson = False,
    model: plugin.Model = None,
    device: plugin.Device = None,
    precision: plugin.Precision = "auto",
) -> None:
    """Print DROP's exact match and F1 for `ask`, with breakdowns."""
    from nspdsl.claims.scoring import sample_of
    from nspdsl.data.qa import QaExample, read_qa

    _check_predictions(predictions, file)
    examples = sample_of(read_qa(file), sample)
    if not predictions and not any(isinstance(each, QaExample) for each in examples):
        raise InputError(f"{file} has no answers to score: give --predictions to write the model's")
    name, uses = Counter(str(each.id) for each in examples).most_common(1)[0]
    if predictions and uses > 1:
        raise InputError(
            f"{uses} rows have the id {name}, and the predictions file has one answer for each id"
        )
    neural = plugin.neural()
    evaluation = neural.QaEvaluation(
        neural.QuestionAnswerer.from_pretrained(model, device=device, precision=precision), examples
    )
    if predictions:
        replace_file(predictions, f"{json_line(evaluation.predictions())}\n".encode())
    scores = evaluation.scores()
    if as_json:
        print_json(scores)
    elif scores["count"]:
        _print_qa_scores(scores)
    if scores["unanswered"]:
        print_message(
            f"Not scored, for lack of an answer: {scores['unanswered']:,} of {len(examples):,} questions."
        )


def _check_predictions(predictions: Path | None, file: str) -> None:
    if predictions:
        if predictions.resolve() == Path(file).resolve():
            raise InputError(f"--predictions would overwrite {file}")
        check_writable(predictions)


def _print_qa_scores(scores: dict[str, Any]) -> None:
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


def _print_scores(scores: dict[str, Any]) -> None:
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
