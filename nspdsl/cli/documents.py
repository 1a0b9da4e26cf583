"""The flags that take a text from a file."""

from typing import Annotated

import typer

import nspdsl
from nspdsl.errors import InputError

_FORMS = "text, Markdown, CSV, HTML, Word, Excel or PDF (- for standard input)."

PassageFile = Annotated[
    str | None, typer.Option("--passage-file", metavar="FILE", help=f"Read the passage from {_FORMS}")
]
PremiseFile = Annotated[
    str | None, typer.Option("--premise-file", metavar="FILE", help=f"Read the premise from {_FORMS}")
]
HypothesisFile = Annotated[
    str | None, typer.Option("--hypothesis-file", metavar="FILE", help=f"Read the hypothesis from {_FORMS}")
]


def read_texts(rows: str | None, encoding: str, **texts: tuple[str | None, str | None]) -> list[str | None]:
    """For each pair of a text and its file, whichever was given, as text. `rows` is the value of `--file`."""
    paths = {f"--{name}-file": path for name, (_, path) in texts.items() if path is not None}
    for name, (text, path) in texts.items():
        if text is not None and path is not None:
            raise InputError(f"give the {name} as a text or with --{name}-file, not both")
    if rows is not None and paths:
        raise InputError(f"--file takes its texts from its rows; give no {' or '.join(paths)} with it")
    if len(piped := [flag for flag, path in paths.items() if path == "-"]) > 1:
        raise InputError(f"only one of {' and '.join(piped)} can read standard input")
    return [
        text if path is None else nspdsl.read_document(path, encoding=encoding)
        for text, path in texts.values()
    ]
