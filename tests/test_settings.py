from pathlib import Path

import pytest

import nspdsl
from nspdsl.settings import NliSettings, QaSettings, RulesSettings, read_config, updated

CONFIGS = sorted((Path(__file__).parents[1] / "neural" / "configs").glob("*.toml"))


def test_a_config_changes_only_what_it_names(tmp_path):
    (tmp_path / "a.toml").write_text("\ufeffseed = 3\r\n[decoder]\r\nepochs = 2\r\n", encoding="utf-8")
    settings = updated(NliSettings(), read_config(tmp_path / "a.toml"))
    assert (settings.seed, settings.decoder.epochs) == (3, 2.0)
    assert settings.decoder.rank == NliSettings().decoder.rank


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"decoder": {"epoch": 1}}, "unknown setting decoder.epoch: the settings there are .*epochs"),
        ({"decoder": {"batch_size": 0}}, "decoder.batch_size is 0: .* greater than 0"),
        ({"decoder": {"rank": 1.5}}, "decoder.rank is 1.5: .* integer"),
        ({"decoder": {"dropout": 2}}, "decoder.dropout is 2: .* equal to 1"),
        ({"decoder": {"epochs": True}}, "decoder.epochs is True: .* number"),
        ({"decoder": 3}, "decoder is 3: .* dictionary"),
        ({"mixed_precision": "fp8"}, "mixed_precision is 'fp8': .* 'auto'"),
        ({"decoder": {"learning_rate": float("nan")}}, "learning_rate is nan: .* finite"),
    ],
)
def test_a_bad_setting_is_named(changes, cause):
    with pytest.raises(nspdsl.InputError, match=cause):
        updated(NliSettings(), changes)


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.stem)
def test_a_shipped_config_is_valid_for_its_task(path):
    defaults = {"nli": NliSettings, "qa": QaSettings, "rules": RulesSettings}[path.stem.partition("-")[0]]()
    assert updated(defaults, read_config(path)) != defaults
