"""`nspdsl ask`: the answer to a question about a passage."""

from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any, Final

import typer

import nspdsl
from nspdsl.cli import options, plugin
from nspdsl.cli.output import print_json, print_result, print_rows_in_batches, print_table
from nspdsl.data.records import Record, read_records
from nspdsl.errors import InputError
from nspdsl.printing import format_value, shorten

if TYPE_CHECKING:
    from nspdsl.questions.response import Candidate, Response

_KEYS: Final = (
    "answer",
    "value",
    "expert",
    "score",
    "program",
    "bindings",
    "offsets",
    "evidence",
    "candidates",
)
_ROWS_PER_BATCH: Final = 32


def ask(
    passage: options.Passage = None,
    question: options.Question = None,
    file: options.File = None,
    as_json: options.AsJson = False,
    candidates: Annotated[bool, typer.Option("--candidates", help="Show every expert's answer.")] = False,
    model: plugin.Model = None,
    device: plugin.Device = None,
    precision: plugin.Precision = "auto",
) -> None:
    """Answer a question about a passage, and show the expert, the program and the numbers used.

    The rows of a file hold `passage` and `question`.
    """
    if file is None:
        if passage is None or question is None:
            raise InputError("give --passage and --question, or --file")
        prepared = nspdsl.prepare(passage=passage, question=question)
        answerer = plugin.neural().QuestionAnswerer.from_pretrained(model, device=device, precision=precision)
        [response] = answerer.respond([answerer.checked(prepared)])
        if as_json:
            print_json(response.to_json())
        else:
            _print_response(response, passage, candidates)
        return
    if passage is not None or question is not None:
        raise InputError("--file takes passages and questions from its rows; give no others")
    records = read_records(file, ["passage", "question"])
    # A file that can't be read is refused before the models load, and a model before any row is blamed.
    first = list(islice(records, 1))
    answerer = plugin.neural().QuestionAnswerer.from_pretrained(model, device=device, precision=precision)

    def read(record: Record) -> Any:
        texts = record.text("passage"), record.text("question")
        return answerer.checked(
            nspdsl.prepare(passage=texts[0], question=texts[1], tags=record.structure("tags"))
        )

    def answer(inputs: list[Any]) -> list[dict[str, Any]]:
        return [response.to_json() for response in answerer.respond(inputs)]

    print_rows_in_batches(chain(first, records), read, answer, batch_size=_ROWS_PER_BATCH, keys=_KEYS)


def _print_response(response: "Response", passage: str, with_candidates: bool) -> None:
    print_result(_answer(response))
    read = [" ".join(passage[start:end].split()) for start, end in response.evidence]
    is_excerpt = read != [" ".join(passage.split())]
    details = {
        "expert": f"{response.expert} (score {response.score:.2f})",
        "program": response.program,
        "bindings": ", ".join(
            f"{symbol} = {format_value(value)}" for symbol, value in response.bindings.items()
        ),
        "offsets": ", ".join(f"{source} {start}:{end}" for source, start, end in response.offsets),
        "evidence": " [...] ".join(shorten(part, 400) for part in read) if is_excerpt else None,
    }
    print_table([(f"  {name}", text) for name, text in details.items() if text])
    if with_candidates:
        print_result("")
        print_table(
            [(f"  {each.expert}", f"{each.score:.2f}", _answer(each)) for each in response.candidates]
        )


def _answer(candidate: "Candidate") -> str:
    return "; ".join(" ".join(text.split()) for text in candidate.answer) or "NULL"
