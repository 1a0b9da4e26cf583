"""`nspdsl train`: a model folder from labelled rows."""

from typing import Annotated

import typer

from nspdsl.cli import plugin
from nspdsl.cli.output import print_message

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Train a model.")

Out = Annotated[str, typer.Option(metavar="DIR", help="The model folder to write.")]
Start = Annotated[
    str | None,
    typer.Option(
        "--model", metavar="MODEL", help="Go on from this model, or from 'shipped'. Default: afresh."
    ),
]


@app.command()
def nli(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Rows of premise, hypothesis and label.")
    ],
    out: Out,
    config: plugin.Config = None,
    dev: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Held-out rows on which to score and calibrate the experts."),
    ] = None,
    model: Start = None,
    device: plugin.Device = None,
) -> None:
    """Train a model for `verify`. After an interruption, the same command resumes."""
    plugin.neural().train_nli(files, out, config=config, dev=dev, model=model, device=device)
    print_message(f"Use it with: nspdsl verify --model {out}")


@app.command()
def qa(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Rows of passage, question and answer.")
    ],
    out: Out,
    config: plugin.Config = None,
    dev: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Held-out rows for the gate. Default: a share of the first file's passages."
        ),
    ] = None,
    model: Start = None,
    device: plugin.Device = None,
) -> None:
    """Train a model for `ask`. After an interruption, the same command resumes."""
    plugin.neural().train_qa(files, out, config=config, dev=dev, model=model, device=device)
    print_message(f"Use it with: nspdsl ask --model {out}")
