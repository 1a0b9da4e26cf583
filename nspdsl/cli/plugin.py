"""The way from the core's commands to `nspdsl.neural`, which needs the `neural` extra."""

from typing import Annotated, Any

import typer

from nspdsl import extras

Model = Annotated[
    str | None,
    typer.Option(
        "--model", metavar="MODEL", help="A model folder or a hub name. Default: the shipped model."
    ),
]
Device = Annotated[
    str | None, typer.Option("--device", metavar="DEVICE", help="Default: cuda, then mps, then cpu.")
]
Precision = Annotated[
    str,
    typer.Option(
        "--precision",
        metavar="KIND",
        help="int8, bf16 or fp32. The default, auto, is the fastest that the device has.",
    ),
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


def neural() -> Any:
    # Imported late, so that the core's commands don't wait for ctypes.
    from nspdsl.cli.heap import keep_freed_memory

    keep_freed_memory()
    return extras.neural()


def load(kind: str, model: str | None, **options: object) -> Any:
    return getattr(neural(), kind).from_pretrained(model, **options)
