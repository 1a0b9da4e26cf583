"""`nspdsl prove`: whether a claim follows from facts and rules, with the proof."""

from typing import TYPE_CHECKING, Annotated, Final

import typer

from nspdsl.cli import options, plugin
from nspdsl.cli.output import print_result
from nspdsl.cli.results import Results, opened
from nspdsl.row_tasks import prove_task

if TYPE_CHECKING:
    from nspdsl.rules.fallback import ClassifierAnswer
    from nspdsl.rules.proofs import Conclusion

_TEXTS: Final = ("context", "claim")


def prove(
    context: Annotated[str | None, typer.Option("--context", metavar="TEXT", help="Facts and rules.")] = None,
    claim: Annotated[str | None, typer.Option("--claim", metavar="TEXT", help="One fact to prove.")] = None,
    file: options.File = None,
    column: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    out: options.Out = None,
    html: options.Html = None,
    as_json: options.AsJson = False,
    model: Annotated[
        str | None,
        typer.Option(
            "--model", metavar="MODEL", help="A classifier, to answer where the text is outside the grammar."
        ),
    ] = None,
    true_label: options.TrueLabel = None,
    device: options.Device = None,
) -> None:
    """Say whether a claim follows from facts and rules, and show the proof or the condition that fails.

    The rows of a file hold `context` and `claim`.
    """
    from nspdsl.rules.fallback import FallbackProver

    options.check_texts_or_file(file, column, context=context, claim=claim)
    with Results(file, out=out, html=html) as results:
        records = (
            None
            if file is None
            else opened(options.row_file(file, column, encoding, options.RULE_FIELDS), _TEXTS)
        )
        believer = plugin.neural().Believer(model, true_label=true_label, device=device) if model else None
        if records is None:
            results.show(FallbackProver(believer).decide(context or "", claim or ""), as_json, _print_outcome)
        else:
            results.answer(records, prove_task(believer))


def _print_outcome(result: "Conclusion | ClassifierAnswer") -> None:
    from nspdsl.rules.fallback import ClassifierAnswer

    label = str(result.label).lower()
    if isinstance(result, ClassifierAnswer):
        print_result(f"{label} (by the classifier, score {result.score:.2f})\nNo proof: {result.reason}")
    else:
        print_result("\n".join([f"{label} (depth {result.depth})", *result.tree()]))
