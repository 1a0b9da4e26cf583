"""Makes a model folder's part ready to predict. The shipped models are rounded to int8 only once."""

import hashlib
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import torch
from huggingface_hub import constants
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from nspdsl import __version__
from nspdsl.data.atomic import replace_file
from nspdsl.errors import InputError
from nspdsl.settings import PartSettings

from . import adapters
from . import precision as rounding
from .folder import ModelFolder
from .precision import Rounded, quantize_for_inference


def make_ready(
    model: torch.nn.Module,
    folder: ModelFolder,
    part: str,
    settings: PartSettings,
    precision: str,
    device: torch.device,
    calibrate: Callable[[str, str], object],
) -> None:
    """Gives the model the part's weights, which only a classifier may lack, and then the fastest layers."""
    file = _file_for(folder, part, settings) if precision == "int8" and folder.is_shipped else None
    known = _read(file) if file else {}
    if (weights := folder.weights(part)) or part != "classifier":
        adapters.merge_adapter(model, weights or {}, settings, known)
    rounded = quantize_for_inference(model, precision, device, calibrate, known)
    if file and not known:
        _write(file, rounded)


def _file_for(folder: ModelFolder, part: str, settings: PartSettings) -> Path:
    """Named for the weights, the base models and the code that merges and rounds them."""
    bases = [
        getattr(settings, name, "") for name in ("base_model", "revision", "embedder", "embedder_revision")
    ]
    digest = hashlib.sha256(repr([__version__, *bases]).encode())
    for source in Path(adapters.__file__), Path(rounding.__file__), *folder.path.glob(f"{part}.safetensors"):
        digest.update(source.read_bytes())
    return Path(constants.HF_ASSETS_CACHE, "nspdsl", part, f"{digest.hexdigest()[:16]}.safetensors")


def _read(file: Path) -> dict[str, Rounded]:
    try:
        tensors = load_file(file)
        names = {key.partition("/")[0] for key in tensors}
        return {name: Rounded(*(tensors[f"{name}/{field}"] for field in Rounded._fields)) for name in names}
    except (KeyError, OSError, SafetensorError):
        return {}


def _write(file: Path, rounded: Mapping[str, Rounded]) -> None:
    """The newest other file stays, for a second installed version. A failure costs later starts time."""
    tensors = {
        f"{name}/{field}": own for name, each in rounded.items() for field, own in each._asdict().items()
    }
    with suppress(InputError, OSError):
        for stale in sorted(file.parent.glob("*"), key=os.path.getmtime)[:-1]:
            stale.unlink()
        replace_file(file, save(tensors))
