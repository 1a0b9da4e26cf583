"""The way from the core's commands to `nspdsl.neural`, which needs the `neural` extra."""

from importlib import import_module
from typing import Annotated, Any

import typer

from nspdsl.errors import InputError

Model = Annotated[
    str | None,
    typer.Option(
        "--model", metavar="MODEL", help="A model folder or a hub name. Default: the shipped model."
    ),
]
Device = Annotated[
    str | None, typer.Option("--device", metavar="DEVICE", help="Default: cuda, then mps, then cpu.")
]
Expert = Annotated[
    str,
    typer.Option(
        "--expert",
        metavar="RULE",
        help="Who answers: programs-first, development (the one with the better development score), "
        "program or classifier.",
    ),
]
TrueLabel = Annotated[
    str | None,
    typer.Option("--true-label", metavar="LABEL", help="The name or index of the model's label for true."),
]
Config = Annotated[
    str | None, typer.Option("--config", metavar="FILE", help="Training settings, in TOML or JSON.")
]

_EXTRA = {"accelerate", "huggingface_hub", "numpy", "peft", "safetensors", "torch", "transformers"}


def neural() -> Any:
    try:
        return import_module("nspdsl.neural")
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _EXTRA:
            raise
        raise InputError(
            f'this command needs {error.name}. Run pip install ".[neural]" in the nspdsl folder, or '
            'pip install "nspdsl[neural] @ URL" with the URL that nspdsl came from'
        ) from None
