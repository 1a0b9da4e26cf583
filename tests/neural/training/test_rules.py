import json

import pytest
import torch
from safetensors.torch import load_file
from typer.testing import CliRunner

from nspdsl import InputError
from nspdsl.cli.commands import app
from nspdsl.neural import Believer, train_rules
from nspdsl.neural.models.rule_classifier import RuleClassifier
from nspdsl.settings import RuleClassifierSettings

NAMES = "Al", "Bo", "Cy", "Di", "Ed", "Flo"
ROWS = [
    {"context": f"{name} is red. Red things are big.", "claim": f"{name} is {claim}."}
    for name in NAMES
    for claim in ("red", "not red", "big", "not big")
]


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "rows.json"
    path.write_text(json.dumps(ROWS))
    return path


@pytest.fixture(scope="module")
def config(tiny_config):
    part = {"base_model": tiny_config["classifier"]["base_model"], "epochs": 30, "learning_rate": 0.03}
    return {"mixed_precision": "no", "rounds": 8, "patience": 2, "keep_rounds": True, "classifier": part}


@pytest.fixture(scope="module")
def trained(config, file, tmp_path_factory):
    out = tmp_path_factory.mktemp("classifier")
    train_rules([file], out, config=config)
    return out


def test_a_classifier_learns_the_provers_labels(trained, file):
    scores = json.loads(invoke("eval", "rules", file, "--model", trained, "--json").stdout)
    assert (scores["count"], scores["accuracy"], scores["prover"]) == (24, 100, 100)
    assert scores["by_depth"]["1"]["by_label"]["false"]["count"] == 6


def test_beliefs_in_bf16_are_near_those_in_fp32(trained):
    pairs = [tuple(row.values()) for row in ROWS]
    exact, rounded = (Believer(trained / "round-2", bf16=bf16)(pairs) for bf16 in (False, True))
    assert exact != rounded == pytest.approx(exact, abs=0.02)


def test_training_stops_early_and_keeps_the_best_round(trained):
    by_round = json.loads((trained / "config.json").read_text())["development"]["by_round"]
    best = 4 + by_round[3:].index(max(by_round[3:]))
    assert len(by_round) == best + 2 < 11
    kept, same, last = (
        (folder / "classifier.safetensors").read_bytes()
        for folder in (trained, trained / f"round-{best}", trained / f"round-{best + 2}")
    )
    assert kept == same != last


def test_rules_and_their_negations_are_added_unless_turned_off(config, file, trained, tmp_path):
    train_rules([file], tmp_path, config=config | {"rules": False, "rounds": 1, "curriculum": 0})
    with_rules, without = (json.loads((each / "config.json").read_text()) for each in (trained, tmp_path))
    assert (with_rules["training"][0]["rows"], without["training"][0]["rows"]) == (30, 20)


def test_excerpts_make_a_round_of_their_own(config, file, tmp_path, monkeypatch):
    forward, lengths = RuleClassifier.forward, []

    def watched(self, rows):
        # The last batch is scored once more, without gradients.
        if torch.is_grad_enabled():
            lengths.append({len(row.labels) for row in rows})
        return forward(self, rows)

    monkeypatch.setattr(RuleClassifier, "forward", watched)
    changes = {
        "excerpts": 1,
        "curriculum": 0,
        "rounds": 1,
        "classifier": config["classifier"] | {"epochs": 1},
    }
    train_rules([file], tmp_path, config=config | changes)
    assert lengths == [{1}, {6}]
    assert len(json.loads((tmp_path / "config.json").read_text())["development"]["by_round"]) == 2


def test_later_rounds_keep_the_precision(config, file, tmp_path, monkeypatch):
    forward, seen = RuleClassifier.forward, []

    def watched(self, rows):
        if torch.is_grad_enabled():
            seen.append(torch.is_autocast_enabled("cpu"))
        return forward(self, rows)

    monkeypatch.setattr(RuleClassifier, "forward", watched)
    changes = {"mixed_precision": "bf16", "rounds": 1, "classifier": config["classifier"] | {"epochs": 1}}
    train_rules([file], tmp_path, config=config | changes, device="cpu")
    assert seen == [True] * 4


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("precision", ["bf16", "fp16"])
def test_a_classifier_trained_on_a_gpu_believes_alike_there_and_on_the_cpu(config, file, tmp_path, precision):
    train_rules([file], tmp_path, config=config | {"mixed_precision": precision}, device="cuda")
    pairs = [tuple(row.values()) for row in ROWS]
    there, here = (Believer(tmp_path, device=device)(pairs) for device in ("cuda", "cpu"))
    assert there == pytest.approx(here, abs=1e-3)
    assert [each > 0.5 for each in there] == ["not" not in row["claim"] for row in ROWS]


def test_two_processes_stay_in_step_over_the_rounds(config, file, tmp_path, train_on_two_processes):
    part = config["classifier"] | {"epochs": 2, "learning_rate": 0.01}
    settings = config | {"rounds": 2, "curriculum": 0, "classifier": part}
    train_rules([file], tmp_path / "one", config=settings, device="cpu")
    train_on_two_processes("rules", file, settings, tmp_path / "two")
    files = [
        tmp_path / each / "classifier.safetensors" for each in ("one/round-1", "one/round-2", "two/round-2")
    ]
    before, one, two = (
        torch.cat([each.flatten().float() for each in load_file(file).values()]) for file in files
    )
    assert (one - two).abs().mean() < 0.1 * (one - before).abs().mean()


@pytest.mark.parametrize("shared_context", [True, False])
def test_a_belief_does_not_depend_on_the_claims_beside_it(config, shared_context):
    torch.manual_seed(0)
    settings = RuleClassifierSettings(config["classifier"]["base_model"], shared_context=shared_context)
    classifier, pairs = RuleClassifier(settings).eval(), [tuple(row.values()) for row in ROWS[:6]]
    pairs.append(("A longer context, with </s> in it, pads the others.", "Al is red."))
    together = classifier.beliefs(pairs)
    assert together == pytest.approx([classifier.beliefs([pair])[0] for pair in pairs], abs=1e-5)
    assert len({round(each, 5) for each in together}) == len(pairs)


def test_a_row_that_is_too_long_is_refused_before_training(config, tmp_path):
    (tmp_path / "long.csv").write_text(f"context,claim\n{'Al is red. ' * 200},Al is red.\n")
    with pytest.raises(InputError, match="reads at most 51"):
        train_rules([tmp_path / "long.csv"], tmp_path / "out", config=config)
    assert not (tmp_path / "out").exists()
