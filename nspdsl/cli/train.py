"""`nspdsl train`: a model folder from labelled rows."""

from collections.abc import Sequence
from typing import Annotated

import typer

from nspdsl.cli import options, plugin
from nspdsl.cli.output import print_message
from nspdsl.cli.results import refuse_dash

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Train a model.")
Folder = Annotated[str, typer.Option(metavar="DIR", help="The model folder to write.")]
Start = Annotated[
    str | None,
    typer.Option("--model", metavar="MODEL", help="Go on from this model, or 'shipped'. Default: afresh."),
]


def _add_command(task: str, fields: Sequence[str], usage: str, dev_help: str) -> None:
    @app.command(task, help=f"Train a model for `{usage}`. After an interruption, the same command resumes.")
    def train(
        files: Annotated[
            list[str], typer.Argument(metavar="FILE...", help=f"Rows of {', '.join(fields[:3])}.")
        ],
        out: Folder,
        config: options.ConfigFile = None,
        dev: Annotated[str | None, typer.Option(metavar="FILE", help=f"Held-out rows {dev_help}")] = None,
        model: Start = None,
        device: options.Device = None,
        column: options.Columns = None,
        encoding: options.Encoding = "utf-8",
    ) -> None:
        refuse_dash(out)
        rows = [options.row_file(path, column, encoding, fields, alone=len(files) == 1) for path in files]
        held_out = options.row_file(dev, column, encoding, fields, alone=False) if dev else None
        fit = getattr(plugin.neural(), f"train_{task}")
        fit(rows, out, config=config, dev=held_out, model=model, device=device)
        print_message(f"Use it with: nspdsl {usage} --model {out}")


_add_command("nli", options.NLI_FIELDS, "verify", "on which to score and calibrate the experts.")
_add_command("qa", options.QA_FIELDS, "ask", "for the gate. Default: a share of the first file's passages.")
_add_command("rules", options.RULE_FIELDS, "probe FILE", "to stop by. Default: a share of the first file's.")
