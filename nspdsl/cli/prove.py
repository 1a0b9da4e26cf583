"""`nspdsl prove`: whether a claim follows from facts and rules, with the proof."""

from functools import lru_cache
from typing import Annotated, Any, Final

import typer

from nspdsl.cli import options
from nspdsl.cli.output import print_json, print_result, print_rows
from nspdsl.data.records import Record, read_records
from nspdsl.errors import InputError

_KEYS: Final = ("label", "depth", "proved", "proof")


def prove(
    context: Annotated[str | None, typer.Option("--context", metavar="TEXT", help="Facts and rules.")] = None,
    claim: Annotated[str | None, typer.Option("--claim", metavar="TEXT", help="One fact to prove.")] = None,
    file: options.File = None,
    as_json: options.AsJson = False,
) -> None:
    """Say whether a claim follows from facts and rules, and show the proof or the condition that fails.

    The rows of a file hold `context` and `claim`.
    """
    from nspdsl.rules import Theory

    if file is None:
        if context is None or claim is None:
            raise InputError("give --context and --claim, or --file")
        conclusion = Theory(context).prove(claim)
        if as_json:
            print_json(conclusion.to_json())
        else:
            print_result(
                "\n".join([f"{str(conclusion.label).lower()} (depth {conclusion.depth})", *conclusion.tree()])
            )
        return
    if context is not None or claim is not None:
        raise InputError("--file takes contexts and claims from its rows; give no others")
    theory_of = lru_cache(maxsize=1)(Theory)

    def answer(record: Record) -> dict[str, Any]:
        return theory_of(record.text("context")).prove(record.text("claim")).to_json()

    print_rows(read_records(file, ["context", "claim"]), answer, _KEYS)
