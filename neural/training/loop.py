"""The one training loop, for every model and task."""

import gc
import hashlib
import math
import time
from collections.abc import Hashable, Iterator, Sequence, Sized
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator

from nspdsl.batching import plan_batches
from nspdsl.errors import InputError
from nspdsl.progress import Progress
from nspdsl.settings import LoopSettings, PartSettings

from ..runtime.folder import MAX_WEIGHT
from ..runtime.process import set_seed, without_replanning
from .checkpoint import Checkpoint
from .lean import in_int8, int8_products, lean_bf16
from .optimizer import Muon
from .workers import in_workers

_MAX_GRADIENT_NORM = 1.0
_SAMPLE = 4
# A model that guesses evenly loses a few thousand on the longest example.
_MAX_LOSS = 1e6
# Some versions of Python begin with a few hundred objects frozen.
_FROZEN_BY_PYTHON = 1000


def train(
    model: torch.nn.Module,
    examples: Sequence[Sized],
    part: PartSettings,
    settings: LoopSettings,
    accelerator: Accelerator,
    checkpoint_path: Path,
    fingerprint: str,
    groups: Sequence[Hashable] | None = None,
) -> None:
    """Train the weights that require gradients. `model(batch)` gives each example's loss.

    The batch is a list of examples, or what `model.collate` makes of one, which the workers then run.

    A checkpoint at the path is resumed, and ends in the weights of a run that was never stopped. The
    `fingerprint` stands for the data and the starting weights, so that another run's checkpoint is refused.
    Examples of one of the `groups` share work, so they are batched together. Raises InputError if the
    training diverges, and leaves the last checkpoint as it is.
    """
    batches = plan_batches([len(example) for example in examples], part, settings.seed, groups)
    model.to(accelerator.device).train()
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    kind = Muon if part.optimizer == "muon" else torch.optim.AdamW
    optimizer = kind(weights, weight_decay=part.weight_decay)
    run = repr((fingerprint, part, settings.seed))
    checkpoint = Checkpoint(checkpoint_path, model, optimizer, hashlib.sha256(run.encode()).hexdigest())
    # Sized on the starting weights, so that a resumed run rounds as the first did.
    is_int8 = settings.mixed_precision == "int8" and batches
    collate = getattr(model, "collate", list)
    rounded = int8_products(model, collate([examples[at] for at in batches[0][:_SAMPLE]])) if is_int8 else {}
    done = checkpoint.restore()
    wrapped, stepper = accelerator.prepare(model, optimizer)
    saved, saved_at = done, time.monotonic()
    title = f"training the {checkpoint_path.stem}"
    # Weights are saved only once they have given a sound loss, so the last batch is scored again.
    shares = [_share_of(batch, accelerator) for batch in batches[done:] + batches[done:][-1:]]
    # Collating may read the base model, and a worker would not see it change.
    workers = 0 if collate is list or part.all_weights else settings.workers
    collated = in_workers(lambda share: collate([examples[index] for index in share[0]]), shares, workers)
    is_lean = accelerator.device.type in ("cpu", "cuda") and accelerator.mixed_precision == "bf16"
    with (
        _frozen_heap(),
        closing(collated),
        without_replanning(accelerator.device),
        lean_bf16(model) if is_lean else in_int8(model, rounded) if rounded else nullcontext(),
        Progress(title, len(batches), done, accelerator.is_main_process) as progress,
    ):
        for step, ((_, weight), batch) in enumerate(zip(shares, collated, strict=True), done):
            # Seeded by the step, so that dropout needs no state in the checkpoint.
            turn = step * accelerator.num_processes + accelerator.process_index
            set_seed((settings.seed * 1_000_003 + turn) % 2**32, accelerator.device)
            is_over = step == len(batches)
            with torch.set_grad_enabled(not is_over):
                loss = weight * wrapped(batch).sum()
            if fault := _divergence(loss, weights, accelerator):
                raise InputError(
                    f"{title} diverged after step {step:,} of {len(batches):,}: {fault}. "
                    + _advice(part, accelerator, checkpoint_path, saved)
                )
            is_due = is_over or time.monotonic() - saved_at >= settings.checkpoint_seconds
            if accelerator.is_main_process and is_due and step > saved:
                checkpoint.save(step)
                saved, saved_at = step, time.monotonic()
            if is_over:
                break
            for group in optimizer.param_groups:
                group["lr"] = part.learning_rate * _schedule(step, len(batches), part.warmup)
            accelerator.backward(loss)
            accelerator.clip_grad_norm_(weights, _MAX_GRADIENT_NORM)
            stepper.step()
            stepper.zero_grad()
            progress.advance(loss=loss.item())
    accelerator.unwrap_model(wrapped, keep_fp32_wrapper=False).eval()
    # With Accelerate's mark left on, a later round would get no autocast.
    vars(model).pop("_is_accelerate_prepared", None)
    accelerator.free_memory()


@contextmanager
def _frozen_heap() -> Iterator[None]:
    """Spares the garbage collector a walk over every example each time that a step's masks set it off."""
    if gc.get_freeze_count() > _FROZEN_BY_PYTHON:
        # The caller has frozen its own objects, and they would thaw with ours.
        yield
        return
    gc.collect()
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def _share_of(batch: list[int], accelerator: Accelerator) -> tuple[list[int], float]:
    """This process's part of the batch, and a weight that makes the mean gradient the whole batch's."""
    size = math.ceil(len(batch) / accelerator.num_processes)
    share = batch[accelerator.process_index * size :][:size]
    # A process that a short batch leaves idle must still join in the exchange of gradients.
    return (share, accelerator.num_processes / len(batch)) if share else (batch[:1], 0.0)


def _divergence(loss: torch.Tensor, weights: list[Any], accelerator: Accelerator) -> str | None:
    """What shows that the weights are useless, if anything. Every process finds the same."""
    # Written so that NaN fails each test.
    if not (mean := accelerator.reduce(loss.detach(), "mean").item()) < _MAX_LOSS:
        return f"the loss is {mean:.3g}"
    if not (largest := torch.nn.utils.get_total_norm(weights, math.inf).item()) <= MAX_WEIGHT:
        return f"a weight is {largest:.3g}, which a model folder can't hold"
    return None


def _advice(part: PartSettings, accelerator: Accelerator, path: Path, saved: int) -> str:
    advice = f"Lower its learning_rate from {part.learning_rate:g}"
    if accelerator.mixed_precision == "fp16":
        advice += ", or leave fp16"
    if saved:
        advice += f", and choose another --out: {path} keeps the last good checkpoint, of step {saved:,}"
    return advice


def _schedule(step: int, steps: int, warmup: float) -> float:
    """Up in a line, level, then down in a line over the second half."""
    return min((step + 1) / max(warmup * steps, 1), 1.0, 2 * (steps - step) / steps)
