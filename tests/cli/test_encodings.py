import json
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from nspdsl.cli.commands import app

FAULTS = Path(__file__).parents[1] / "cases" / "faults"


def tag(name, *flags):
    return CliRunner().invoke(app, ["tag", "--file", str(FAULTS / name), *flags])


@pytest.mark.parametrize(("name", "encoding"), [("cp1252.csv", "cp1252"), ("utf16.csv", "utf-16")])
def test_what_excel_saves_is_read_under_the_option_that_the_error_names(name, encoding):
    refused = tag(name)
    assert refused.exit_code == 2 and f"--encoding {encoding}" in refused.stderr
    rows = map(json.loads, tag(name, "--encoding", encoding).stdout.splitlines())
    assert [[each["text"] for each in row["tags"]] for row in rows] == [["5"], ["€12", "£5"]]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32", "ascii", "klingon", "hex", ""])
def test_a_wrong_encoding_gets_one_line(encoding):
    result = tag("cp1252.csv", "--encoding", encoding)
    assert result.exit_code == 2 and "--encoding" in result.stderr and result.stderr.count("\n") == 1


def test_every_command_that_reads_rows_takes_an_encoding():
    pending = [get_command(app)]
    for command in pending:
        pending += getattr(command, "commands", {}).values()
        names = {parameter.name for parameter in command.params}
        assert "column" not in names or "encoding" in names, command.name
