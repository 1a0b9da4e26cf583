import json
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from typer.testing import CliRunner

import nspdsl
from nspdsl.cli.commands import app

CASES = Path(__file__).parents[1] / "cases" / "programs.jsonl"
ROW = b'{"program": "add(1,2)"}\n'


def run(*arguments: str, rows: str | None = None) -> Any:
    return CliRunner().invoke(app, ["run", *arguments], input=rows, catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        (["diff(N9,N10)", "--bind", "N9=53", "--bind", "N10 = 24"], "29"),
        (["-5<N1", "--bind", "N1=-3"], "true"),
        (["--bind", "N1=8 May 1945", "N1"], "8 May 1945"),
        (["-5=-6"], "false"),
        (['"[bold]a[/x]"'], "[bold]a[/x]"),
        (["diff(N1,Q1)", "--passage", "a 53-yard kick", "--question", "Over 40?"], "13"),
        (["M1=N1", "--premise", "He has 5.", "--hypothesis", "He has 6.", "--bind", "N1=5"], "true"),
        (["div(1,4)", "--json"], '{"value": 0.25, "type": "number", "unit": null, "error": null}'),
        (
            ["add(N1,N2)", "--passage", "5 km and 3 km", "--bind", "N2=800 m", "--json"],
            '{"value": 5.8, "type": "number", "unit": "kilometre", "error": null}',
        ),
        (["N1", "--passage", "$5", "--explain"], "N1  = 5  number  USD\n5"),
        (["add(N1,2)", "--bind", "N1=1", "--explain"], "N1         = 1  number\nadd(N1,2)  = 3  number\n3"),
    ],
)
def test_result(arguments: list[str], printed: str) -> None:
    result = run(*arguments)
    assert (result.exit_code, result.stdout, result.stderr) == (0, printed + "\n", "")


def test_null_says_why_where_and_how_to_bind() -> None:
    result = run("diff(N9,N10)", "--bind", "N9=53")
    assert (result.exit_code, result.stdout) == (1, "NULL\n")
    assert result.stderr.startswith("N10 is unbound\ndiff(N9,N10)\n        ^\n")
    assert "--bind N10=" in result.stderr


def test_null_as_json() -> None:
    result = run("div(1,0)", "--json", "--explain")
    steps = [{"source": "div(1,0)", "value": None, "unit": None}]
    expected = {
        "value": None,
        "type": None,
        "unit": None,
        "error": "division by zero",
        "position": 0,
        "steps": steps,
    }
    assert (result.exit_code, json.loads(result.stdout)) == (1, expected)


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--jsn"],
        ["N1", "--bind", "N1"],
        ["N1", "--bind", "x=1"],
        ["N1", "--bind", "N1=1", "--bind", "N1=2"],
        ["N1", "--question", "How many?"],
        ["N1", "--file", str(CASES)],
        ["--file", "no such file.csv"],
    ],
)
def test_a_wrong_call_is_one_line_and_status_2(arguments: list[str]) -> None:
    result = run(*arguments)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)


def test_the_cases_as_a_file() -> None:
    cases = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]
    result = run("--file", str(CASES))
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert [(row["id"], row["value"]) for row in rows] == [(case["id"], case["expect"]) for case in cases]


def test_bad_rows_get_an_error_and_the_run_goes_on() -> None:
    lines = [
        "{broken",
        '{"id": 0}',
        '{"id": NaN, "program": 5}',
        '{"program": "N1", "bindings": [1]}',
        '{"program": "N1", "question": "5?"}',
        '{"id": 1.10000000000000000001, "program": "N1", "bindings": {"N1": 0.12345678901234567890123}}',
    ]
    result = run("--file", "-", rows="\n".join(lines))
    *bad, good = result.stdout.splitlines()
    assert result.exit_code == 0
    assert [(row["line"], row["value"], bool(row["error"])) for row in map(json.loads, bad)] == [
        (line, None, True) for line in range(1, 6)
    ]
    assert json.loads(bad[1])["id"] == 0
    assert good.startswith('{"id": 1.10000000000000000001, "value": 0.12345678901234567890123,')


def test_a_table_holds_bindings_as_json_or_texts() -> None:
    result = run("--file", "-", rows='program,bindings,passage\nN1,"{""N1"": 4}",\nN1,,7 days\n')
    assert [json.loads(line)["value"] for line in result.stdout.splitlines()] == [4, 7]


def test_version() -> None:
    assert CliRunner().invoke(app, ["--version"]).stdout == f"nspdsl {nspdsl.__version__}\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("ending", ["closed pipe", "interrupt"])
def test_an_early_end_leaves_no_traceback(ending: str) -> None:
    # A test run in the background passes on its own deafness to Ctrl-C.
    listen = "signal.signal(signal.SIGINT, signal.default_int_handler)"
    script = f"import signal, nspdsl.cli; {listen}; nspdsl.cli.main()"
    command, pipe = [sys.executable, "-c", script, "run", "--file", "-"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0) as process:
        assert process.stdin and process.stdout and process.stderr
        process.stdin.write(ROW)
        assert json.loads(process.stdout.readline())["value"] == 3
        if ending == "interrupt":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
            process.stdin.write(ROW)
        assert process.stderr.read().strip() in (b"", b"Aborted!", b"Aborted.")


def test_explain_shows_the_row_and_column_of_a_cell() -> None:
    table = "| Item | Cost |\n|---|---|\n| Rent | 12 |\n| Coal | 3 |"
    arguments = ["run", "add(N1,N2)", "--passage", table, "--bind", "N2=4", "--explain"]
    cell, bound, *_ = CliRunner().invoke(app, arguments).stdout.splitlines()
    assert cell.endswith("Rent | Cost")
    assert bound.endswith("number")
    cell, bound, _ = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)["steps"]
    assert (cell["row"], cell["column"], bound.get("row")) == ("Rent", "Cost", None)
