import json
import os
import shutil

import pytest
import torch
from huggingface_hub import constants

import nspdsl
from nspdsl.neural import train_qa
from nspdsl.neural.runtime import folder, precision
from nspdsl.neural.writers.decoder import DecoderWriter
from nspdsl.settings import DecoderSettings, updated

pytestmark = pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="int8 needs AVX2")
ROW = {"passage": "Ann had 9 pens, and lost 4.", "question": "How many are left?"}


@pytest.fixture(scope="module")
def trained(wide_bart, tiny_config, tmp_path_factory):
    """Two models with other weights."""
    out = tmp_path_factory.mktemp("rounded")
    (out / "rows.jsonl").write_text(json.dumps(ROW | {"answer": 5}))
    for epochs in 2, 3:
        config = {
            "decoder": {"base_model": wide_bart, "epochs": epochs, "max_program_tokens": 12},
            "predictors": {"base_model": tiny_config["classifier"]["base_model"], "epochs": 0},
            "gate": {"held_out": 0},
        }
        train_qa([out / "rows.jsonl"], out / str(epochs), config=config, device="cpu")
    return out / "2", out / "3"


@pytest.fixture
def cache(trained, tmp_path, monkeypatch):
    shutil.copytree(trained[0], tmp_path / "shipped" / "qa")
    monkeypatch.setattr(folder, "_SHIPPED", tmp_path / "shipped")
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return tmp_path / "assets"


def drafts(model=None):
    opened = folder.ModelFolder.open(model, "qa")
    settings = updated(DecoderSettings(), opened.config["settings"]["decoder"])
    writer = DecoderWriter(opened, settings, nspdsl.Language(), torch.device("cpu"), "int8")
    return writer.write([nspdsl.prepare(**ROW)])


def test_the_second_start_rounds_nothing_and_writes_the_same(cache, trained, monkeypatch):
    own = drafts(trained[0])
    assert not cache.exists()
    assert drafts() == own
    monkeypatch.delattr(precision, "_rounded")
    assert drafts() == own


def test_new_weights_are_rounded_anew_and_only_the_last_others_stay(cache, trained):
    old = drafts()
    (killed := cache / "nspdsl" / "decoder" / "killed.partial").touch()
    os.utime(killed, (0, 0))
    shutil.copytree(trained[1], cache.parent / "shipped" / "qa", dirs_exist_ok=True)
    assert drafts() == drafts(trained[1]) != old
    assert [file.suffix for file in killed.parent.iterdir()] == [".safetensors"] * 2


def test_a_cut_file_is_written_again(cache):
    expected = drafts()
    [file] = cache.rglob("*.safetensors")
    whole = file.read_bytes()
    file.write_bytes(whole[:-1000])
    assert (drafts(), file.stat().st_size) == (expected, len(whole))


def test_a_cache_that_cannot_be_written_changes_no_result(cache, trained):
    cache.write_text("a file where the folder should be")
    assert drafts() == drafts(trained[0])
