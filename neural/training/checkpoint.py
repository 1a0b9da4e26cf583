"""A training run's weights, optimiser state and step, in one safetensors file that is replaced whole."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from nspdsl import __version__
from nspdsl.errors import InputError

from ..runtime.adapters import set_trained_weights, trained_weights
from ..runtime.folder import read_tensors, write_tensors

_OPTIMIZER = "optimizer/"


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    model: torch.nn.Module
    optimizer: torch.optim.Optimizer
    run: str

    def save(self, step: int) -> None:
        tensors = trained_weights(self.model)
        for index, state in self.optimizer.state_dict()["state"].items():
            tensors |= {f"{_OPTIMIZER}{index}/{name}": value for name, value in state.items()}
        write_tensors(self.path, tensors, {"version": __version__, "run": self.run, "step": str(step)})

    def restore(self) -> int:
        """The number of steps already taken."""
        if not self.path.exists():
            return 0
        tensors, metadata = read_tensors(self.path)
        if metadata.get("version") != __version__:
            raise InputError(
                f"{self.path} is from another version of nspdsl: resume with that one, or delete the file"
            )
        if metadata.get("run") != self.run:
            raise InputError(
                f"{self.path} is from a run with other data or settings: repeat that command to resume it, "
                "or delete the file, or choose another --out"
            )
        state: dict[int, dict[str, Any]] = defaultdict(dict)
        for key in [key for key in tensors if key.startswith(_OPTIMIZER)]:
            _, index, name = key.split("/")
            state[int(index)][name] = tensors.pop(key)
        set_trained_weights(self.model, tensors)
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": dict(state)})
        return int(metadata["step"])
