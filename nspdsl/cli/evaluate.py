"""`nspdsl eval`: a model's score on labelled rows."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from nspdsl.cli import options, plugin
from nspdsl.cli.models import Models, with_model_flags
from nspdsl.cli.output import print_json, print_message
from nspdsl.cli.results import check_outputs, refuse_dash, save_page
from nspdsl.cli.scores import print_nli_scores, print_qa_scores, print_rule_scores
from nspdsl.cli.writer_run import scoring
from nspdsl.data.atomic import replace_file
from nspdsl.data.json_rows import json_line
from nspdsl.data.row_writer import OutputRow, delimiter_of, row_writer
from nspdsl.errors import InputError

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Score a model on labelled rows.")


@app.command()
@with_model_flags
def nli(
    models: Models,
    file: Annotated[str, typer.Argument(metavar="FILE", help="Rows of premise, hypothesis and label.")],
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each row's verdict here, as JSON Lines or CSV.")
    ] = None,
    sample: options.Sample = None,
    column: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    html: options.Html = None,
    as_json: options.AsJson = False,
    expert: options.Expert = "programs-first",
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
    config: options.ConfigFile = None,
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="Keep the folds' models here, so that a run can resume.")
    ] = None,
) -> None:
    """Print the accuracy of `verify`, of its programs alone and of its classifier alone."""
    from nspdsl.data.nli import read_nli
    from nspdsl.data.splits import sample_of
    from nspdsl.evaluation.accuracy import lacks_contradictions
    from nspdsl.evaluation.nli import Evaluation

    if folds is None and (grouped or max_folds or config or out):
        raise InputError("--grouped, --max-folds, --config and --out go with --folds")
    refuse_dash(out)
    check_outputs([file, config], predictions, html)
    every_row = read_nli(options.row_file(file, column, encoding, options.NLI_FIELDS))
    examples = sample_of(every_row, sample)
    if folds is None:
        with scoring(models.verifier(expert), models) as verifier:
            two_way = lacks_contradictions([row.label for row in every_row])
            evaluation: Any = Evaluation(verifier, examples, two_way)
    elif models.writer or models.min_score is not None:
        raise InputError("--writer and --min-score don't go with --folds")
    else:
        evaluation = plugin.neural().cross_validate(
            examples,
            folds,
            grouped=grouped,
            max_folds=max_folds,
            config=config,
            model=models.model,
            out=out,
            device=models.device,
            expert=expert,
            precision=models.precision,
        )
    scores, rows = (evaluation.scores(), evaluation.predictions()) if folds is None else evaluation
    (print_json if as_json else print_nli_scores)(scores)
    _save_rows(rows, predictions)
    save_page(evaluation, html)


@app.command()
@with_model_flags
def qa(
    models: Models,
    file: Annotated[str, typer.Argument(metavar="FILE", help="Rows of passage, question and answer.")],
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write DROP's official predictions file, or a .csv.")
    ] = None,
    sample: options.Sample = None,
    column: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    html: options.Html = None,
    as_json: options.AsJson = False,
) -> None:
    """Print the exact match and F1 of `ask`'s best guesses, and what it gains by declining."""
    from nspdsl.data.qa import QaExample, read_qa
    from nspdsl.data.splits import sample_of
    from nspdsl.evaluation.qa import QaEvaluation

    check_outputs([file], predictions, html)
    examples = sample_of(read_qa(options.row_file(file, column, encoding, options.QA_FIELDS)), sample)
    if not predictions and not any(isinstance(each, QaExample) for each in examples):
        raise InputError(f"{file} has no answers to score: give --predictions to write the model's")
    name, uses = Counter(str(each.id) for each in examples).most_common(1)[0]
    if predictions and uses > 1:
        raise InputError(
            f"{uses} rows have the id {name}, and the predictions file has one answer for each id"
        )
    with scoring(models.answerer(), models) as answerer:
        evaluation = QaEvaluation(answerer, examples)
    if predictions and delimiter_of(predictions):
        _save_rows(
            ({"id": key, "answer": each} for key, each in evaluation.predictions().items()), predictions
        )
    elif predictions:
        replace_file(predictions, f"{json_line(evaluation.predictions())}\n".encode())
    scores = evaluation.scores()
    if as_json:
        print_json(scores)
    else:
        print_qa_scores(scores)
    if scores["unanswered"]:
        print_message(
            f"Not scored, for lack of an answer: {scores['unanswered']:,} of {len(examples):,} questions."
        )
    save_page(evaluation, html)


@app.command()
def rules(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Rows of context, claim and label.")],
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each row's label here, as JSON Lines or CSV.")
    ] = None,
    sample: options.Sample = None,
    column: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    html: options.Html = None,
    as_json: options.AsJson = False,
    model: Annotated[
        str | None,
        typer.Option(
            "--model", metavar="MODEL", help="A classifier's folder or hub name. Default: the prover."
        ),
    ] = None,
    true_label: options.TrueLabel = None,
    device: options.Device = None,
) -> None:
    """Print the accuracy by depth and label, beside the prover's and a guess from the claim alone."""
    from nspdsl.data.rules import read_rule_examples
    from nspdsl.data.splits import sample_of
    from nspdsl.rules.scoring import RulesEvaluation

    check_outputs([file], predictions, html)
    examples = sample_of(
        read_rule_examples(options.row_file(file, column, encoding, options.RULE_FIELDS)), sample
    )
    believer = plugin.neural().Believer(model, true_label=true_label, device=device) if model else None
    evaluation = RulesEvaluation(examples, believer)
    scores = evaluation.scores()
    (print_json if as_json else print_rule_scores)(scores)
    if scores["unread"]:
        print_message(
            f"Wrong for the prover, which gives no label: {scores['unread']:,} of {len(examples):,} rows."
        )
    _save_rows(evaluation.predictions(), predictions)
    save_page(evaluation, html)


def _save_rows(rows: Iterable[OutputRow], path: Path | None) -> None:
    if path:
        with row_writer(path) as write:
            for row in rows:
                write(row)
