"""LoRA adapters: with the heads, the only weights that are trained and saved unless all are asked for."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import torch

from nspdsl.errors import InputError
from nspdsl.settings import PartSettings

# PEFT puts the adapter's name in each weight's. It stays out of the files.
_ADAPTER_NAME = ".default."
_ADAPTER_GAIN = 2
_IN_BLOCK = re.compile(r"\.\d+\.")
_DOWN, _UP = ".lora_A.weight", ".lora_B.weight"
# Heads that a folder of format 1 may lack, or a model. They start at zero, where they change no answer.
_OPTIONAL_HEADS = "hints.", "absence.", "coverage", "results", "ranker.", "clause_head.", "pointer.tables."


def make_trainable(model: Any, settings: PartSettings, for_training: bool = True) -> None:
    """A model that is only to predict gets no adapter: see `merge_adapter`."""
    if settings.all_weights:
        return
    model.requires_grad_(False)
    if for_training:
        # Imported late: prediction needs no PEFT, which takes seconds to load.
        from peft import LoraConfig, inject_adapter_in_model

        targets, rank = list(_adapted_layers(model, settings.frozen_layers)), settings.rank
        inject_adapter_in_model(
            LoraConfig(r=rank, lora_alpha=_ADAPTER_GAIN * rank, target_modules=targets), model
        )


def block_layers(model: torch.nn.Module) -> dict[str, torch.nn.Linear]:
    """The linear layers of the transformer's numbered blocks."""
    return {
        name: module
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear) and _IN_BLOCK.search(name)
    }


def _adapted_layers(model: torch.nn.Module, frozen_layers: int) -> dict[str, torch.nn.Linear]:
    """All but an embedder's, and the encoder's lowest, which then need no backward pass."""
    frozen = [f"encoder.{stack}.{index}." for stack in ("layer", "layers") for index in range(frozen_layers)]
    layers = {name: layer for name, layer in block_layers(model).items() if not name.startswith("embedder.")}
    return {name: layer for name, layer in layers.items() if not any(part in name for part in frozen)}


def trained_weights(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    parameters = model.named_parameters()
    return {
        name.replace(_ADAPTER_NAME, "."): weight.detach()
        for name, weight in parameters
        if weight.requires_grad
    }


def set_trained_weights(model: torch.nn.Module, weights: Mapping[str, torch.Tensor]) -> None:
    own = trained_weights(model)
    absent = {name for name in own.keys() ^ weights.keys() if name.startswith(_OPTIONAL_HEADS)}
    own, weights = ({name: each[name] for name in each.keys() - absent} for each in (own, weights))
    _check_shapes({name: weight.shape for name, weight in own.items()}, weights)
    for name, weight in own.items():
        weight.copy_(weights[name])


def merge_adapter(
    model: torch.nn.Module,
    weights: Mapping[str, torch.Tensor],
    settings: PartSettings,
    skipped: Collection[str] = (),
) -> None:
    """Set the saved weights of a model that was built without an adapter, and add that to its layers."""
    adapted = {} if settings.all_weights else _adapted_layers(model, settings.frozen_layers)
    shapes = {name + _DOWN: (settings.rank, layer.in_features) for name, layer in adapted.items()}
    shapes |= {name + _UP: (layer.out_features, settings.rank) for name, layer in adapted.items()}
    adapter = {name: weight.float() for name, weight in weights.items() if name.endswith((_DOWN, _UP))}
    _check_shapes(shapes, adapter)
    set_trained_weights(model, {name: weight for name, weight in weights.items() if name not in adapter})
    for name in adapted.keys() - {*skipped}:
        adapted[name].weight.detach().addmm_(adapter[name + _UP], adapter[name + _DOWN], alpha=_ADAPTER_GAIN)


def _check_shapes(shapes: Mapping[str, tuple[int, ...]], weights: Mapping[str, torch.Tensor]) -> None:
    for name in sorted({*shapes, *weights}):
        if name not in shapes or name not in weights or shapes[name] != weights[name].shape:
            raise InputError(f"the saved weights don't fit the base model: {name} differs")
