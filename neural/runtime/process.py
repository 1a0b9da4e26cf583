"""Borrows the settings that a whole process shares, and gives them back as they were."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from transformers.utils.logging import EmptyTqdm, set_tqdm_hook


@contextmanager
def quietly() -> Iterator[None]:
    """Without the warnings of transformers and the hub, and without transformers' progress bars."""
    with ExitStack() as undo:
        for logger in map(logging.getLogger, ("transformers", "huggingface_hub")):
            undo.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.ERROR)
        # Not `disable_progress_bar`, which also forgets what the caller has told the hub about its own bars.
        undo.callback(set_tqdm_hook, set_tqdm_hook(lambda _, items, options: EmptyTqdm(*items, **options)))
        yield


@contextmanager
def keeping_random_state(device: torch.device | None = None) -> Iterator[None]:
    """Afterwards torch's generators, of the processor and of the device, are where they were before."""
    devices = [device] if device and device.type != "cpu" else []
    with torch.random.fork_rng(devices, device_type=device.type if device else "cpu"):
        yield


@contextmanager
def without_replanning(device: torch.device) -> Iterator[None]:
    """Without cuDNN's attention, which makes a plan for each new length, and our lengths seldom recur."""
    backend: Any = torch.backends.cuda
    with ExitStack() as undo:
        if device.type == "cuda":
            undo.callback(backend.enable_cudnn_sdp, backend.cudnn_sdp_enabled())
            backend.enable_cudnn_sdp(False)
        yield


def set_seed(seed: int, device: torch.device | None = None) -> None:
    """Seeds only the generators that `keeping_random_state` keeps. No model draws from any other."""
    torch.default_generator.manual_seed(seed)
    if device and device.type != "cpu":
        torch.get_device_module(device).manual_seed(seed)
