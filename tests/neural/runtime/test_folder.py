"""Folders that earlier releases wrote, and the faults that a model or a machine can have."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from typer.testing import CliRunner

from nspdsl.cli.commands import app
from nspdsl.neural import Believer, QuestionAnswerer, Verifier

FORMAT_1 = Path(__file__).parents[2] / "cases" / "format-1"
RESULTS = json.loads((FORMAT_1 / "results.json").read_text())
# The hub's client sleeps between its tries.
WITHOUT_WAITING = "import time; time.sleep = lambda _: None; from nspdsl.cli import main; main()"
COMMANDS = {
    "qa": ["ask", "--passage", "1", "--question", "Who?", "--model", "qa"],
    "nli": ["verify", "--premise", "1", "--hypothesis", "2", "--model", "nli"],
    "rules": ["prove", "--context", "Al is red.", "--claim", "Al is red.", "--model", "rules"],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The folders name their base models by relative paths."""
    monkeypatch.chdir(shutil.copytree(FORMAT_1, tmp_path / "copy"))


@pytest.mark.parametrize("task", COMMANDS)
def test_half_a_surrogate_pair_reaches_no_tokenizer(task):
    command, first, _, second, _, *model = COMMANDS[task]
    row = {first[2:]: "Al had 9 and won 4 \ud83d", second[2:]: "He has \ude00 13."}
    result = CliRunner().invoke(app, [command, "--file", "-", "--html", "a.html", *model], json.dumps(row))
    assert result.exit_code == 0 and json.loads(result.stdout)["expert"]


def check_one_line(arguments, cause):
    result = CliRunner().invoke(app, arguments)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1) and cause in result.stderr


@pytest.mark.parametrize(("task", "kind"), [("qa", QuestionAnswerer), ("nli", Verifier)])
def test_a_format_1_model_answers_as_it_did(task, kind):
    model = kind.from_pretrained(task, precision="fp32")
    for case in RESULTS[task]:
        expected = case["result"] | {"score": pytest.approx(case["result"]["score"], abs=2e-3)}
        result = model.predict(**case["texts"]).to_json()
        assert {key: result[key] for key in expected} == expected


def test_a_format_1_classifier_believes_as_it_did():
    beliefs = Believer("rules")([tuple(case["texts"].values()) for case in RESULTS["rules"]])
    assert beliefs == pytest.approx([case["result"] for case in RESULTS["rules"]], abs=2e-3)


@pytest.mark.parametrize(
    ("task", "file"),
    [
        *((task, f"{task}/{name}") for task in COMMANDS for name in sorted(os.listdir(FORMAT_1 / task))),
        ("qa", "bart/model.safetensors"),
        ("qa", "roberta/tokenizer.json"),
    ],
)
def test_a_truncated_file_gets_one_line(task, file):
    Path(file).write_bytes(Path(file).read_bytes()[:-20])
    check_one_line(COMMANDS[task], file if file.startswith(task) else Path(file).parent.name)


@pytest.mark.parametrize("task", COMMANDS)
def test_a_newer_format_gets_one_line(task):
    path = Path(task, "config.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 3}))
    check_one_line(COMMANDS[task], "has format 3")


@pytest.mark.parametrize("task", COMMANDS)
def test_newer_features_get_one_line(task):
    path = Path(task, "config.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"features_version": 99}))
    check_one_line(COMMANDS[task], "version 99 of the features")


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
@pytest.mark.parametrize("task", COMMANDS)
def test_cuda_without_a_gpu_gets_one_line(task):
    check_one_line([*COMMANDS[task], "--device", "cuda"], "no cuda device")


def test_a_missing_base_model_without_a_network_gets_one_line(tmp_path):
    with socket.socket() as deaf:
        # Bound and not listening, so that it refuses every connection.
        deaf.bind(("127.0.0.1", 0))
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path / "empty"),
        }
        command = [sys.executable, "-c", WITHOUT_WAITING, *COMMANDS["qa"][:-2]]
        ran = subprocess.run(
            command, env=os.environ | hub | {"NO_PROXY": "*"}, capture_output=True, text=True
        )
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1), ran.stderr
    assert "deepset/tinyroberta-squad2" in ran.stderr and "connect" in ran.stderr
