"""Kills, full disks and hostile text: what is left on the disk and on the terminal."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from nspdsl import progress
from nspdsl.cli.commands import app

FAULTS = Path(__file__).parents[1] / "cases" / "faults"
NSPDSL = [sys.executable, "-m", "nspdsl"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full or /proc")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def invoke(*arguments, text=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=text, color=True)


@pytest.mark.parametrize(
    "command", ["prove --file - --out", "prove --file - --html", "eval rules - --predictions"]
)
def test_the_file_that_is_standard_input_is_not_overwritten(folder, command):
    (folder / "rows.csv").write_text(rows := "context,claim\nAl is red.,Al is red.\n")
    with open("rows.csv") as stdin:
        ran = subprocess.run([*NSPDSL, *command.split(), "rows.csv"], stdin=stdin, capture_output=True)
    assert ran.returncode == 2 and b"would overwrite standard input" in ran.stderr
    assert (folder / "rows.csv").read_text() == rows


@pytest.mark.parametrize(
    ("command", "rows"),
    [
        ("prove --file - --html good", "context,claim\nWhy so?,Al is red.\n"),
        ("prove --file - --out new.csv --html good", "context,claim\n"),
        ("generate qa --no-bundled --passages - --out good", "passage\nNo figures.\n"),
    ],
)
def test_a_run_without_one_result_replaces_nothing(folder, command, rows):
    (folder / "good").write_text("good")
    result = invoke(*command.split(), text=rows)
    assert result.exit_code == 2 and "good is left as it was" in result.stderr
    assert os.listdir() == ["good"] and (folder / "good").read_text() == "good"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("prove --file - --html -", "in place of -"),
        ("eval rules - --predictions -", "in place of -"),
        ("probe - --model none --plot -", "in place of -"),
        ("train rules - --out -", "in place of -"),
        ("prove --file - --out /", "it is a folder"),
        ("prove --file - --html /", "it is a folder"),
    ],
)
def test_a_name_that_is_no_file_is_refused(command, cause):
    result = invoke(*command.split(), text="context,claim\nAl is red.,Al is red.\n")
    assert result.exit_code == 2 and cause in result.stderr and os.listdir() == []


@on_linux
@pytest.mark.parametrize(
    "command", ["run 1", "tag 5", "--help", "tag --file -", "tag --file - --out /dev/full"]
)
def test_a_full_disk_gets_one_line(command):
    with open("/dev/full", "w") as full:
        ran = subprocess.run(
            [*NSPDSL, *command.split()], input=b"text\n5\n", stdout=full, stderr=subprocess.PIPE
        )
    assert ran.returncode == 2 and b"No space left" in ran.stderr and ran.stderr.count(b"\n") == 1


def test_a_deep_id_spoils_only_its_row():
    result = invoke("tag", "--file", FAULTS / "deep_id.jsonl")
    assert result.exit_code == 0 and "200 levels" in json.loads(result.stdout.splitlines()[0])["error"]


def test_escape_codes_are_shown_and_not_obeyed():
    code = "\x1b]0;a\x07\x9b2J\r\u202e"
    for arguments in ["run", "N1", "--bind", f"N1=a{code}b"], ["tag", "--file", f"a{code}b"]:
        ran = subprocess.run([*NSPDSL, *arguments], capture_output=True)
        for output in invoke(*arguments).output, (ran.stdout + ran.stderr).decode():
            assert r"a\x1b]0;a\x07\x9b2J" in output and output.strip().isprintable()


def test_output_is_utf_8_whatever_the_code_page():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    ran = subprocess.run([*NSPDSL, "run", "N1", "--bind", "N1=é ─"], capture_output=True, env=environment)
    assert ran.stdout.decode().strip() == "é ─"


def test_a_long_run_into_a_file_shows_progress(monkeypatch):
    assert invoke("tag", "--file", "-", "--out", "a", text="text\n5\n").stderr == ""
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_FIRST_LINE", 0)
    assert "rows written: 1 in" in invoke("tag", "--file", "-", "--out", "a", text="text\n5\n").stderr


@on_linux
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM", "SIGKILL"])
def test_the_end_of_annotate_is_the_end_of_its_workers(name):
    pipes = dict.fromkeys(["stdin", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        [*NSPDSL, "annotate", "-", "--processes", "2", "--out", "a"],
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
        **pipes,
    ) as process:
        process.stdin.write((FAULTS / "spaced_answer.jsonl").read_bytes())
        process.stdin.flush()
        assert b"diff(N1,N2) gives 3115, not 3285" in process.stderr.readline()
        process.send_signal(getattr(signal, name))
        # The pipe closes only when no worker holds it.
        assert process.communicate(timeout=60)[1] == b""
    assert name == "SIGKILL" or (process.returncode, os.listdir()) == (128 + getattr(signal, name), [])


def test_a_gold_answer_may_have_a_decimal_comma():
    result = invoke("annotate", FAULTS / "decimal_comma.csv", "--processes", 1)
    programs = [json.loads(line)["programs"][0] for line in result.stdout.splitlines()]
    assert programs == ["add(N1,N2)", "diff(100,N1)", "div(N1,N2)"]
