"""`--column`, `--out` and streaming, through commands that need no model."""

import csv
import gzip
import json
import os
import signal
import subprocess
import sys
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from nspdsl.cli.commands import app
from nspdsl.data.formulas import guarded, unguarded
from nspdsl.data.qa import read_qa
from nspdsl.data.row_writer import row_writer

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "'=1"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def invoke(command, text=None):
    return CliRunner().invoke(app, command.split(), input=text)


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def table(path, **options):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


def started(*arguments):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    # Tests that were started in the background would pass on their deafness to Ctrl-C.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    command = [sys.executable, "-m", "nspdsl", *arguments]
    return subprocess.Popen(command, text=True, start_new_session=True, preexec_fn=listen, **pipes)


@pytest.mark.parametrize("flag", ["program=Formula", "formula=program"])
@pytest.mark.parametrize(
    "text", ['Key, FORMULA,program\n7,"add(1,2)",x\n', '{"key": "7", "formula": "add(1,2)", "program": "x"}']
)
def test_a_mapped_column_takes_the_place_of_the_usual_one(flag, text):
    row = json.loads(invoke(f"run --file - --column {flag} --column id=key", text).stdout)
    assert (row["id"], row["value"]) == ("7", 3)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", 'line 1: there is no "context" column; the columns are facts, claim (name yours with --column'),
        ("--column context=fact", 'there is no "fact" column; the columns are facts, claim'),
        ("--column context=facts --column id=key", 'there is no "key" column'),
        ("--column kontext=facts", "the fields are context, claim"),
        ("--column context", "FIELD=COLUMN"),
        ("--column context=facts --column claim=facts", "repeats"),
    ],
)
def test_a_column_that_is_not_there_is_named(flags, cause):
    result = invoke(f"prove --file - {flags}", "facts,claim\nAl is red.,Al is red.\n")
    assert result.exit_code == 2 and cause in result.stderr


def test_out_writes_what_standard_output_would_get(folder):
    rows = lines([{"id": 1, "program": "div(1,8)"}, {"id": 2}])
    for name in "a.jsonl", "a.jsonl.gz":
        assert invoke(f"run --file - --out {name}", rows).stdout == ""
    written = (folder / "a.jsonl").read_bytes()
    assert written == gzip.decompress((folder / "a.jsonl.gz").read_bytes())
    assert written.decode() == invoke("run --file -", rows).stdout


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.TSV", "\t")])
def test_a_table_has_the_fields_of_every_row(name, delimiter):
    invoke(f"run --file - --out {name}", lines([{"program": "diff(1,6)"}, {"id": "é\n2"}]))
    first, second = table(name, delimiter=delimiter)
    assert first == {"id": "", "value": "-5", "type": "number", "unit": "", "error": "", "line": ""}
    assert (second["id"], second["error"], second["line"]) == ("é\n2", 'the row has no "program"', "2")


def test_formulas_stay_text_in_a_spreadsheet_and_come_back_as_they_were():
    rows = [
        {
            "passage": f"{text} Al had 9 pens and lost 4.",
            "question": "How many are left?",
            "answer": 5,
            text: 1,
        }
        for text in FORMULAS
    ]
    for name in "a.csv", "a.jsonl":
        invoke(f"annotate - --processes 1 --out {name}", lines([*rows, {"passage": "No question."}]))
    cells = [cell for row in table("a.csv") for cell in (*row, *row.values())]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    assert read_qa("a.csv") == read_qa("a.jsonl")
    assert [each.passage for each in read_qa("a.csv")] == [row["passage"] for row in rows]


@given(st.text("'=+-@ \t1a"))
def test_a_guard_comes_off_again(text):
    assert unguarded(guarded(text)) == text


@pytest.mark.parametrize("name", ["good.jsonl", "good.csv"])
def test_a_fault_in_the_middle_leaves_the_old_file(folder, name):
    (folder / name).write_text("good")
    result = invoke(f"run --file - --out {name}", b'{"program": "1"}\n\xff\n')
    assert result.exit_code == 2 and "line 2" in result.stderr
    assert os.listdir() == [name] and (folder / name).read_text() == "good"


def test_the_rows_before_a_fault_get_their_results():
    row = b'{"passage": "9 and 4", "question": "What is the sum?", "answer": 13}\n'
    result = invoke("annotate - --processes 1", row + b"\xff\n")
    assert result.exit_code == 2 and json.loads(result.stdout)["programs"][0] == "add(N1,N2)"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--out ./rows.csv", "overwrite rows.csv"),
        ("--html rows.csv", "overwrite rows.csv"),
        ("--out a --html a", "overwrite a"),
        ("--out .", "it is a folder"),
        ("--out a.xlsx", ".jsonl, .csv or .tsv"),
    ],
)
def test_an_output_that_would_do_harm_is_refused(folder, flags, cause):
    (folder / "rows.csv").write_text("context,claim\n")
    result = invoke(f"prove --file rows.csv {flags}")
    assert result.exit_code == 2 and cause in result.stderr
    assert os.listdir() == ["rows.csv"]


def test_out_keeps_a_link_and_the_files_permissions(folder):
    (folder / "real").touch(0o600)
    (folder / "link").symlink_to("real")
    invoke("run --file - --out link", '{"program": "7"}')
    assert json.loads((folder / "real").read_text())["value"] == 7
    assert (folder / "link").is_symlink() and (folder / "real").stat().st_mode & 0o777 == 0o600


def test_a_row_from_a_pipe_is_answered_at_once_and_ctrl_c_ends_every_process_quietly():
    with started("annotate", "-", "--processes", "2") as process:
        process.stdin.write("passage,question,answer\n9 and 4,What is the sum?,13\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["programs"][0] == "add(N1,N2)"
        os.killpg(process.pid, signal.SIGINT)
        assert (process.wait(60), process.stderr.read().strip()) == (130, "")


@pytest.mark.parametrize(("rows", "cause"), [('{"note": "5 cats"}', 'no "text"'), ("", "there are none")])
def test_a_run_without_one_result_leaves_the_old_file(folder, rows, cause):
    (folder / "good.csv").write_text("good")
    result = invoke("tag --file - --out good.csv", rows)
    assert result.exit_code == 2 and cause in result.stderr
    assert (folder / "good.csv").read_text() == "good"


def test_bad_rows_that_go_to_a_file_are_counted():
    result = invoke("tag --file - --out a.csv", lines([{"text": "5"}, {"note": "6"}]))
    assert result.exit_code == 0 and "1 of 2 rows got an error. The first is on line 2" in result.stderr


def test_two_writers_of_one_file_never_mix_their_rows(folder):
    with row_writer(folder / "a") as slow:
        slow({"run": "slow"})
        with row_writer(folder / "a") as fast:
            fast({"run": "fast"})
    assert os.listdir() == ["a"] and json.loads((folder / "a").read_text()) == {"run": "slow"}


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_out_may_name_standard_output(folder, name):
    (folder / "log").write_text("earlier\n")
    with open("log", "a") as log:
        command = [sys.executable, "-m", "nspdsl", "run", "--file", "-", "--out", name]
        subprocess.run(command, input=b'{"program": "7"}', stdout=log, check=True)
    earlier, row = (folder / "log").read_text().splitlines()
    assert (earlier, json.loads(row)["value"]) == ("earlier", 7)


def test_a_piped_table_of_one_column_streams_and_a_kill_ends_it_quietly():
    with started("tag", "--file", "-") as process:
        process.stdin.write("text\n5 cats\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["tags"][0]["value"] == 5
        process.terminate()
        assert (process.wait(60), process.stderr.read()) == (143, "")


@pytest.mark.parametrize(
    ("command", "text", "cause"),
    [
        ("generate rules -", "context,claim\nAl is red.,Al is red.\nAl is red.,Why so?\n", "line 3: "),
        ("eval rules -", "context,claim\nAl is red.,Al is red.\nWhy so?,Al is red.\n", "line 3: "),
        ("eval rules - --predictions a.xlsx", "unread", "name it .jsonl"),
        ("tag --file -", gzip.compress(b"text\n5\n", mtime=0), "gzipped"),
    ],
)
def test_an_error_names_its_cause(command, text, cause):
    result = invoke(command, text)
    assert result.exit_code == 2 and cause in result.stderr


def test_eval_rules_takes_labels_from_pandas_and_counts_what_it_cannot_read():
    rows = "context,claim,label\nAl is red.,Al is red.,1.0\nWhy so?,Al is big.,0.0\n"
    result = invoke("eval rules - --json --predictions a.csv", rows)
    assert json.loads(result.stdout)["unread"] == 1 and "1 of 2 rows" in result.stderr
    assert [(row["claim"], row["gold"]) for row in table("a.csv")] == [
        ("Al is red.", "true"),
        ("Al is big.", "false"),
    ]


def test_an_unlabelled_file_can_be_excluded():
    result = invoke("generate nli --count 2 --exclude -", "premise,hypothesis\nAl had 5.,He had 6.\n")
    assert (result.exit_code, len(result.stdout.splitlines())) == (0, 2)
