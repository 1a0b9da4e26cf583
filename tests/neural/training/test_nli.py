import json
import os
import shutil
import subprocess
import sys
import time

import pytest
import torch
from safetensors.torch import load_file
from typer.testing import CliRunner

import nspdsl
from nspdsl.batching import plan_batches
from nspdsl.cli.commands import app
from nspdsl.neural import Verifier, train_nli
from nspdsl.neural.training.accelerator import accelerating
from nspdsl.settings import LoopSettings, PartSettings


def configured(config, **parts):
    return config | {
        name: config[name] | value if isinstance(value, dict) else value for name, value in parts.items()
    }


def saved(config, folder):
    path = folder / "settings.json"
    path.write_text(json.dumps(config))
    return str(path)


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture(scope="module")
def trained(tiny_config, rows_file, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained") / "model"
    config = configured(tiny_config, decoder={"epochs": 40}, classifier={"epochs": 25, "learning_rate": 0.1})
    train_nli([rows_file], out, config=config, dev=rows_file, device="cpu")
    return out


def test_a_trained_model_writes_the_programs_it_was_taught(trained, rows):
    verdicts = Verifier.from_pretrained(trained).predict_batch(
        (row["premise"], row["hypothesis"]) for row in rows
    )
    assert [verdict.label for verdict in verdicts] == [row["label"] for row in rows]
    assert [verdict.e_program for verdict in verdicts] == [row.get("e_program", "NULL") for row in rows]
    assert [verdict.c_program for verdict in verdicts] == [row.get("c_program", "NULL") for row in rows]
    assert [verdict.expert for verdict in verdicts] == [
        "program" if "e_program" in row else "classifier" for row in rows
    ]


def test_the_classifier_is_loaded_only_when_needed(trained, rows):
    for expert, is_loaded in ("program", False), ("programs-first", True):
        verifier = Verifier.from_pretrained(trained, expert=expert)
        verifier.predict(premise=rows[0]["premise"], hypothesis=rows[0]["hypothesis"])
        assert ("classifier" in vars(verifier)) == is_loaded


def test_the_folder_holds_a_config_and_half_precision_adapters(trained):
    assert sorted(os.listdir(trained)) == ["classifier.safetensors", "config.json", "decoder.safetensors"]
    config = json.loads((trained / "config.json").read_text())
    assert config["format_version"] == 2
    assert "add(number, ...) -> number" in config["signatures"]
    assert not any(signature.startswith("mul") for signature in config["signatures"])
    assert config["training"][0]["command"] == "nspdsl train nli rows.jsonl --out model --dev rows.jsonl"
    assert json.loads((trained / "config.json").read_text())["features_version"] == 2
    weights = load_file(trained / "decoder.safetensors")
    assert all("lora" in name or name.startswith("pointer.") for name in weights)
    assert {weight.dtype for weight in weights.values()} == {torch.float16}


def test_the_papers_rule_picks_the_expert_with_the_better_development_score(trained, rows, tmp_path):
    pair = rows[0]["premise"], rows[0]["hypothesis"]
    assert Verifier.from_pretrained(trained, expert="development").predict(*pair).expert == "program"
    copy = shutil.copytree(trained, tmp_path / "copy")
    config = json.loads((copy / "config.json").read_text())
    config["development"] |= {"programs_only": 40, "classifier_only": 60}
    (copy / "config.json").write_text(json.dumps(config))
    assert Verifier.from_pretrained(copy, expert="development").predict(*pair).expert == "classifier"


def test_eval_reports_each_expert_and_writes_predictions(trained, rows, rows_file, tmp_path):
    result = invoke(
        "eval", "nli", rows_file, "--model", trained, "--json", "--predictions", tmp_path / "out.jsonl"
    )
    scores = json.loads(result.stdout)
    assert (scores["count"], scores["accuracy"], scores["programs_only"]) == (20, 100, 100)
    assert scores["classifier_only"] < 100
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["label"] for line in lines] == [row["label"] for row in rows]


def test_eval_on_two_labels_counts_contradiction_as_not_entailed(trained, rows, tmp_path):
    lines = [
        f"{row['premise']},{row['hypothesis']},{row['label'].replace('contradiction', 'neutral')}"
        for row in rows
    ]
    (tmp_path / "two.csv").write_text("\n".join(["premise,hypothesis,label", *lines]))
    result = invoke("eval", "nli", tmp_path / "two.csv", "--model", trained)
    assert result.stdout.splitlines()[1].split() == ["accuracy", "100.00"]


def test_verify_keeps_rows_in_order_and_goes_on_after_a_bad_one(trained, rows, tmp_path):
    lines = [
        rows[0] | {"id": "a"},
        {"id": "b", "premise": "Ann had 9."},
        rows[0] | {"hypothesis": " "},
        rows[1],
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, lines)))
    result = invoke("verify", "--file", tmp_path / "rows.jsonl", "--model", trained)
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert [(each.get("id"), each["label"], "error" in each) for each in answers] == [
        ("a", "entailment", False),
        ("b", None, True),
        (None, None, True),
        (None, "contradiction", False),
    ]
    assert answers[0]["bindings"] == {"M1": 9, "M2": 4, "N1": 13}


def test_folds_train_one_model_each_and_resume(tiny_config, rows_file, tmp_path):
    call = "eval", "nli", rows_file, "--folds", 4, "--max-folds", 2, "--out", tmp_path / "folds", "--json"
    first = invoke(*call, "--config", saved(tiny_config, tmp_path))
    scores = json.loads(first.stdout)
    assert [fold["count"] for fold in scores["folds"]] == [5, 5]
    assert scores["accuracy"] == sum(fold["accuracy"] for fold in scores["folds"]) / 2
    again = invoke(*call, "--config", saved(tiny_config, tmp_path))
    assert again.stdout == first.stdout
    assert "training the" in first.stderr
    assert "training the" not in again.stderr
    changed = invoke(*call, "--config", saved(configured(tiny_config, seed=1), tmp_path))
    assert "other data or settings" in changed.stderr


def test_folds_refuse_a_starting_model_that_saw_the_rows(trained, rows_file):
    result = invoke("eval", "nli", rows_file, "--folds", 2, "--model", trained)
    assert result.exit_code == 2
    assert "was trained on these rows" in result.stderr


def test_training_can_go_on_from_a_model(trained, rows_file, tmp_path):
    train_nli(
        [rows_file], tmp_path, config={"mixed_precision": "no", "decoder": {"epochs": 0}}, model=trained
    )
    for part in "decoder.safetensors", "classifier.safetensors":
        torch.testing.assert_close(load_file(tmp_path / part), load_file(trained / part))
    assert len(json.loads((tmp_path / "config.json").read_text())["training"]) == 2


def test_a_killed_run_resumes_to_the_same_weights(tiny_config, rows_file, tmp_path, capsys):
    config = configured(tiny_config, checkpoint_seconds=0, decoder={"epochs": 10, "dropout": 0.1})
    path, killed = saved(config, tmp_path), tmp_path / "killed"
    command = [sys.executable, "-m", "nspdsl", "train", "nli", rows_file, "--config", path, "--device", "cpu"]
    with subprocess.Popen([*command, "--out", killed], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (killed / "checkpoints" / "decoder.safetensors").exists():
            time.sleep(0.01)
        process.kill()
    assert not (killed / "config.json").exists()
    with pytest.raises(nspdsl.InputError, match="other data or settings"):
        train_nli([rows_file], killed, config=configured(config, seed=1), device="cpu")
    train_nli([rows_file], killed, config=path, device="cpu")
    assert "resuming after step" in capsys.readouterr().err
    train_nli([rows_file], tmp_path / "whole", config=path, device="cpu")
    resumed, whole = (load_file(folder / "decoder.safetensors") for folder in (killed, tmp_path / "whole"))
    torch.testing.assert_close(resumed, whole, rtol=0, atol=0)


def test_rows_whose_programs_miss_their_label_are_reported(tiny_config, rows, tmp_path, capsys):
    (tmp_path / "rows.json").write_text(json.dumps([rows[0], rows[0] | {"id": "odd", "e_program": "M1=N1"}]))
    train_nli([tmp_path / "rows.json"], tmp_path / "model", config=tiny_config, device="cpu")
    assert "row odd: M1=N1 and add(M1,M2)!=N1 give neutral, not entailment" in capsys.readouterr().err


def test_training_never_overwrites_a_model(trained, rows_file):
    result = invoke("train", "nli", rows_file, "--out", trained)
    assert result.exit_code == 2
    assert "already holds a model" in result.stderr


@pytest.mark.parametrize(
    ("file", "damage", "cause"),
    [
        ("decoder.safetensors", lambda data: data[:-100], "can't read the weights"),
        ("config.json", lambda data: data[:50], "can't read the model's"),
        (
            "config.json",
            lambda data: data.replace(b'"format_version": 2', b'"format_version": 9'),
            "format 9",
        ),
        ("config.json", lambda data: data.replace(b'"rank": 16', b'"rank": 4'), "don't fit the base model"),
        ("config.json", lambda data: data.replace(b"add(", b"plus("), "which the language lacks"),
    ],
)
def test_a_damaged_folder_gets_one_line(trained, tmp_path, file, damage, cause):
    copy = shutil.copytree(trained, tmp_path / "copy")
    (copy / file).write_bytes(damage((copy / file).read_bytes()))
    result = invoke("verify", "--premise", "1", "--hypothesis", "2", "--model", copy)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


def test_each_epoch_has_every_example_once():
    batches = plan_batches(list(range(50)), PartSettings("", epochs=2.5, batch_size=8), seed=3)
    seen = [index for batch in batches for index in batch]
    assert sorted(seen[:50]) == sorted(seen[50:100]) == list(range(50))
    assert len(set(seen[100:])) == len(seen[100:]) == 25
    assert max(map(len, batches)) == 8


def test_verify_and_eval_write_pages(trained, rows, tmp_path):
    page, file = tmp_path / "page.html", tmp_path / "rows.json"
    texts = "--premise", rows[1]["premise"], "--hypothesis", rows[1]["hypothesis"]
    assert invoke("verify", *texts, "--model", trained, "--html", page).stdout.startswith("contradiction")
    assert 'class="region refuted"' in page.read_text() and "<b>13</b>" in page.read_text()
    file.write_text(json.dumps([rows[1], rows[0] | {"label": "NEUTRAL"}]))
    assert invoke("eval", "nli", file, "--model", trained, "--html", page).exit_code == 0
    assert page.read_text().count("<details") == 1 and "said entailment; expected neutral" in page.read_text()


def test_one_process_can_train_in_one_precision_and_then_another():
    for precision in "bf16", "no":
        with accelerating(LoopSettings(mixed_precision=precision), "cpu") as accelerator:
            assert accelerator.mixed_precision == precision
