"""The one training loop, for every model and task."""

from __future__ import annotations

import gc
import hashlib
import math
import random
import time
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence, Sized
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState
from accelerate.utils import set_seed

from nspdsl.errors import InputError
from nspdsl.progress import Progress
from nspdsl.settings import LoopSettings, PartSettings

from .checkpoint import Checkpoint
from .half_training import lean_bf16
from .heap import keep_freed_memory
from .optimizer import Muon
from .pretrained import choose_device, has_fast_bf16

# Batches are cut from pools of this many, sorted by length: little padding, and still a random order.
_BATCHES_PER_POOL = 24
_RUNS_PER_BATCH = 2
_MAX_GRADIENT_NORM = 1.0


def make_accelerator(settings: LoopSettings, device: str | None) -> Accelerator:
    chosen = choose_device(device)
    if chosen.type == "cuda" and chosen.index is not None:
        torch.cuda.set_device(chosen)
    precision = settings.mixed_precision
    if precision == "auto":
        precision = "bf16" if has_fast_bf16(chosen) else "no"
    # Accelerate holds a process to its first device and precision. transformers' Trainer resets it so too.
    AcceleratorState._reset_state(reset_partial_state=True)
    try:
        accelerator = Accelerator(cpu=chosen.type == "cpu", mixed_precision=precision)
    except ValueError as error:
        raise InputError(f"can't train on {chosen} with mixed_precision {precision}: {error}") from error
    if chosen.index is not None and accelerator.num_processes == 1:
        accelerator.state.device = chosen  # type: ignore[attr-defined]
    return accelerator


def train(
    model: torch.nn.Module,
    lessons: Sequence[Sized],
    part: PartSettings,
    settings: LoopSettings,
    accelerator: Accelerator,
    checkpoint_path: Path,
    fingerprint: str,
    groups: Sequence[Hashable] | None = None,
) -> None:
    """Train the weights that require gradients. `model(batch)` gives each lesson's loss.

    A checkpoint at the path is resumed, and ends in the weights of a run that was never stopped. The
    `fingerprint` stands for the data and the starting weights, so that another run's checkpoint is refused.
    Lessons of one of the `groups` share work, so they are batched together.
    """
    batches = plan_batches([len(lesson) for lesson in lessons], part, settings.seed, groups)
    model.to(accelerator.device).train()
    keep_freed_memory()
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    kind = Muon if part.optimizer == "muon" else torch.optim.AdamW
    optimizer = kind(weights, weight_decay=part.weight_decay)
    # Checkpoints from releases without this setting resume as long as it is off.
    run = repr((fingerprint, part, settings.seed)).replace(", clause_weight=0.0)", ")")
    checkpoint = Checkpoint(checkpoint_path, model, optimizer, hashlib.sha256(run.encode()).hexdigest())
    done = checkpoint.restore()
    wrapped, stepper = accelerator.prepare(model, optimizer)
    saved_at = time.monotonic()
    title = f"training the {checkpoint_path.stem}"
    is_lean = accelerator.device.type == "cpu" and accelerator.mixed_precision == "bf16"
    with (
        _frozen_heap(),
        lean_bf16(model) if is_lean else nullcontext(),
        Progress(title, len(batches), done, accelerator.is_main_process) as progress,
    ):
        for step in range(done, len(batches)):
            # Seeded by the step, so that dropout needs no state in the checkpoint.
            set_seed(
                (settings.seed * 1_000_003 + step * accelerator.num_processes + accelerator.process_index)
                % 2**32
            )
            for group in optimizer.param_groups:
                group["lr"] = part.learning_rate * _schedule(step, len(batches), part.warmup)
            loss = _share_of_loss(wrapped, [lessons[index] for index in batches[step]], accelerator)
            accelerator.backward(loss)
            accelerator.clip_grad_norm_(weights, _MAX_GRADIENT_NORM)
            stepper.step()
            stepper.zero_grad()
            progress.advance(loss=loss.item())
            is_last = step + 1 == len(batches)
            if accelerator.is_main_process and (
                is_last or time.monotonic() - saved_at >= settings.checkpoint_seconds
            ):
                checkpoint.save(step + 1)
                saved_at = time.monotonic()
    accelerator.unwrap_model(wrapped, keep_fp32_wrapper=False).eval()
    # With Accelerate's mark left on, a later round would get no autocast.
    vars(model).pop("_is_accelerate_prepared", None)
    accelerator.free_memory()


def plan_batches(
    lengths: Sequence[int], part: PartSettings, seed: int, groups: Sequence[Hashable] | None = None
) -> list[list[int]]:
    rng = random.Random(seed)
    size, pool_size = part.batch_size, part.batch_size * _BATCHES_PER_POOL
    batches: list[list[int]] = []
    for epoch in range(math.ceil(part.epochs)):
        order = rng.sample(range(len(lengths)), math.ceil(len(lengths) * min(part.epochs - epoch, 1)))
        if groups:
            order = _in_runs(order, groups, max(size // _RUNS_PER_BATCH, 1), rng)
            batches += [order[at : at + size] for at in range(0, len(order), size)]
            continue
        for start in range(0, len(order), pool_size):
            pool = sorted(order[start : start + pool_size], key=lengths.__getitem__)
            cut = [pool[at : at + size] for at in range(0, len(pool), size)]
            batches += rng.sample(cut, len(cut))
    return batches


@contextmanager
def _frozen_heap() -> Iterator[None]:
    """Spares the garbage collector a walk over every lesson each time that a step's masks set it off."""
    gc.collect()
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def _in_runs(order: list[int], groups: Sequence[Hashable], longest: int, rng: random.Random) -> list[int]:
    members = defaultdict(list)
    for index in order:
        members[groups[index]].append(index)
    runs = []
    for each in members.values():
        count = math.ceil(len(each) / longest)
        runs += [each[start::count] for start in range(count)]
    return [index for run in rng.sample(runs, len(runs)) for index in run]


def _share_of_loss(model: Any, batch: list[Sized], accelerator: Accelerator) -> torch.Tensor:
    """This process's part of the batch, weighted so that the averaged gradients are the whole batch's."""
    size = math.ceil(len(batch) / accelerator.num_processes)
    share = batch[accelerator.process_index * size :][:size]
    # A process that a short batch leaves idle must still join in the exchange of gradients.
    weight = accelerator.num_processes / len(batch) if share else 0.0
    losses: torch.Tensor = model(share or batch[:1])
    return losses.sum() * weight


def _schedule(step: int, steps: int, warmup: float) -> float:
    """Up in a line, level, then down in a line over the second half."""
    return min((step + 1) / max(warmup * steps, 1), 1.0, 2 * (steps - step) / steps)
