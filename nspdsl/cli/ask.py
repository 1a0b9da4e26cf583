"""`nspdsl ask`: the answer to a question about a passage."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

import nspdsl
from nspdsl.cli import documents, options
from nspdsl.cli.models import Models, with_model_flags
from nspdsl.cli.output import EXIT_NULL, excerpt, listed, print_details, print_result, print_table
from nspdsl.cli.results import Results, opened
from nspdsl.cli.writer_run import WriterRun
from nspdsl.row_tasks import ask_task

if TYPE_CHECKING:
    from nspdsl.questions.response import Candidate, Response


@with_model_flags
def ask(
    models: Models,
    passage: options.Passage = None,
    question: options.Question = None,
    passage_file: documents.PassageFile = None,
    file: options.File = None,
    column: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    out: options.Out = None,
    html: options.Html = None,
    as_json: options.AsJson = False,
    candidates: Annotated[bool, typer.Option("--candidates", help="Show every expert's answer.")] = False,
) -> None:
    """Answer a question about a passage, and show the expert, the program and the numbers used.

    The rows of a file hold `passage` and `question`.
    """
    [passage] = documents.read_texts(file, encoding, passage=(passage, passage_file))
    options.check_texts_or_file(file, column, passage=passage, question=question)
    with (
        WriterRun(models) as run,
        Results(file, passage_file, out=out, html=html, paid_for=bool(models.writer)) as results,
    ):
        if file is None:
            prepared = nspdsl.prepare(passage=passage, question=question)
            answerer = models.answerer()
            [response] = answerer.respond([answerer.checked(prepared)])
            results.show(response, as_json, partial(_print_response, passage or "", candidates))
        else:
            records = opened(
                options.row_file(file, column, encoding, options.QA_FIELDS), ["passage", "question"]
            )
            results.answer(records, run.guarding(ask_task(models.answerer())), run.batch_size)
    if file is None and not response.answer:
        raise typer.Exit(EXIT_NULL)


def _print_response(passage: str, with_candidates: bool, response: "Response") -> None:
    guess = response.guess
    print_result(_answer(response) if response.answer else f"No answer: {response.reason}.")
    details = {
        "guess": None if response.answer else _answer(guess),
        "expert": f"{guess.expert}{_score(guess, ' (score {})')}",
        "program": guess.program,
        "bindings": listed(guess.bindings, response.trace.prepared if response.trace else None),
        "offsets": ", ".join(f"{source} {start}:{end}" for source, start, end in guess.offsets),
        "evidence": excerpt(passage, guess.evidence),
    }
    print_details(details.items() if guess.answer else ())
    if with_candidates:
        print_result("")
        print_table([(f"  {each.expert}", _score(each), _answer(each)) for each in response.candidates])


def _answer(candidate: "Candidate") -> str:
    return "; ".join(" ".join(text.split()) for text in candidate.answer) or "NULL"


def _score(candidate: "Candidate", form: str = "{}") -> str:
    return "" if candidate.score is None else form.format(f"{candidate.score:.2f}")
