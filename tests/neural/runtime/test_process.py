"""A library call leaves the caller's process as it was."""

import ctypes
import gc
import json
import logging
import platform
import random
from pathlib import Path
from unittest.mock import Mock

import numpy
import pytest
import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState, GradientState, PartialState
from huggingface_hub.utils import are_progress_bars_disabled, disable_progress_bars
from safetensors.torch import load_file
from transformers.utils import logging as transformers_logging
from typer.testing import CliRunner

from nspdsl import InputError, neural
from nspdsl.cli.commands import app
from nspdsl.data.nli import read_nli

FORMAT_1 = Path(__file__).parents[2] / "cases" / "format-1"
ROW = {
    "passage": "Al had 9 and lost 5.",
    "question": "How many are left?",
    "answer": 4,
    "claim": "Al is red.",
}
ROW |= {"premise": ROW["passage"], "hypothesis": "He has 4.", "context": "Al is red."}
STATES = AcceleratorState, GradientState, PartialState
DECODER = {"decoder": {"epochs": 2, "dropout": 0.1}}


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(FORMAT_1)
    for name, label in ("rows", {}), ("claims", {"label": "entailment"}):
        (tmp_path / f"{name}.json").write_text(json.dumps([ROW | label] * 2))
    return tmp_path


@pytest.fixture
def libc(monkeypatch):
    monkeypatch.setattr(ctypes.CDLL, "mallopt", mallopt := Mock(), raising=False)
    monkeypatch.delenv("MALLOC_TRIM_THRESHOLD_", raising=False)
    return mallopt


def process_state():
    return {
        "random": (random.getstate(), repr(numpy.random.get_state()), torch.get_rng_state().tolist()),
        "accelerate": [dict(each._shared_state) for each in STATES],
        "bars": [are_progress_bars_disabled(name) for name in (None, "mine")],
        "transformers' bars": type(transformers_logging.tqdm([], disable=True)),
        "levels": [logging.getLogger(name).level for name in (None, "transformers", "huggingface_hub")],
        "precision": (torch.backends.mkldnn.matmul.fp32_precision, torch.is_grad_enabled()),
        "frozen": gc.get_freeze_count() > 10_000,
    }


def diverge(files):
    with pytest.raises(InputError, match="diverged"):
        neural.train_rules(
            [files / "rows.json"],
            files,
            model="rules",
            config={"classifier": {"learning_rate": 1e30, "epochs": 1}},
        )


CALLS = {
    "ask": lambda _: neural.QuestionAnswerer.from_pretrained("qa").predict("Al had 9.", "How many?"),
    "verify": lambda _: neural.Verifier.from_pretrained("nli", expert="classifier").predict("1", "2"),
    "believe": lambda _: neural.Believer("rules")([("Al is red.", "Al is big.")]),
    "train qa": lambda files: neural.train_qa([files / "rows.json"], files, model="qa", config=DECODER),
    "train nli": lambda files: neural.train_nli([files / "claims.json"], files, model="nli", config=DECODER),
    "train rules": lambda files: neural.train_rules([files / "rows.json"], files, model="rules"),
    "folds": lambda files: neural.cross_validate(
        read_nli(files / "claims.json"), 2, max_folds=1, model="nli", config=DECODER
    ),
    "a failure": diverge,
}


@pytest.mark.parametrize("call", CALLS)
def test_a_library_call_leaves_the_process_as_it_was(call, files, libc, request):
    for each in STATES:
        request.addfinalizer(each._shared_state.clear)
    request.addfinalizer(gc.unfreeze)
    own = Accelerator(cpu=True, gradient_accumulation_steps=3)
    gc.freeze()
    with disable_progress_bars("mine"):
        before = process_state()
        CALLS[call](files)
        assert process_state() == before
    assert (own.gradient_accumulation_steps, own.mixed_precision) == (3, "no")
    assert not libc.called


def test_the_callers_seed_changes_no_weight(files):
    for seed in 1, 2:
        torch.manual_seed(seed)
        config = {
            "decoder": DECODER["decoder"] | {"base_model": "bart"},
            "classifier": {"base_model": "roberta"},
        }
        neural.train_nli([files / "claims.json"], files / str(seed), config=config)
    torch.testing.assert_close(
        *(load_file(files / name / "decoder.safetensors") for name in "12"), rtol=0, atol=0
    )
    assert not any(each._shared_state for each in STATES)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="the settings are glibc's")
def test_the_command_line_keeps_freed_memory(files, libc):
    result = CliRunner().invoke(app, ["ask", "--passage", "Al had 9.", "--question", "Who?", "--model", "qa"])
    assert result.exit_code != 2
    assert [call.args for call in libc.call_args_list[:2]] == [(-3, 32 * 2**20), (-1, 512 * 2**20)]
