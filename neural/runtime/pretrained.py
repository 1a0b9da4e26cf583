"""Loading base models, and choosing where and in what precision they run."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from huggingface_hub import logging as hub_logging
from safetensors import SafetensorError
from transformers.utils import logging as transformers_logging

from nspdsl.errors import InputError


def load(auto_class: Any, name: str, **options: Any) -> Any:
    """`auto_class.from_pretrained`, without its chatter, and with one line for a failure."""
    try:
        with quietly():
            return auto_class.from_pretrained(name, **options)
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(f"can't load the base model {name}: {first_line(error)}") from error


@contextmanager
def quietly() -> Iterator[None]:
    verbosities = {library: library.get_verbosity() for library in (transformers_logging, hub_logging)}
    showed_progress = transformers_logging.is_progress_bar_enabled()
    for library in verbosities:
        library.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        yield
    finally:
        for library, verbosity in verbosities.items():
            library.set_verbosity(verbosity)
        if showed_progress:
            transformers_logging.enable_progress_bar()


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def choose_device(name: str | torch.device | None) -> torch.device:
    """The device named, or else CUDA, MPS or the CPU, in that order."""
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if name is None:
        return accelerator or torch.device("cpu")
    try:
        device = torch.device(name)
    except RuntimeError as error:
        raise InputError(f"unknown device {name!r}: try cpu, cuda, cuda:1 or mps") from error
    if device.type != "cpu" and (
        accelerator is None
        or device.type != accelerator.type
        or (device.index or 0) >= torch.accelerator.device_count()
    ):
        raise InputError(f"this machine has no {device} device that torch can use: try --device cpu")
    return device


def has_fast_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(features.get("avx512_bf16") or features.get("amx_bf16"))
