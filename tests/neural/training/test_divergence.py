import json
import shutil
from pathlib import Path

import pytest
import torch
from typer.testing import CliRunner

from nspdsl import InputError
from nspdsl.cli.commands import app
from nspdsl.neural import Verifier
from nspdsl.neural.runtime.folder import read_tensors, write_tensors
from nspdsl.neural.training.accelerator import accelerating
from nspdsl.neural.training.loop import train
from nspdsl.settings import LoopSettings, PartSettings

FORMAT_1 = Path(__file__).parents[2] / "cases" / "format-1"
BART, ROBERTA = ({"base_model": str(FORMAT_1 / name)} for name in ("bart", "roberta"))
ROWS = {
    "qa": [{"passage": f"Al had {n} and lost 5.", "question": "How many?", "answer": n - 5} for n in (7, 9)],
    "nli": [{"premise": "Al had 9 and lost 5.", "hypothesis": "He has 4.", "label": "entailment"}],
    "rules": [{"context": "Al is red.", "claim": claim} for claim in ("Al is red.", "Al is big.")],
}
PARTS = {
    "qa": {"decoder": BART, "predictors": ROBERTA},
    "nli": {"decoder": BART, "classifier": ROBERTA},
    "rules": {"classifier": ROBERTA},
}


@pytest.mark.parametrize(("rate", "epochs"), [(1e30, 1), (5e4, 4)])
@pytest.mark.parametrize(("task", "part"), [(task, part) for task in PARTS for part in PARTS[task]])
def test_a_run_that_diverges_says_so_and_writes_no_model(task, part, rate, epochs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = PARTS[task] | {part: PARTS[task][part] | {"learning_rate": rate, "epochs": epochs}}
    Path("config.json").write_text(json.dumps(config | {"mixed_precision": "no"}))
    Path("rows.json").write_text(json.dumps(ROWS[task]))
    result = CliRunner().invoke(app, ["train", task, "rows.json", "--config", "config.json", "--out", "out"])
    last = result.stderr.splitlines()[-1]
    assert result.exit_code == 2
    assert last.startswith(f"error: training the {part}") and "diverged" in last and "learning_rate" in last
    assert not Path("out/config.json").exists()


class Cliff(torch.nn.Module):
    """Each step takes about 1 from the weight, and below -2.5 the loss is NaN."""

    def __init__(self):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.zeros(1))

    def forward(self, batch):
        return self.weight + 0 * (self.weight.detach() + 2.5).log()


def test_the_checkpoint_that_stays_has_the_last_weights_with_a_sound_loss(tmp_path):
    part = PartSettings("", epochs=10, learning_rate=1, warmup=0, weight_decay=0, optimizer="adamw")
    loop, path = LoopSettings(mixed_precision="no", checkpoint_seconds=0), tmp_path / "part.safetensors"
    for _ in "first", "resumed":
        with (
            accelerating(loop, "cpu") as accelerator,
            pytest.raises(InputError, match=r"after step 3 of 10: the loss is nan.*checkpoint, of step 2"),
        ):
            train(Cliff(), ["row"], part, loop, accelerator, path, "")
        tensors, metadata = read_tensors(path)
        assert (metadata["step"], tensors["weight"].item()) == ("2", pytest.approx(-2, abs=1e-3))


def test_a_folder_with_weights_that_are_not_finite_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FORMAT_1, tmp_path / "copy"))
    weights, _ = read_tensors(Path("nli/decoder.safetensors"))
    weights["pointer.key.bias"][0] = torch.nan
    write_tensors(Path("nli/decoder.safetensors"), weights)
    with pytest.raises(InputError, match="its training diverged"):
        Verifier.from_pretrained("nli")
