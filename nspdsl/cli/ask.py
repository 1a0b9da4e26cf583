"""`nspdsl ask`: the answer to a question about a passage."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Final

import typer

import nspdsl
from nspdsl.cli import documents, options
from nspdsl.cli.models import Models, WriterRun, with_model_flags
from nspdsl.cli.output import excerpt, listed, print_result, print_table
from nspdsl.cli.results import Results, opened
from nspdsl.data.records import Record

if TYPE_CHECKING:
    from nspdsl.questions.response import Candidate, Response

_KEYS: Final = "answer value unit expert score program bindings offsets evidence candidates"
_ROWS_PER_BATCH: Final = 32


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
        WriterRun(models, _ROWS_PER_BATCH) as run,
        Results(file, passage_file, out=out, html=html) as results,
    ):
        if file is None:
            prepared = nspdsl.prepare(passage=passage, question=question)
            answerer = models.answerer()
            [response] = answerer.respond([answerer.checked(prepared)])
            results.show(response, as_json, partial(_print_response, passage or "", candidates))
            return
        records = opened(options.row_file(file, column, encoding, options.QA_FIELDS), ["passage", "question"])
        answerer = models.answerer()

        def read(record: Record) -> Any:
            texts = {name: record.text(name) for name in ("passage", "question")}
            return answerer.checked(nspdsl.prepare(**texts, tags=record.structure("tags")))

        results.answer(records, read, _KEYS.split(), partial(run.answer, answerer.respond), run.batch_size)


def _print_response(passage: str, with_candidates: bool, response: "Response") -> None:
    print_result(_answer(response))
    details = {
        "expert": f"{response.expert} (score {response.score:.2f})",
        "program": response.program,
        "bindings": listed(response.bindings),
        "offsets": ", ".join(f"{source} {start}:{end}" for source, start, end in response.offsets),
        "evidence": excerpt(passage, response.evidence),
    }
    print_table([(f"  {name}", text) for name, text in details.items() if text])
    if with_candidates:
        print_result("")
        print_table(
            [(f"  {each.expert}", f"{each.score:.2f}", _answer(each)) for each in response.candidates]
        )


def _answer(candidate: "Candidate") -> str:
    return "; ".join(" ".join(text.split()) for text in candidate.answer) or "NULL"
