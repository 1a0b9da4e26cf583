"""The model folder: `config.json`, and one safetensors file for each trained part."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from nspdsl.data.atomic import replace_file
from nspdsl.errors import InputError
from nspdsl.features import FEATURES_VERSION
from nspdsl.language import Language, Signature
from nspdsl.writers.shorthand import with_shorthand

from .hub import CONFIG_NAME as CONFIG_NAME
from .hub import download, first_line, locate

FORMAT_VERSION = 2
MAX_WEIGHT = torch.finfo(torch.half).max

_SHIPPED = Path(__file__).parents[1] / "shipped"
_PARTS = "decoder", "classifier", "predictors", "gate"
_CONFIG_KEYS = {
    "task": str,
    "base_models": dict,
    "signatures": list,
    "settings": dict,
    "quotes": bool,
    "gate": dict,
    "parts": list,
    "training": list,
}


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    config: dict[str, Any]

    @classmethod
    def open(cls, name: str | Path | None, task: str) -> ModelFolder:
        """A folder, a hub name, or for None (or "shipped") the model that comes with nspdsl."""
        path = _SHIPPED / task if name in (None, "shipped") else _locate(str(name))
        try:
            config = json.loads((path / CONFIG_NAME).read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise InputError(f"can't read the model's {path / CONFIG_NAME}: {error}") from error
        version = config.get("format_version") if isinstance(config, dict) else None
        if not isinstance(version, int):
            raise InputError(f"{name} is no nspdsl model: its {CONFIG_NAME} has no format_version")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{name} has format {version}, and this nspdsl reads up to {FORMAT_VERSION}: upgrade it"
            )
        # The first folders name no version of their features.
        if (features := config.get("features_version", 1)) not in range(1, FEATURES_VERSION + 1):
            raise InputError(
                f"{name} reads version {features} of the features, which this nspdsl lacks: upgrade it"
            )
        for key, kind in _CONFIG_KEYS.items():
            if not isinstance(config.get(key), kind):
                raise InputError(f"the model's {path / CONFIG_NAME} lacks a valid {key!r}")
        if config["task"] != task:
            raise InputError(f"{name} is a model for {config['task']}, not for {task}")
        files = [f"{part}.safetensors" for part in _PARTS if part in config["parts"]]
        if name not in (None, "shipped") and not all((path / file).exists() for file in files):
            download(str(name), path, lambda listed: [file for file in files if file in listed])
        return cls(path, _migrated(config))

    @classmethod
    def write(
        cls, path: Path, config: Mapping[str, Any], parts: Mapping[str, Mapping[str, torch.Tensor]]
    ) -> ModelFolder:
        """Write the weights. `save_config` comes last, so that a folder with a config is whole."""
        for part, weights in parts.items():
            file = path / f"{part}.safetensors"
            write_tensors(file, _finite({name: weight.half() for name, weight in weights.items()}, file))
        return cls(
            path,
            {
                "format_version": FORMAT_VERSION,
                "features_version": FEATURES_VERSION,
                **config,
                "parts": list(parts),
            },
        )

    @property
    def is_shipped(self) -> bool:
        return self.path.parent == _SHIPPED

    @property
    def writes_conditions(self) -> bool:
        """Whether it is a verifier of format 1, whose decoder writes a whole claim's E-program."""
        return bool(self.config["task"] == "nli" and self.config["format_version"] == 1)

    def save_config(self) -> None:
        replace_file(self.path / CONFIG_NAME, (json.dumps(self.config, indent=2) + "\n").encode())

    def weights(self, part: str) -> dict[str, torch.Tensor] | None:
        """None for a part that is its base model as it comes."""
        file = self.path / f"{part}.safetensors"
        return _finite(read_tensors(file)[0], file) if part in self.config["parts"] else None

    def signatures(self, language: Language) -> tuple[Signature, ...]:
        """The signatures that the model was trained to write. Functions added since are kept from it."""
        available = {str(signature): signature for signature in with_shorthand(language).signatures}
        if missing := [name for name in self.config["signatures"] if name not in available]:
            raise InputError(f"the model writes {missing[0]}, which the language lacks: pass its language=")
        return tuple(available[name] for name in self.config["signatures"])


def write_tensors(
    path: Path, tensors: Mapping[str, torch.Tensor], metadata: dict[str, str] | None = None
) -> None:
    replace_file(path, save({name: tensor.cpu().contiguous() for name, tensor in tensors.items()}, metadata))


def read_tensors(path: Path) -> tuple[dict[str, torch.Tensor], dict[str, str]]:
    try:
        with safe_open(path, "pt") as file:
            names = file.keys()
            return {name: file.get_tensor(name).clone() for name in names}, file.metadata() or {}
    except (OSError, SafetensorError) as error:
        raise InputError(f"can't read the weights in {path}: {first_line(error)}") from error


def _finite(weights: dict[str, torch.Tensor], file: Path) -> dict[str, torch.Tensor]:
    if not all(weight.isfinite().all() for weight in weights.values()):
        raise InputError(f"the weights of {file} aren't finite, since its training diverged: train it again")
    return weights


def _migrated(config: dict[str, Any]) -> dict[str, Any]:
    """Format 1 has two settings that went with C-programs and with drafts that saw the claimed figure."""
    for settings in config["settings"], *(run.get("settings", {}) for run in config["training"]):
        settings.pop("match_odds", None)
        settings.get("decoder", {}).pop("c_program_share", None)
    return config


def _locate(name: str) -> Path:
    if Path(name).is_dir():
        return Path(name)
    if name.count("/") != 1 or Path(name).parent.exists():
        raise InputError(f"there is no model folder {name}")
    return locate(name)
