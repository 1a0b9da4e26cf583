"""Downloads, against a hub on loopback that serves the tiny models and notes every request."""

import hashlib
import io
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import transformers
from huggingface_hub import close_session, constants
from rich.filesize import decimal
from safetensors.torch import load, save
from typer.testing import CliRunner

from nspdsl import InputError
from nspdsl.cli.commands import app
from nspdsl.neural import Believer, QuestionAnswerer, Verifier, train_nli, train_qa, train_rules
from nspdsl.neural.runtime.folder import ModelFolder
from nspdsl.neural.runtime.pretrained import Pretrained

FORMAT_1 = Path(__file__).parents[2] / "cases" / "format-1"
RESULTS = json.loads((FORMAT_1 / "results.json").read_text())
FIRST, SECOND = "1" * 40, "2" * 40
PROVE = ["prove", "--context", "Al is red.", "--claim", "Al is red.", "--model"]
RULES = {"rounds": 1, "curriculum": 0, "mixed_precision": "no"}


def files_of(name):
    return {file.name: file.read_bytes() for file in (FORMAT_1 / name).iterdir()}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append(self.path)
        pattern = r"(?:/api/models)?/(tiny/\w+)(?:/(revision|tree|resolve)/(\w+)/?([^?]*))?.*"
        name, route, revision, file = (
            found.groups() if (found := re.fullmatch(pattern, self.path)) else [""] * 4
        )
        if name not in hub.models:
            return self.reply(404, b"", {"X-Error-Code": "RepoNotFound"})
        commit = list(hub.models[name])[-1] if revision in (None, "main") else revision
        if not (files := hub.models[name].get(commit)):
            return self.reply(404, b"", {"X-Error-Code": "RevisionNotFound"})
        if route == "resolve" and file not in files:
            return self.reply(404, b"", {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit})
        if route == "resolve":
            headers = {"X-Repo-Commit": commit, "ETag": hashlib.sha256(files[file]).hexdigest()}
            return self.reply(200, files[file], headers, is_cut=file == hub.cut)
        tree = [
            {"type": "file", "path": path, "size": len(data), "oid": commit} for path, data in files.items()
        ]
        return self.reply(
            200, json.dumps(tree if route == "tree" else {"id": name, "sha": commit}).encode(), {}
        )

    do_HEAD = do_GET

    def reply(self, status, body, headers, is_cut=False):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2] if is_cut else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """`models` has each name's files by commit, the last of which is its main branch."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.models = {f"tiny/{name}": {FIRST: files_of(name)} for name in ("bart", "roberta")}
        server.requests, server.cut = [], None
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        # The hub's client sleeps between its tries.
        monkeypatch.setattr(time, "sleep", lambda _: None)
        monkeypatch.chdir(tmp_path)
        close_session()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
        close_session()


def over_the_hub(task, revision=None):
    """A copy of a folder of format 1, whose base models are on the hub."""
    path = Path(shutil.copytree(FORMAT_1 / task, task, dirs_exist_ok=True), "config.json")
    config = json.loads(path.read_text())
    for part, name in config["base_models"].items():
        config["settings"][part] |= {"base_model": f"tiny/{name}"} | (
            {"revision": revision} if revision else {}
        )
    path.write_text(json.dumps(config))
    return task


def change_upstream(hub):
    for commits in hub.models.values():
        weights = {name: -weight for name, weight in load(commits[FIRST]["model.safetensors"]).items()}
        commits[SECOND] = commits[FIRST] | {"model.safetensors": save(weights)}


def believes_as_it_did(model):
    beliefs = Believer(model)([tuple(case["texts"].values()) for case in RESULTS["rules"]])
    return beliefs == pytest.approx([case["result"] for case in RESULTS["rules"]], abs=2e-3)


def revisions(folder):
    config = json.loads(Path(folder, "config.json").read_text())
    return {part: config["settings"][part]["revision"] for part in config["base_models"]}


def rows_file(row):
    Path("rows.json").write_text(json.dumps([row]))
    return ["rows.json"]


@pytest.mark.parametrize("revision", [FIRST, None])
def test_what_is_cached_costs_no_request(hub, revision, capsys):
    def load_all():
        QuestionAnswerer.from_pretrained(over_the_hub("qa", revision))
        Verifier.from_pretrained(over_the_hub("nli", revision)).classify([("1", "2")])
        assert believes_as_it_did(over_the_hub("rules", revision))
        return capsys.readouterr().err

    assert load_all().count("downloading") == 2 and hub.requests
    hub.requests.clear()
    assert (load_all(), hub.requests) == ("", [])


def test_a_new_process_makes_no_request_either(hub, tmp_path):
    QuestionAnswerer.from_pretrained(over_the_hub("qa", FIRST))
    hub.requests.clear()
    places = {
        "HF_ENDPOINT": constants.ENDPOINT,
        "HF_HUB_CACHE": constants.HF_HUB_CACHE,
        "HF_HOME": str(tmp_path),
        "HF_HUB_OFFLINE": "0",
    }
    command = [
        sys.executable,
        "-m",
        "nspdsl",
        "ask",
        "--passage",
        "1",
        "--question",
        "Who?",
        "--model",
        "qa",
        "--json",
    ]
    ran = subprocess.run(command, env=os.environ | places, capture_output=True, text=True)
    assert "answer" in json.loads(ran.stdout)
    assert (ran.stderr, hub.requests) == ("", [])


def test_a_model_that_was_downloaded_by_its_commit_serves_a_folder_without_one(hub):
    Believer(over_the_hub("rules", FIRST))
    hub.requests.clear()
    assert believes_as_it_did(over_the_hub("rules")) and not hub.requests


def test_a_download_says_what_and_how_large_and_takes_only_what_is_needed(hub, capsys):
    files = hub.models["tiny/roberta"][FIRST]
    size = sum(len(data) for name, data in files.items() if name != "config.json")
    files |= dict.fromkeys(["pytorch_model.bin", "tf_model.h5", "modeling.py", "README.md"], b"0" * 50_000)
    Believer(over_the_hub("rules", FIRST))
    assert capsys.readouterr() == (
        "",
        f"downloading tiny/roberta ({decimal(size)}) from Hugging Face, at 1111111\n",
    )
    assert {path.rpartition("/")[2] for path in hub.requests if "/resolve/" in path} == set(
        files_of("roberta")
    )


@pytest.mark.parametrize("file", files_of("roberta"))
def test_a_cut_download_gets_one_line_and_the_next_run_completes_it(hub, file, caplog):
    hub.cut = file
    result = CliRunner().invoke(app, [*PROVE, over_the_hub("rules", FIRST)])
    [line] = [line for line in result.stderr.splitlines() if not line.startswith("downloading")]
    assert result.exit_code == 2 and line.startswith("error: can't download tiny/roberta: ")
    assert not caplog.records
    hub.cut = None
    assert believes_as_it_did("rules")
    assert {path.name for path in Path("cache").glob("*/snapshots/*/*")} == set(files_of("roberta"))


def test_a_model_in_shards_is_whole_only_with_every_one(hub):
    transformers.AutoModel.from_pretrained(FORMAT_1 / "roberta").save_pretrained(
        "shards", max_shard_size="20KB"
    )
    files = hub.models["tiny/roberta"][FIRST]
    del files["model.safetensors"]
    files |= {file.name: file.read_bytes() for file in sorted(Path("shards").glob("model*"))}
    hub.cut = max(name for name in files if name.startswith("model-"))
    with pytest.raises(InputError, match="can't download"):
        Believer(over_the_hub("rules"))
    hub.cut = None
    assert believes_as_it_did("rules")


def test_a_change_upstream_changes_no_answer(hub):
    change_upstream(hub)
    assert not believes_as_it_did(over_the_hub("rules"))
    assert believes_as_it_did(over_the_hub("rules", FIRST))


def test_training_records_the_revision_and_training_on_keeps_it(hub):
    rows = rows_file({"context": "Al is red.", "claim": "Al is red."})
    afresh = RULES | {"classifier": {"base_model": "tiny/roberta"}}
    train_rules(rows, "first", config=afresh)
    change_upstream(hub)
    shutil.rmtree("cache")
    train_rules(rows, "later", config=afresh)
    train_rules(rows, "further", config=afresh, model="first")
    train_rules(rows, "chosen", config=RULES | {"classifier": afresh["classifier"] | {"revision": FIRST}})
    hub.models["tiny/other"] = {SECOND: files_of("roberta")}
    train_rules(rows, "moved", config=RULES | {"classifier": {"base_model": "tiny/other"}}, model="first")
    found = [revisions(name)["classifier"] for name in ("first", "later", "further", "chosen", "moved")]
    assert found == [FIRST, SECOND, FIRST, FIRST, SECOND]
    assert ModelFolder.open("first", "rules").config["base_models"] == {"classifier": "tiny/roberta"}


def test_an_untrained_part_is_pinned_and_an_answerer_keeps_its_verifiers_revision(hub):
    decoder, encoder = {"base_model": "tiny/bart", "epochs": 1}, {"base_model": "tiny/roberta"}
    rows = rows_file({"premise": "Al had 9 and lost 5.", "hypothesis": "He has 4.", "label": "entailment"})
    train_nli(rows, "verifier", config={"decoder": decoder, "classifier": encoder})
    assert revisions("verifier") == {"decoder": FIRST, "classifier": FIRST}
    assert not any("roberta" in path and "safetensors" in path for path in hub.requests)
    change_upstream(hub)
    shutil.rmtree("cache")
    rows = rows_file({"passage": "Al had 9 and lost 5.", "question": "How many are left?", "answer": 4})
    train_qa(rows, "answerer", config={"verifier": "verifier", "decoder": decoder, "predictors": encoder})
    assert revisions("answerer") == {"decoder": FIRST, "predictors": SECOND}


def test_a_model_folder_on_the_hub_is_announced_and_then_cached(hub, capsys):
    hub.models["tiny/rules"] = {
        FIRST: {f.name: f.read_bytes() for f in Path(over_the_hub("rules")).iterdir()}
    }
    assert believes_as_it_did("tiny/rules") and "downloading tiny/rules (" in capsys.readouterr().err
    hub.requests.clear()
    assert believes_as_it_did("tiny/rules") and not hub.requests


def test_an_unknown_name_or_revision_gets_one_line(hub):
    with pytest.raises(InputError, match="tiny/none is neither a folder nor a model on the hub"):
        Believer("tiny/none")
    with pytest.raises(InputError, match=f"the hub has no revision {SECOND} of tiny/roberta"):
        Believer(over_the_hub("rules", SECOND))


@pytest.mark.parametrize("task", ["qa", "nli"])
def test_the_shipped_models_pin_their_base_models(task):
    assert all(
        re.fullmatch("[0-9a-f]{40}", each) for each in revisions(ModelFolder.open(None, task).path).values()
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}},
        {"model_type": "vit", "auto_map": {"AutoModelForSequenceClassification": "own.Model"}},
    ],
)
def test_a_models_own_code_is_refused_without_a_question(hub, changes, monkeypatch, capsys):
    files = hub.models["tiny/roberta"][FIRST]
    files["config.json"] = json.dumps(json.loads(files["config.json"]) | changes).encode()
    monkeypatch.setattr("sys.stdin", rows := io.StringIO("n\nthe next row\n"))
    with pytest.raises(InputError, match="needs code of its own"):
        Believer("tiny/roberta", true_label="0")
    assert (rows.tell(), capsys.readouterr().out) == (0, "")


def test_no_kernels_are_fetched_even_if_the_config_names_some(hub, monkeypatch):
    files, asked = hub.models["tiny/roberta"][FIRST], []
    files["config.json"] = json.dumps(
        json.loads(files["config.json"]) | {"attn_implementation": "tiny/kernel"}
    ).encode()
    monkeypatch.setattr(
        transformers.PreTrainedModel, "set_use_kernels", lambda _, used, *__: asked.append(used)
    )
    base = Pretrained("tiny/roberta")
    assert base.model(transformers.AutoModel, base.config()).config._attn_implementation == "sdpa"
    assert asked == [False] and not any("kernel" in path for path in hub.requests)
