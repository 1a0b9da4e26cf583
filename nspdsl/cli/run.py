"""`nspdsl run`: the value of a program."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Final

import typer

import nspdsl
from nspdsl.cli import documents, options
from nspdsl.cli.output import EXIT_NULL, print_json, print_message, print_result, print_table
from nspdsl.cli.quick import read_binds
from nspdsl.cli.results import Results
from nspdsl.data.records import read_records
from nspdsl.errors import InputError
from nspdsl.printing import format_value, shorten
from nspdsl.row_tasks import TEXT_FIELDS, cell_of, explained, prepare_any, run_task, value_row
from nspdsl.values import Null, type_of

if TYPE_CHECKING:
    from nspdsl.language import Program, Step
    from nspdsl.tagging import Prepared

_FIELDS: Final = ("program", "bindings", *TEXT_FIELDS, "tags", "id")
_SYMBOLS_LISTED: Final = 12


def run(
    program: Annotated[str | None, typer.Argument(metavar="PROGRAM", help="Such as 'diff(N1,N2)'.")] = None,
    bind: Annotated[
        list[str] | None,
        typer.Option("--bind", metavar="SYMBOL=VALUE", help="Such as N1=53 or N2='8 May 1945'. Repeatable."),
    ] = None,
    passage: options.Passage = None,
    question: options.Question = None,
    premise: options.Premise = None,
    hypothesis: options.Hypothesis = None,
    passage_file: documents.PassageFile = None,
    premise_file: documents.PremiseFile = None,
    hypothesis_file: documents.HypothesisFile = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the value of every step.")] = False,
    as_json: options.AsJson = False,
    file: options.File = None,
    column: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    out: options.Out = None,
) -> None:
    """Run a program over bound values, or over the numbers in a text.

    The exit status is 1 if the result is NULL. The rows of a file hold `program`, and `bindings` or texts.
    """
    passage, premise, hypothesis = documents.read_texts(
        file,
        encoding,
        passage=(passage, passage_file),
        premise=(premise, premise_file),
        hypothesis=(hypothesis, hypothesis_file),
    )
    texts = (passage, question, premise, hypothesis)
    if program is not None:
        options.refuse_unknown_option(program)
    if file is not None:
        if program is not None or bind or any(text is not None for text in texts):
            raise InputError("--file takes programs, bindings and texts from its rows; give no others")
        records = read_records(options.row_file(file, column, encoding, _FIELDS), ["program"])
        with Results(file, out=out) as results:
            results.answer(records, run_task(explain))
        return
    if column or out:
        raise InputError("--column and --out go with --file")
    if program is None:
        raise InputError("give a PROGRAM, as in: nspdsl run 'diff(N1,N2)' --bind N1=53 --bind N2=24")
    compiled, prepared = nspdsl.compile(program), prepare_any(texts)
    binds = read_binds(bind or [])
    explanation = explained(compiled, prepared, binds)
    result = explanation.value
    if as_json:
        print_json(value_row(explanation, prepared, binds, explain))
    else:
        if explain and explanation.steps:
            print_table([_describe(step, prepared, binds) for step in explanation.steps])
        print_result(format_value(result))
    if isinstance(result, Null):
        _report(result, compiled, {**(prepared.bindings if prepared else {}), **binds})
        raise typer.Exit(EXIT_NULL)


def _describe(step: "Step", prepared: "Prepared | None", given: Mapping[str, object]) -> tuple[str, ...]:
    kind = "" if isinstance(step.value, Null) else type_of(step.value)
    value = shorten(format_value(step.value), 60)
    cell = shorten(tag.cell or "", 120) if (tag := cell_of(step, prepared, given)) else ""
    return shorten(step.source, 60), f"= {value}", kind, shorten(step.unit or ""), cell


def _report(null: Null, program: "Program", bindings: Mapping[str, object]) -> None:
    # Imported late, so that other commands and --help start without the parser.
    from nspdsl.language import point_at

    print_message(f"{null.reason}\n{point_at(program.source, null.position)}")
    unbound = [symbol for symbol in program.symbols if symbol not in bindings]
    if unbound and program.error is None:
        flags = " ".join(f"--bind {shorten(symbol)}=VALUE" for symbol in unbound[:_SYMBOLS_LISTED])
        print_message(f"Bind with {flags}, or give a text that holds the value.")
        if bindings:
            listed = ", ".join(list(bindings)[:_SYMBOLS_LISTED])
            print_message(f"Bound: {listed}{', ...' if len(bindings) > _SYMBOLS_LISTED else ''}")
