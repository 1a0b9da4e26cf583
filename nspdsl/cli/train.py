"""`nspdsl train`: a model folder from labelled rows."""

from collections.abc import Sequence
from typing import Annotated

import typer

from nspdsl.cli import options, plugin
from nspdsl.cli.output import print_message
from nspdsl.data.fields import RowFile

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
    column: options.Columns = None,
) -> None:
    """Train a model for `verify`. After an interruption, the same command resumes."""
    rows, held_out = _row_files(files, dev, column, options.NLI_FIELDS)
    plugin.neural().train_nli(rows, out, config=config, dev=held_out, model=model, device=device)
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
    column: options.Columns = None,
) -> None:
    """Train a model for `ask`. After an interruption, the same command resumes."""
    rows, held_out = _row_files(files, dev, column, options.QA_FIELDS)
    plugin.neural().train_qa(rows, out, config=config, dev=held_out, model=model, device=device)
    print_message(f"Use it with: nspdsl ask --model {out}")


@app.command()
def rules(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Rows of context, claim and label.")],
    out: Out,
    config: plugin.Config = None,
    dev: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Held-out rows to stop by. Default: a share of the first file's contexts."
        ),
    ] = None,
    model: Start = None,
    device: plugin.Device = None,
    column: options.Columns = None,
) -> None:
    """Train a classifier for `probe` and `prove`. After an interruption, the same command resumes."""
    rows, held_out = _row_files(files, dev, column, options.RULE_FIELDS)
    plugin.neural().train_rules(rows, out, config=config, dev=held_out, model=model, device=device)
    print_message(f"Use it with: nspdsl probe FILE --model {out}")


def _row_files(
    files: Sequence[str], dev: str | None, columns: Sequence[str] | None, fields: Sequence[str]
) -> tuple[list[RowFile], RowFile | None]:
    rows = [options.row_file(path, columns, fields, alone=len(files) == 1) for path in files]
    return rows, options.row_file(dev, columns, fields, alone=False) if dev else None
