import json

import pytest
from typer.testing import CliRunner

from nspdsl.cli.commands import app
from nspdsl.errors import InputError
from nspdsl.neural import Believer

CONTEXT = "Al is red. Red things are big. Big things are slow."


@pytest.fixture(scope="module")
def classifier(tiny_config):
    return tiny_config["classifier"]["base_model"]


def test_the_true_label_is_found_by_name_or_index(classifier):
    found, by_index, *others = (
        Believer(classifier, true_label=label)([(CONTEXT, "Al is big.")])[0]
        for label in (None, "2", "neutral", "0")
    )
    assert found == by_index == pytest.approx(1 - sum(others), abs=1e-5)
    with pytest.raises(InputError, match="CONTRADICTION, NEUTRAL, ENTAILMENT"):
        Believer(classifier, true_label="sure")


def test_a_model_without_a_head_is_refused(tiny_config):
    with pytest.raises(InputError, match="no classifier"):
        Believer(tiny_config["decoder"]["base_model"])


def test_probe_reports_each_hop_and_compares_models(classifier, tmp_path):
    (tmp_path / "rows.csv").write_text(f"context,claim,label\n{CONTEXT},Al is slow.,TRUE\n")
    command = ["probe", str(tmp_path / "rows.csv"), "--model", classifier]
    one = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert one["steps"] == {"1": 1, "2": 1} and one["kl"]["2"] > 0
    both = CliRunner().invoke(
        app, [*command, "--model", f"{classifier}/.", "--plot", str(tmp_path / "plot.svg")]
    )
    assert both.stdout.count("KL-2") == 2 and (tmp_path / "plot.svg").read_text().count("<polyline") == 4


@pytest.mark.parametrize(
    ("flags", "cause"), [(["--model", "./absent"], "absent"), (["--plot", "plot.png"], "plot.svg")]
)
def test_a_bad_option_is_refused_before_any_probing(classifier, tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.csv").write_text(f"context,claim\n{CONTEXT},Al is slow.\n")
    result = CliRunner().invoke(app, ["probe", "rows.csv", "--model", classifier, *flags])
    assert result.exit_code == 2 and cause in result.stderr and "probing" not in result.stderr


def test_prove_says_whether_the_prover_or_the_classifier_answered(classifier):
    def prove(context):
        command = ["prove", "--context", context, "--claim", "Al is slow.", "--model", classifier, "--json"]
        return json.loads(CliRunner().invoke(app, command).stdout)

    proved, guessed = prove(CONTEXT), prove("Al tends to be rather slow.")
    assert (proved["expert"], proved["depth"]) == ("prover", 2)
    assert (guessed["expert"], guessed["proof"]) == ("classifier", None) and "rather slow" in guessed[
        "reason"
    ]
