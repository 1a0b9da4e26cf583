"""`--writer` from end to end, against a mock on loopback."""

import json
import subprocess
import sys
from contextlib import suppress
from threading import Barrier, BrokenBarrierError, Event

import pytest
from typer.testing import CliRunner

from nspdsl.cli.commands import app

SAM = "Sam had 98 pennies and spent 93."
LEFT = "diff(N1,N2)"
ASK = "ask", "--passage", SAM, "--question", "How many are left?"


def flags(server):
    return "--writer", server.address, "--writer-model", "m"


def run(server, *arguments):
    return CliRunner().invoke(app, [*map(str, arguments), *flags(server), "--writer-alone"])


def without(modules, *arguments):
    script = f"import sys; sys.modules.update(dict.fromkeys({modules})); from nspdsl.cli import main; main()"
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)


def question_number(request):
    return int(request["messages"][-1]["content"].rpartition("Question: Row ")[2].partition("@")[0])


@pytest.fixture
def rows(tmp_path):
    lines = (json.dumps({"id": n, "passage": SAM, "question": f"Row {n}: what is left?"}) for n in range(80))
    (tmp_path / "rows.jsonl").write_text("\n".join(lines))
    return "ask", "--file", tmp_path / "rows.jsonl", "--out", tmp_path / "out.jsonl"


def results(rows):
    return [json.loads(line) for line in rows[-1].read_text().splitlines()]


def test_ask_needs_no_torch_and_reports_its_tokens(mock, tmp_path):
    page = tmp_path / "page.html"
    result = without(
        ["torch", "transformers", "numpy"], *ASK, *flags(mock.serve(LEFT)), "--json", "--html", page
    )
    assert json.loads(result.stdout)["value"] == 5
    assert result.stderr == "writer: 1 request, 100 prompt tokens (40 cached), 7 completion tokens\n"
    assert LEFT in page.read_text()


def test_without_the_extra_the_install_command_is_printed(mock):
    result = without(["openai"], *ASK, *flags(mock.serve(LEFT)))
    assert result.returncode == 2
    assert 'pip install ".[llm]"' in result.stderr


def test_a_refused_key_is_one_line_and_leaves_no_file(mock, rows):
    server = mock.serve(mock.error(401, "Invalid API Key"))
    for arguments in ASK, rows:
        result = run(server, *arguments)
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
        assert "NSPDSL_API_KEY" in result.stderr
    assert len(server.requests) <= 1 + 4
    assert not rows[-1].exists()


def test_a_row_that_fails_costs_the_others_nothing(mock, rows):
    too_long = mock.error(400, "This model's maximum context length is 4096 tokens.")
    server = mock.serve(lambda request: too_long if question_number(request) == 40 else "add(N1,Q1)")
    assert run(server, *rows).exit_code == 0
    assert [row["value"] for row in results(rows)] == [None if n == 40 else 98 + n for n in range(80)]
    assert "too long" in results(rows)[40]["error"]
    assert len(server.requests) == 80


def test_the_rows_finished_before_a_server_fails_for_good_are_kept(mock, rows):
    server = mock.serve(lambda request: LEFT if question_number(request) < 40 else mock.error(401, "expired"))
    result = run(server, *rows, "--writer-requests", 1)
    assert result.exit_code == 2
    assert "expired" in result.stderr.splitlines()[-1]
    assert [(row["value"], "error" in row) for row in results(rows)] == [(5, False)] * 40 + [
        (None, True)
    ] * 40
    assert len(server.requests) == 41


def test_the_flags_reach_the_request(mock):
    server = mock.serve(LEFT)
    assert run(server, *ASK, "--writer-no-grammar", "--writer-samples", 3).exit_code == 0
    assert ["grammar" in request for request in server.requests] == [False] * 3


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (["--writer-model", "m"], "--writer-model goes with"),
        (["--writer", "folder", "--writer-samples", "2"], "--writer-samples goes with"),
        (["--writer-alone"], "goes with --writer"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(wrong, cause):
    result = CliRunner().invoke(app, [*ASK, *wrong])
    assert result.exit_code == 2
    assert cause in result.stderr


def test_verify_needs_no_torch(mock, tmp_path):
    claim, page = ("--premise", SAM, "--hypothesis", "Sam has 6 left."), tmp_path / "page.html"
    result = without(["torch", "transformers"], "verify", *claim, *flags(mock.serve(LEFT)), "--html", page)
    assert result.stdout.startswith("contradiction")
    assert "the source gives 5" in result.stdout
    assert "diff(M1,M2)" in page.read_text()


def test_the_rows_before_a_fault_in_the_file_are_kept_beside_the_output(mock, rows):
    rows[2].write_bytes(rows[2].read_bytes() + b'\n{"passage": "caf\xe9"}')
    result = run(mock.serve(LEFT), *rows)
    kept = rows[-1].with_name("out.jsonl.unfinished.jsonl")
    assert (result.exit_code, rows[-1].exists(), str(kept) in result.stderr) == (2, False, True)
    assert [row["id"] for row in results([kept])] == list(range(80))


def test_eval_scores_a_request_without_a_reply_as_a_miss(mock, tmp_path):
    lines = (json.dumps({"passage": SAM, "question": f"Row {n}: left?", "answer": "5"}) for n in range(4))
    (tmp_path / "rows.jsonl").write_text("\n".join(lines))
    too_long = mock.error(400, "maximum context length")
    server = mock.serve(lambda request: too_long if question_number(request) == 3 else LEFT)
    result = run(server, "eval", "qa", tmp_path / "rows.jsonl", "--json")
    assert json.loads(result.stdout)["f1"] == 75
    assert "for lack of a reply: 1." in result.stderr
    assert "writer: 3 requests" in result.stderr


def test_a_row_that_was_not_checked_fails_a_pipeline(mock, tmp_path):
    (tmp_path / "rows.jsonl").write_text(json.dumps({"premise": SAM, "hypothesis": "He has 5."}))
    server = mock.serve(mock.error(400, "maximum context length"))
    assert (
        run(server, "verify", "--file", tmp_path / "rows.jsonl", "--fail-on", "contradiction").exit_code == 1
    )


@pytest.mark.parametrize("claim", ["He has 99.", "He has more than Al."])
def test_a_refusal_in_words_fails_a_pipeline(mock, claim):
    server = mock.serve("I'm sorry, but I can't help with that.")
    result = run(server, "verify", "--premise", SAM, "--hypothesis", claim, "--fail-on", "contradiction")
    assert (result.exit_code, "no valid program" in result.stdout) == (1, True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
def test_an_interrupt_keeps_the_replies_of_its_own_batch(mock, rows):
    stalled, released = Barrier(5), Event()

    def reply(request):
        if question_number(request) >= 20:
            with suppress(BrokenBarrierError):
                stalled.wait(60)
            released.wait(60)
        return LEFT

    flags = "--writer", mock.serve(reply).address, "--writer-model", "m", "--writer-alone"
    with subprocess.Popen(
        [sys.executable, "-m", "nspdsl", *rows, *flags], stderr=subprocess.PIPE, text=True
    ) as process:
        stalled.wait(60)
        process.terminate()
        said = process.communicate(timeout=60)[1]
    stalled.abort()
    released.set()
    kept = results([rows[-1].with_name("out.jsonl.unfinished.jsonl")])
    assert [row["id"] for row in kept if row["answer"]] == list(range(20))
    assert (process.returncode, "The 20 rows" in said, "20 requests" in said) == (143, True, True)
