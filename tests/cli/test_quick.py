import subprocess
import sys

import pytest
from typer.testing import CliRunner

from nspdsl.cli.commands import app
from nspdsl.cli.quick import plain_result


@pytest.mark.parametrize(
    "arguments",
    [
        ["add(1,2)"],
        ["div(N1,N2)", "--bind", "N1=1", "--bind", "N2=3"],
        ["N1", "--bind", "N1=8 May 1945"],
        ["1>2"],
    ],
)
def test_a_plain_call_prints_what_the_full_command_does(arguments):
    assert plain_result(["run", *arguments]) + "\n" == CliRunner().invoke(app, ["run", *arguments]).stdout


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["run"],
        ["tag", "1"],
        ["run", "--help"],
        ["run", "N1"],
        ["run", "1", "--json"],
        ["run", "1", "--bind", "x"],
    ],
)
def test_any_other_call_is_left_to_the_full_command(arguments):
    assert plain_result(arguments) is None


def test_a_plain_call_loads_neither_typer_nor_the_tagger():
    script = (
        "import sys; from nspdsl.cli import main; main(); print({'typer', 'nspdsl.tagging'} & {*sys.modules})"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script, "run", "add(1,2)"], text=True) == "3\nset()\n"
    )
