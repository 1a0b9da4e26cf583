"""`nspdsl verify`: whether a premise entails or contradicts a hypothesis."""

from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Final

import typer

import nspdsl
from nspdsl.cli import documents, options
from nspdsl.cli.models import Models, with_model_flags
from nspdsl.cli.output import EXIT_NULL, listed, print_details, print_result
from nspdsl.cli.results import Results, opened
from nspdsl.cli.writer_run import WriterRun
from nspdsl.printing import shorten
from nspdsl.row_tasks import verify_task

if TYPE_CHECKING:
    from nspdsl.claims.verdict import Claim, Verdict
    from nspdsl.tagging import Prepared

_MARKS: Final = {"supported": "✓", "refuted": "✗", "unsupported": "?"}


class FailOn(StrEnum):
    CONTRADICTION = "contradiction"
    NEUTRAL = "neutral"


@with_model_flags
def verify(
    models: Models,
    premise: options.Premise = None,
    hypothesis: options.Hypothesis = None,
    premise_file: documents.PremiseFile = None,
    hypothesis_file: documents.HypothesisFile = None,
    file: options.File = None,
    column: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    out: options.Out = None,
    html: options.Html = None,
    as_json: options.AsJson = False,
    expert: options.Expert = "programs-first",
    fail_on: Annotated[
        FailOn | None,
        typer.Option(
            help="Exit with 1 if any claim is a contradiction, or with neutral, if any is not entailed."
        ),
    ] = None,
) -> None:
    """Check each figure of a hypothesis against a premise, and show what the premise gives.

    The rows of a file hold `premise` and `hypothesis`.
    """
    premise, hypothesis = documents.read_texts(
        file, encoding, premise=(premise, premise_file), hypothesis=(hypothesis, hypothesis_file)
    )
    options.check_texts_or_file(file, column, premise=premise, hypothesis=hypothesis)
    from nspdsl.writers.choice import NO_VALID_PROGRAM

    outcomes: set[str] = set()
    with (
        WriterRun(models) as run,
        Results(
            file, premise_file, hypothesis_file, out=out, html=html, paid_for=bool(models.writer)
        ) as results,
    ):
        if file is None:
            prepared = nspdsl.prepare(premise=premise, hypothesis=hypothesis)
        else:
            records = opened(
                options.row_file(file, column, encoding, options.NLI_FIELDS), ["premise", "hypothesis"]
            )
        verifier = models.verifier(expert)

        def judge(inputs: list[Any]) -> list["Verdict"]:
            verdicts = verifier.verdicts(inputs)
            outcomes.update(verdict.label for verdict in verdicts)
            reasons = (claim.reason or "" for verdict in verdicts for claim in verdict.claims)
            outcomes.update(NO_VALID_PROGRAM for reason in reasons if reason.endswith(NO_VALID_PROGRAM))
            return verdicts

        if file is None:
            results.show(judge([verifier.cases(prepared)])[0], as_json, partial(_print_verdict, prepared))
        else:
            task = replace(verify_task(verifier), answer_all=judge)
            results.answer(records, run.guarding(task), run.batch_size)
    # A row that wasn't checked may hold anything.
    if fail_on and (results.has_faults or outcomes & {"contradiction", NO_VALID_PROGRAM, fail_on.value}):
        raise typer.Exit(EXIT_NULL)


def _print_verdict(prepared: "Prepared", verdict: "Verdict") -> None:
    print_result(verdict.label)
    if verdict.figures:
        print_result("Figures: " + ", ".join(f"{count} {status}" for status, count in verdict.counts.items()))
    for claim in verdict.claims:
        text = claim.text
        for figure in reversed(claim.figures):
            start, end = figure.start - claim.start, figure.end - claim.start
            text = f"{text[:start]}[{text[start:end]} {_MARKS[figure.status]}]{text[end:]}"
        print_result(f"\n{claim.label}: {' '.join(text.split())}")
        print_details(_details(claim, prepared))


def _details(claim: "Claim", prepared: "Prepared") -> Iterator[tuple[str, str | None]]:
    for figure in claim.figures:
        lines = [figure.status + _score(figure.score)]
        lines[0] += f": the source gives {figure.expected_text}" if figure.status == "refuted" else ""
        if figure.program:
            symbols = nspdsl.compile(figure.program).symbols
            bindings = listed({symbol: prepared.bindings[symbol] for symbol in symbols}, prepared)
            lines += [bindings] if [figure.program] == [*symbols] else [figure.program, bindings]
        lines += [f'"{shorten(text, 300)}"' for text in figure.quotes(prepared) if figure.status == "refuted"]
        yield f"{_MARKS[figure.status]} {' '.join(figure.text.split())}", "\n".join(lines)
    if not claim.figures:
        yield "expert", claim.expert + _score(claim.score)
        yield "E-program", claim.e_program if claim.bindings else None
        yield "bindings", listed(claim.bindings, prepared)
    yield "note", claim.reason


def _score(score: float | None) -> str:
    return "" if score is None else f" (score {score:.2f})"
