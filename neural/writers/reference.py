"""A trained decoder under transformers' own `generate` and `ProgramConstraint`: the fast path's reference."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from nspdsl.decoding.pointers import with_symbols
from nspdsl.tagging import Prepared

from ..constraint import ProgramConstraint
from ..models.decoder import DecoderExample, ProgramDecoder
from ..models.pointer import Targets
from ..models.stacks import Stack, pointings
from ..runtime.stacking import moved

# BART's own settings would corrupt a program.
_UNSET = dict.fromkeys(
    ["no_repeat_ngram_size", "forced_bos_token_id", "forced_eos_token_id", "early_stopping"]
)


@torch.inference_mode()
def generate_programs(decoder: ProgramDecoder, inputs: Sequence[Prepared]) -> list[str]:
    """Each input's first program other than NULL, by greedy search over padded rows and every token."""
    model, examples = decoder.model, [decoder.example(each) for each in inputs]
    ids = pad_sequence([torch.tensor(each.input_ids) for each in examples], True, model.config.pad_token_id)
    mask = torch.arange(ids.shape[1]) < torch.tensor([len(each) for each in examples])[:, None]
    encoded = model.get_encoder()(ids.to(model.device), _encoder_mask(examples, mask).to(model.device))
    read, rows = decoder.inputs(examples), torch.arange(ids.numel(), device=model.device).view(ids.shape)
    pointing = _Pointing(
        decoder, read.stacks, decoder.targets(encoded.last_hidden_state.flatten(0, 1), rows, read)
    )
    with (
        model.register_forward_pre_hook(pointing.embed, with_kwargs=True),
        model.get_output_embeddings().register_forward_pre_hook(pointing.note),
    ):
        rows = model.generate(
            encoder_outputs=encoded,
            attention_mask=mask.to(model.device).long(),
            decoder_input_ids=torch.tensor([decoder.prefix] * len(inputs), device=model.device),
            logits_processor=[pointing, _PointerConstraint(decoder, examples)],
            max_new_tokens=decoder.settings.max_program_tokens + 1,
            num_beams=1,
            **_UNSET,
        )
    spellings = decoder.pointers.vocabulary.spellings
    spelled = (b"".join(spellings.get(token, b"") for token in row).decode() for row in rows.tolist())
    return [
        with_symbols(text.strip(), list(each.bindings)) for text, each in zip(spelled, inputs, strict=True)
    ]


def _encoder_mask(examples: Sequence[DecoderExample], mask: torch.Tensor) -> torch.Tensor:
    """A passage attends to no question."""
    is_shared = torch.arange(mask.shape[1]) < torch.tensor([each.shared for each in examples])[:, None]
    return (mask[:, None] & (is_shared[:, None] | ~is_shared[:, :, None]))[:, None]


class _PointerConstraint(ProgramConstraint):
    def __init__(self, decoder: ProgramDecoder, examples: Sequence[DecoderExample]) -> None:
        self._end_tokens, self._opening = [decoder.tokenizer.eos_token_id], None
        self._starts = [decoder.start(each.prepared, allow_null=False) for each in examples]
        self._begin([], None)


class _Pointing:
    """Gives the stock model a token for each tag: as its input, and as a logits processor."""

    def __init__(self, decoder: ProgramDecoder, stacks: Sequence[Stack], targets: Targets) -> None:
        self._decoder, self._stacks, self._targets = decoder, stacks, targets

    def embed(self, _: object, arguments: Any, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        ids = options.pop("decoder_input_ids")
        fed = [(owner, token) for owner, row in enumerate(ids.tolist()) for token in row]
        inputs = torch.unflatten(self._decoder.embed(fed, self._targets), 0, ids.shape)
        return arguments, options | {"decoder_inputs_embeds": inputs}

    def note(self, _: object, inputs: tuple[torch.Tensor, ...]) -> None:
        self._hidden = inputs[0][:, -1]

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        first = self._decoder.pointers.first
        steps = [
            (owner, owner, [token - first for token in row if token >= first])
            for owner, row in enumerate(input_ids.tolist())
        ]
        found = moved(pointings(self._stacks, steps), scores.device)
        return torch.cat([scores, self._decoder.pointer.scores(self._hidden, self._targets, found)], 1)
