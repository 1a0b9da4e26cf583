"""`nspdsl generate`: training rows with known programs."""

from typing import Annotated

import typer

from nspdsl.cli import options
from nspdsl.cli.output import print_message
from nspdsl.cli.results import Results
from nspdsl.data.fields import RowFile

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Generate training rows with programs.")


@app.command()
def nli(
    count: Annotated[int, typer.Option(min=1, help="How many rows.")] = 1000,
    seed: Annotated[int, typer.Option(help="The same seed gives the same rows.")] = 0,
    mawps: Annotated[
        str | None, typer.Option(metavar="FILE", help="MAWPS word problems, to add to the scenarios.")
    ] = None,
    documents: Annotated[
        bool,
        typer.Option("--documents", help="Write right and wrong claims on the bundled documents instead."),
    ] = False,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Leave out what nearly repeats this file's premises. Repeatable."),
    ] = None,
    column: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    out: options.Out = None,
) -> None:
    """Print labelled claims with their E- and C-programs, as JSON Lines."""
    from nspdsl.data.nli import read_premises
    from nspdsl.synthesis import generate_nli

    files = [
        options.row_file(path, column, encoding, options.NLI_FIELDS, alone=False) for path in exclude or ()
    ]
    problems = RowFile(mawps, encoding=encoding) if mawps else None
    with Results(mawps, *files, out=out) as results:
        premises = [premise for file in files for premise in read_premises(file)]
        for example in generate_nli(count, seed=seed, mawps=problems, documents=documents, exclude=premises):
            results.add(example)


@app.command()
def qa(
    passages: Annotated[
        str | None, typer.Option(metavar="FILE", help="Ask questions about the passages of this file's rows.")
    ] = None,
    per_passage: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most questions for each of them.")
    ] = 8,
    mawps: Annotated[str | None, typer.Option(metavar="FILE", help="Add these MAWPS word problems.")] = None,
    claims: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Add a question for each figure of these labelled claims."),
    ] = None,
    bundled: Annotated[
        bool, typer.Option(help="Add the model-written passages and documents that come with nspdsl.")
    ] = True,
    seed: Annotated[int, typer.Option(help="The same seed gives the same rows.")] = 0,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Leave out what nearly repeats this file's passages. Repeatable."),
    ] = None,
    column: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    out: options.Out = None,
) -> None:
    """Print questions with their answers and programs, as JSON Lines."""
    from nspdsl.data.nli import read_nli
    from nspdsl.data.qa import read_passages
    from nspdsl.synthesis import generate_qa

    def passages_of(path: str) -> list[str]:
        return read_passages(options.row_file(path, column, encoding, options.QA_FIELDS, alone=False))

    with Results(passages, mawps, claims, *exclude or (), out=out) as results:
        example = None
        for example in generate_qa(
            passages_of(passages) if passages else (),
            per_passage=per_passage,
            mawps=RowFile(mawps, encoding=encoding) if mawps else None,
            claims=read_nli(RowFile(claims, encoding=encoding)) if claims else (),
            bundled=bundled,
            seed=seed,
            exclude=[passage for path in exclude or () for passage in passages_of(path)],
        ):
            results.add(example)
    if example is None:
        print_message("No questions were made: they need passages with several figures of one kind.")


@app.command()
def rules(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Rows of context and claim.")],
    rules: Annotated[
        bool, typer.Option(help="Add the rules that the proofs use, and their negations.")
    ] = True,
    column: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    out: options.Out = None,
) -> None:
    """Print each step of the claims' proofs as a claim of its own, with its negation, as JSON Lines."""
    from nspdsl.data.rules import read_rule_examples
    from nspdsl.rules.steps import extended

    with Results(file, out=out) as results:
        for row in extended(
            read_rule_examples(options.row_file(file, column, encoding, options.RULE_FIELDS)), rules=rules
        ):
            results.add(row)
