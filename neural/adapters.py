"""LoRA adapters: with the heads, the only weights that are trained and saved unless all are asked for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer

from nspdsl.errors import InputError
from nspdsl.settings import PartSettings

# PEFT puts the adapter's name in each weight's. It stays out of the files.
_ADAPTER_NAME = ".default."
# A folder may lack these. At zero they change no answer.
_OPTIONAL = "hints.weight", "hints.bias"


def make_trainable(model: Any, settings: PartSettings) -> None:
    if not settings.all_weights:
        add_adapter(model, settings.rank, settings.frozen_layers)


def add_adapter(model: Any, rank: int, frozen_layers: int) -> None:
    """Adapt the linear layers of each block but the encoder's lowest, which then need no backward pass."""
    frozen = tuple(
        f"encoder.{stack}.{index}." for stack in ("layer", "layers") for index in range(frozen_layers)
    )
    targets = [
        name
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear)
        and any(part.isdigit() for part in name.split("."))
        and not any(part in name for part in frozen)
    ]
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=targets), model)


def trained_weights(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    parameters = model.named_parameters()
    return {
        name.replace(_ADAPTER_NAME, "."): weight.detach()
        for name, weight in parameters
        if weight.requires_grad
    }


def set_trained_weights(model: torch.nn.Module, weights: Mapping[str, torch.Tensor]) -> None:
    own = trained_weights(model)
    weights = {name: torch.zeros_like(own[name]) for name in _OPTIONAL if name in own} | dict(weights)
    for name in sorted({*own, *weights}):
        if name not in own or name not in weights or own[name].shape != weights[name].shape:
            raise InputError(f"the saved weights don't fit the base model: {name} differs")
        own[name].copy_(weights[name])


def merge_adapter(model: torch.nn.Module) -> None:
    """Fold the adapter into the base weights, for prediction at the base model's cost."""
    for module in model.modules():
        if isinstance(module, LoraLayer) and not module.merged:
            module.merge()
