"""The options that several commands share."""

import re
from typing import Annotated, Any, Final

import typer

import nspdsl
from nspdsl.errors import InputError
from nspdsl.printing import shorten

Passage = Annotated[
    str | None, typer.Option("--passage", metavar="TEXT", help="A text whose numbers are N1, N2, ...")
]
Question = Annotated[
    str | None, typer.Option("--question", metavar="TEXT", help="A question on the passage: Q1, Q2, ...")
]
Premise = Annotated[
    str | None, typer.Option("--premise", metavar="TEXT", help="A text whose numbers are M1, M2, ...")
]
Hypothesis = Annotated[
    str | None, typer.Option("--hypothesis", metavar="TEXT", help="A claim about the premise: N1, N2, ...")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Sample = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Use N random rows, the same ones each time.")
]
File = Annotated[
    str | None,
    typer.Option(
        "--file",
        metavar="FILE",
        help="Read rows from JSON Lines, JSON, CSV or TSV (- for standard input) and print JSON Lines.",
    ),
]

# For commands whose argument may start with a minus sign. They can have no one-letter options.
ALLOW_LEADING_MINUS: Final = {"ignore_unknown_options": True}


def refuse_unknown_option(argument: str) -> None:
    """Under `ALLOW_LEADING_MINUS`, a misspelt option arrives as the argument."""
    if re.fullmatch(r"--?[A-Za-z][\w-]*(=.*)?", argument, re.DOTALL):
        raise InputError(f"no such option: {shorten(argument)}; see --help")


def prepare_texts(
    passage: str | None, question: str | None, premise: str | None, hypothesis: str | None, tags: Any = None
) -> "nspdsl.Prepared | None":
    """The tagged texts, or None if there are none. Raises `InputError` for texts that don't go together."""
    if passage is None and question is None and premise is None and hypothesis is None:
        return None
    return nspdsl.prepare(
        passage=passage, question=question, premise=premise, hypothesis=hypothesis, tags=tags
    )
