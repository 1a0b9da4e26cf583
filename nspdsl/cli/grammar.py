"""`nspdsl grammar`: the typed grammar, for other decoding engines."""

from typing import Annotated

import typer

from nspdsl.cli import documents, options
from nspdsl.cli.output import print_result
from nspdsl.row_tasks import prepare_any


def grammar(
    format: Annotated[str, typer.Option("--format", metavar="lark|gbnf", help="The notation.")] = "lark",
    result_type: Annotated[
        str | None,
        typer.Option("--type", metavar="TYPE", help="Only programs that give this, such as number."),
    ] = None,
    quotes: Annotated[
        str,
        typer.Option(
            "--quotes",
            metavar="spans|any|none",
            help="What may be quoted. Spans of the texts take a rule for each character.",
        ),
    ] = "spans",
    passage: options.Passage = None,
    question: options.Question = None,
    premise: options.Premise = None,
    hypothesis: options.Hypothesis = None,
    passage_file: documents.PassageFile = None,
    premise_file: documents.PremiseFile = None,
    hypothesis_file: documents.HypothesisFile = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Print a grammar of the well-typed programs. With texts, it has only their symbols and their spans."""
    from nspdsl.decoding import export_grammar

    passage, premise, hypothesis = documents.read_texts(
        None,
        encoding,
        passage=(passage, passage_file),
        premise=(premise, premise_file),
        hypothesis=(hypothesis, hypothesis_file),
    )
    prepared = prepare_any([passage, question, premise, hypothesis])
    print_result(export_grammar(prepared, format=format, result_type=result_type, quotes=quotes).rstrip())
