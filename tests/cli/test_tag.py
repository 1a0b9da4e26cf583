import json
from typing import Any

import pytest
from typer.testing import CliRunner

from nspdsl.cli.commands import app


def tag(*arguments: str, rows: str | None = None) -> Any:
    return CliRunner().invoke(app, ["tag", *arguments], input=rows, catch_exceptions=False)


def test_table() -> None:
    header, first, second = tag("-5 [/bold] on March 3, 1942").stdout.splitlines()
    assert header.split() == ["symbol", "text", "start", "end", "type", "value", "unit", "qualifier"]
    assert first.split() == ["N1", "-5", "0", "2", "number", "-5"]
    assert second.endswith("3 March 1942")


def test_json() -> None:
    number, date = json.loads(tag("about 12.5% by May 1942", "--json", "--prefix", "Q").stdout)
    assert number.keys() >= {"symbol", "text", "start", "end", "type", "value", "unit", "qualifier"}
    assert (number["symbol"], number["value"], number["qualifier"]) == ("Q1", 12.5, "about")
    assert (date["type"], date["value"]) == ("date", "May 1942")


def test_no_tags_is_a_result() -> None:
    result = tag("nothing here")
    assert (result.exit_code, result.stdout) == (0, "")
    assert tag("", "--json").stdout == "[]\n"


def test_file() -> None:
    result = tag("--file", "-", rows="id,text\na,two cats\nb,\n")
    good, bad = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, good["id"], good["tags"][0]["value"]) == (0, "a", 2)
    assert (bad["id"], bad["tags"], bad["error"]) == ("b", None, 'the row has no "text"')


@pytest.mark.parametrize("arguments", [[], ["--jsn"], ["5", "--file", "-"], ["x" * 1_000_001]])
def test_a_wrong_call_is_one_line_and_status_2(arguments: list[str]) -> None:
    result = tag(*arguments)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)


def test_a_cell_shows_its_row_and_column() -> None:
    header, *_, last = tag("| Item | Cost |\n|---|---|\n| Rent | 12 |").stdout.splitlines()
    assert (header.split()[-2:], last.split()[-2:]) == (["row", "column"], ["Rent", "Cost"])
