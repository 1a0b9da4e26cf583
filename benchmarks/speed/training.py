"""One training step of the decoder, beside transformers' own loss over the same PEFT adapter."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from copy import deepcopy
from functools import partial

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

import nspdsl
from nspdsl.cli.heap import keep_freed_memory
from nspdsl.neural.models.decoder import ProgramDecoder
from nspdsl.neural.runtime.pretrained import has_fast_bf16
from nspdsl.neural.training.lean import lean_bf16
from nspdsl.search.nli_supervision import supervise_claims
from nspdsl.settings import DecoderSettings
from nspdsl.synthesis import generate_nli

from .inputs import of_length
from .timing import Side, race

Row = tuple[nspdsl.Prepared, list[str]]


def measure(rounds: int, device: str) -> None:
    keep_freed_memory()
    decoder = ProgramDecoder(DecoderSettings(), nspdsl.Language().signatures, quotes=True).to(device)
    gaps = [each for each in supervise_claims(list(generate_nli(60))).rows if each.programs][:16]
    _race("16 claims", decoder, [(each.prepare(), [each.programs[0]]) for each in gaps], rounds)
    for title, passages, each in ("8 questions on 8 passages", 8, 1), ("8 questions on one passage", 1, 8):
        examples = [
            one for group in of_length(250, passages, decoder.count_tokens, each) for one in group[:each]
        ]
        _race(title, decoder, [(one.prepare(), [one.programs[0]]) for one in examples], rounds)


def _race(title: str, decoder: ProgramDecoder, rows: Sequence[Row], rounds: int) -> None:
    """The losses differ by design: ours is normalised over the allowed tokens, and points at tags."""
    examples = [decoder.example(*row) for row in rows]
    tokenizer, device = decoder.train().tokenizer, decoder.model.device
    batch = tokenizer.pad({"input_ids": [each.input_ids for each in examples]}, return_tensors="pt").to(
        device
    )
    # As many tokens as we write, with an ordinary one in the place of each pointer.
    written = [
        torch.tensor(
            [
                min(token, len(tokenizer) - 1)
                for program in each.programs
                for token in (*program, tokenizer.eos_token_id)
            ]
        )
        for each in examples
    ]
    labels = torch.nn.utils.rnn.pad_sequence(written, True, -100).to(device)
    peer = deepcopy(decoder.model)
    for in_bf16 in (True, False) if has_fast_bf16(device) else (False,):
        sides = {
            "nspdsl": _stepper(decoder, lambda: decoder(decoder.collate(examples)).mean(), in_bf16),
            "transformers with PEFT": _stepper(peer, partial(_stock_loss, peer, batch, labels), in_bf16),
        }
        with lean_bf16(decoder) if in_bf16 and device.type == "cpu" else nullcontext():
            for side in sides.values():
                side(0)
            race(f"{title}, {'bf16' if in_bf16 else 'fp32'}", sides, rounds)


def _stock_loss(model: torch.nn.Module, batch: dict, labels: torch.Tensor) -> torch.Tensor:
    # torch's own choice of kernel, which on a CPU `lean_bf16` changes for the whole process
    with sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.MATH]) if labels.is_cpu else nullcontext():
        return model(**batch, labels=labels).loss


def _stepper(model: torch.nn.Module, loss_of: Callable[[], torch.Tensor], in_bf16: bool) -> Side:
    optimizer = torch.optim.AdamW([each for each in model.parameters() if each.requires_grad], 1e-5)
    device = next(model.parameters()).device

    def step(_round: int) -> None:
        with torch.autocast(device.type, torch.bfloat16, enabled=in_bf16):
            loss = loss_of()
        if not loss.isfinite():
            raise SystemExit(f"the loss is {loss.item()}")
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        torch.get_device_module(device).synchronize()

    return step
