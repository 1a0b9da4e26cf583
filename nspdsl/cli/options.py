"""The options that several commands share."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Final

import typer

from nspdsl.data.fields import RowFile
from nspdsl.errors import InputError
from nspdsl.printing import shorten

Passage = Annotated[
    str | None, typer.Option("--passage", metavar="TEXT", help="A text whose numbers are N1, N2, ...")
]
Question = Annotated[
    str | None, typer.Option("--question", metavar="TEXT", help="A question on the passage: Q1, Q2, ...")
]
Premise = Annotated[
    str | None, typer.Option("--premise", metavar="TEXT", help="A text whose numbers are M1, M2, ...")
]
Hypothesis = Annotated[
    str | None, typer.Option("--hypothesis", metavar="TEXT", help="A claim about the premise: N1, N2, ...")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Sample = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Use N random rows, the same ones each time.")
]
File = Annotated[
    str | None,
    typer.Option(
        "--file",
        metavar="FILE",
        help="Read rows from JSON, CSV, TSV, Excel or Parquet (- for standard input); print JSON Lines.",
    ),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="FIELD=COLUMN", help="Read a field from a column of another name. Repeatable."
    ),
]


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise InputError(f'--encoding takes a name such as cp1252 or utf-16, not "{shorten(name)}"') from None
    return name


Encoding = Annotated[
    str,
    typer.Option(
        "--encoding",
        metavar="NAME",
        callback=_known_encoding,
        help="The encoding of the text files that are read, such as cp1252 or utf-16.",
    ),
]
Out = Annotated[
    Path | None,
    typer.Option(
        "--out", metavar="FILE", help="Write the rows here: a table if .csv or .tsv, else JSON Lines."
    ),
]
Html = Annotated[Path | None, typer.Option("--html", metavar="FILE", help="Also write a page to look at.")]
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
ConfigFile = Annotated[
    str | None, typer.Option("--config", metavar="FILE", help="Training settings, in TOML or JSON.")
]

QA_FIELDS: Final = (
    *("passage", "question", "answer", "programs", "validated_answers", "tags", "id"),
    *("derivation", "answerable", "scale", "kind"),
)
NLI_FIELDS: Final = "premise", "hypothesis", "label", "e_program", "c_program", "tags", "id", "marked"
RULE_FIELDS: Final = "context", "claim", "label", "depth", "id"

# For commands whose argument may start with a minus sign. They can have no one-letter options.
ALLOW_LEADING_MINUS: Final = {"ignore_unknown_options": True}


def row_file(
    path: str, columns: Sequence[str] | None, encoding: str, fields: Sequence[str], alone: bool = True
) -> RowFile:
    """The file under `--column` and `--encoding`. If it isn't `alone`, it may lack the columns."""
    mapping: dict[str, str] = {}
    for assignment in columns or ():
        name, _, column = (part.strip() for part in assignment.partition("="))
        if name.lower() not in fields and column.lower() in fields:
            name, column = column, name
        if name.lower() not in fields or not column:
            raise InputError(
                f'--column takes FIELD=COLUMN, but got "{shorten(assignment)}": '
                f"the fields are {', '.join(fields)}"
            )
        if name.lower() in mapping or column.lower() in map(str.lower, mapping.values()):
            raise InputError(f'--column "{shorten(assignment)}" repeats a field or a column')
        mapping[name.lower()] = column
    return RowFile(path, mapping, alone, encoding)


def check_texts_or_file(file: str | None, columns: Sequence[str] | None, **texts: str | None) -> None:
    flags = " and ".join(f"--{name}" for name in texts)
    if file is None and None in texts.values():
        raise InputError(f"give {flags}, or --file")
    if file is not None and any(text is not None for text in texts.values()):
        raise InputError(f"--file takes its texts from its rows; give no others with {flags}")
    if file is None and columns:
        raise InputError("--column goes with --file")


def refuse_unknown_option(argument: str) -> None:
    """Under `ALLOW_LEADING_MINUS`, a misspelt option arrives as the argument."""
    if re.fullmatch(r"--?[A-Za-z][\w-]*(=.*)?", argument, re.DOTALL):
        raise InputError(f"no such option: {shorten(argument)}; see --help")
