"""Runs the manual: its `console` and `python` blocks in full, and `sh` recipes as far as their flags."""

import ast
import doctest
import re
import shlex
import shutil
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from nspdsl.cli.commands import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Its last digit differs between processors.
SCORE = re.compile(r"scores? \d\.\d+")


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.fixture
def in_a_clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pages_with("console")
def test_commands_print_what_is_shown(page, in_a_clone):
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            program, *arguments = shlex.split(command.replace("python bootstrap.py", "nspdsl"))
            assert program == "nspdsl", "what the tests can't run goes in an sh block"
            result = CliRunner().invoke(app, arguments)
            assert result.exit_code == int(shown.startswith(("NULL", "No answer"))), result.output
            if shown:
                assert SCORE.sub("", result.output) == SCORE.sub("", shown)
            written = re.findall(r"--(?:out|html|plot) (\S+)", command)
            assert all(Path(name).stat().st_size for name in written) if written else result.stdout


@pages_with("python")
def test_code_gives_the_values_in_its_comments(page, in_a_clone):
    names = {}
    for block in blocks(page, "python"):
        if block.startswith(">>>"):
            assert (
                not doctest.DocTestRunner()
                .run(doctest.DocTestParser().get_doctest(block, {}, "", "", 0))
                .failed
            )
            continue
        for statement in ast.parse(block).body:
            comment = block.splitlines()[statement.end_lineno - 1].partition("  # ")[2]
            source = ast.unparse(statement)
            # A comment that is no expression is prose.
            with suppress(SyntaxError):
                if isinstance(statement, ast.Expr):
                    source = f"assert ({source}) == ({ast.unparse(ast.parse(comment, mode='eval'))})"
            exec(source, names | {"Fraction": Fraction} if source.startswith("assert") else names)


@pages_with("sh")
def test_recipes_use_flags_and_files_that_exist(page):
    recipes = "".join(blocks(page, "sh")).replace("\\\n", "")
    for line in re.findall(r"\bnspdsl (.*)", recipes):
        command, words = typer.main.get_command(app), shlex.split(line, comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        flags = {
            flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)
        }
        assert {word for word in words if word.startswith("--")} <= flags, line
    for path in re.findall(r"\b(?:benchmarks|neural|tests)/[\w/.-]+", recipes):
        assert (ROOT / path).exists(), path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
