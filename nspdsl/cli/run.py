"""`nspdsl run`: the value of a program."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Final

import typer

import nspdsl
from nspdsl.cli import documents, options
from nspdsl.cli.output import EXIT_NULL, print_json, print_message, print_result, print_table
from nspdsl.cli.quick import read_binds
from nspdsl.cli.results import Results
from nspdsl.data.records import Record, read_records
from nspdsl.errors import InputError
from nspdsl.printing import format_value, shorten
from nspdsl.values import Null, type_of

if TYPE_CHECKING:
    from nspdsl.language import Explanation, Program, Step
    from nspdsl.tagging import Prepared, Tag

_TEXT_FIELDS: Final = ("passage", "question", "premise", "hypothesis")
_FIELDS: Final = ("program", "bindings", *_TEXT_FIELDS, "tags", "id")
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
            results.answer(records, partial(_answer_row, explain=explain), ("value", "type", "unit"))
        return
    if column or out:
        raise InputError("--column and --out go with --file")
    if program is None:
        raise InputError("give a PROGRAM, as in: nspdsl run 'diff(N1,N2)' --bind N1=53 --bind N2=24")
    compiled, prepared = nspdsl.compile(program), options.prepare_texts(*texts)
    binds = read_binds(bind or [])
    explanation = _explained(compiled, prepared, binds)
    result = explanation.value
    if as_json:
        print_json(_to_row(explanation, prepared, binds, explain))
    else:
        if explain and explanation.steps:
            print_table([_describe(step, prepared, binds) for step in explanation.steps])
        print_result(format_value(result))
    if isinstance(result, Null):
        _report(result, compiled, {**(prepared.bindings if prepared else {}), **binds})
        raise typer.Exit(EXIT_NULL)


def _answer_row(record: Record, *, explain: bool) -> dict[str, Any]:
    program, given = nspdsl.compile(record.text("program")), record.structure("bindings")
    if not isinstance(given, dict | None):
        raise InputError('"bindings" must be an object, as in {"N1": 53}')
    passage, question, premise, hypothesis = map(record.optional_text, _TEXT_FIELDS)
    prepared = options.prepare_texts(passage, question, premise, hypothesis, record.structure("tags"))
    return _to_row(_explained(program, prepared, given or {}), prepared, given or {}, explain)


def _explained(program: "Program", prepared: "Prepared | None", given: Mapping[str, object]) -> "Explanation":
    """The given bindings go before the texts' own."""
    from nspdsl.language.bindings import with_units

    return program.explain({**(with_units(prepared, program.symbols) if prepared else {}), **given})


def _to_row(
    explanation: "Explanation", prepared: "Prepared | None", given: Mapping[str, object], with_steps: bool
) -> dict[str, Any]:
    result = explanation.value
    row: dict[str, Any]
    if isinstance(result, Null):
        row = {"value": None, "type": None, "unit": None, "error": result.reason, "position": result.position}
    else:
        row = {"value": result, "type": type_of(result), "unit": explanation.unit, "error": None}
    if with_steps:
        row["steps"] = [
            {"source": step.source, "value": step.value, "unit": step.unit}
            | ({"row": tag.row, "column": tag.column} if (tag := _cell_of(step, prepared, given)) else {})
            for step in explanation.steps
        ]
    return row


def _cell_of(step: "Step", prepared: "Prepared | None", given: Mapping[str, object]) -> "Tag | None":
    """The tag that a step reads, if that stands in a table."""
    tag = prepared.tag_of(step.source) if prepared and step.source not in given else None
    return tag if tag and tag.cell else None


def _describe(step: "Step", prepared: "Prepared | None", given: Mapping[str, object]) -> tuple[str, ...]:
    kind = "" if isinstance(step.value, Null) else type_of(step.value)
    value = shorten(format_value(step.value), 60)
    cell = shorten(tag.cell or "", 120) if (tag := _cell_of(step, prepared, given)) else ""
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
