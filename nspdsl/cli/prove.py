"""`nspdsl prove`: whether a claim follows from facts and rules, with the proof."""

from typing import Annotated, Any, Final

import typer

from nspdsl.cli import options, plugin
from nspdsl.cli.output import print_json, print_result, print_rows
from nspdsl.data.records import Record, read_records
from nspdsl.errors import InputError

_KEYS: Final = ("label", "depth", "proved", "proof", "expert")


def prove(
    context: Annotated[str | None, typer.Option("--context", metavar="TEXT", help="Facts and rules.")] = None,
    claim: Annotated[str | None, typer.Option("--claim", metavar="TEXT", help="One fact to prove.")] = None,
    file: options.File = None,
    as_json: options.AsJson = False,
    model: Annotated[
        str | None,
        typer.Option(
            "--model", metavar="MODEL", help="A classifier, to answer where the text is outside the grammar."
        ),
    ] = None,
    true_label: plugin.TrueLabel = None,
    device: plugin.Device = None,
) -> None:
    """Say whether a claim follows from facts and rules, and show the proof or the condition that fails.

    The rows of a file hold `context` and `claim`.
    """
    from nspdsl.rules.deciding import Decider, Guess

    if file is None and (context is None or claim is None):
        raise InputError("give --context and --claim, or --file")
    if file is not None and (context is not None or claim is not None):
        raise InputError("--file takes contexts and claims from its rows; give no others")
    decider = Decider(
        plugin.neural().Believer(model, true_label=true_label, device=device) if model else None
    )

    def answer(record: Record) -> dict[str, Any]:
        return decider.decide(record.text("context"), record.text("claim")).to_json()

    if file is not None:
        print_rows(read_records(file, ["context", "claim"]), answer, _KEYS)
        return
    result = decider.decide(context or "", claim or "")
    label = str(result.label).lower()
    if as_json:
        print_json(result.to_json())
    elif isinstance(result, Guess):
        print_result(f"{label} (by the classifier, score {result.score:.2f})\nThe prover {result.reason}")
    else:
        print_result("\n".join([f"{label} (depth {result.depth})", *result.tree()]))
