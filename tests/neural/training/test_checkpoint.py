import pytest
import torch

from nspdsl import InputError
from nspdsl.neural.runtime.folder import read_tensors, write_tensors
from nspdsl.neural.training.checkpoint import Checkpoint


def test_a_checkpoint_from_another_version_gets_one_line(tmp_path):
    model = torch.nn.Linear(2, 2)
    checkpoint = Checkpoint(
        tmp_path / "part.safetensors", model, torch.optim.AdamW(model.parameters()), "run"
    )
    checkpoint.save(7)
    assert checkpoint.restore() == 7
    write_tensors(checkpoint.path, read_tensors(checkpoint.path)[0], {"run": "run", "step": "7"})
    with pytest.raises(InputError, match="is from another version of nspdsl"):
        checkpoint.restore()
