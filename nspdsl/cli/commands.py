"""The Typer application, with every command."""

from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from nspdsl import __version__
from nspdsl.cli import (
    annotate,
    ask,
    evaluate,
    generate,
    grammar,
    probe,
    prove,
    run,
    serve,
    tag,
    train,
    verify,
)
from nspdsl.cli.options import ALLOW_LEADING_MINUS
from nspdsl.cli.output import EXIT_WRONG_CALL, print_message, print_result
from nspdsl.errors import InputError


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            print_message("error: " + " ".join(str(error).splitlines()))
            raise typer.Exit(EXIT_WRONG_CALL) from None


# Without Rich's help and errors, start-up is quick and nothing that a user typed is read as markup.
app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("run", context_settings=ALLOW_LEADING_MINUS)(run.run)
app.command("tag", context_settings=ALLOW_LEADING_MINUS)(tag.tag)
app.command("grammar")(grammar.grammar)
app.command("ask")(ask.ask)
app.command("verify")(verify.verify)
app.command("prove")(prove.prove)
app.command("probe")(probe.probe)
app.command("serve")(serve.serve)
app.command("annotate")(annotate.annotate)
app.add_typer(evaluate.app, name="eval")
app.add_typer(generate.app, name="generate")
app.add_typer(train.app, name="train")


def _print_version(wanted: bool) -> None:
    if wanted:
        print_result(f"nspdsl {__version__}")
        raise typer.Exit


@app.callback()
def _top_level(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Answer numerical questions and check claims about text, with programs that run exactly."""
