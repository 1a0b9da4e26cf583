"""An Accelerator for one run, beside any that the caller has."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState, GradientState, PartialState

from nspdsl.errors import InputError
from nspdsl.settings import LoopSettings

from ..runtime.precision import choose_precision
from ..runtime.pretrained import choose_device, has_fast_bf16
from ..runtime.process import keeping_random_state


@contextmanager
def accelerating(settings: LoopSettings, device: str | None) -> Iterator[Accelerator]:
    """Afterwards Accelerate's state, the current GPU and torch's generators are as they were before."""
    chosen = choose_device(device)
    precision = settings.mixed_precision
    with ExitStack() as undo:
        if chosen.type == "cuda":
            undo.callback(torch.cuda.set_device, torch.cuda.current_device())
            if chosen.index is not None:
                torch.cuda.set_device(chosen)
        if precision == "auto":
            precision = "bf16" if has_fast_bf16(chosen) else "no"
        if precision == "int8":
            # Refused on a device without the kernels. The loop does the rounding, and not Accelerate.
            choose_precision(precision, chosen)
            precision = "no"
        # Accelerate holds a process to its first device and precision, in dictionaries that all share.
        shared: Any
        for shared in (each._shared_state for each in (AcceleratorState, GradientState, PartialState)):
            undo.callback(shared.update, dict(shared))
            undo.callback(shared.clear)
            shared.clear()
        try:
            accelerator = Accelerator(cpu=chosen.type == "cpu", mixed_precision=precision)
        except ValueError as error:
            raise InputError(f"can't train on {chosen} with mixed_precision {precision}: {error}") from error
        if chosen.index is not None and accelerator.num_processes == 1:
            accelerator.state.device = chosen  # type: ignore[attr-defined]
        with keeping_random_state(accelerator.device):
            yield accelerator
