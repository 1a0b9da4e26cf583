"""A trained decoder under transformers' own `generate` and `ProgramConstraint`: the fast path's reference."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from torch.nn.functional import pad
from torch.nn.utils.rnn import pad_sequence

from nspdsl.decoding.pointers import with_symbols
from nspdsl.tagging import Prepared

from ..constraint import ProgramConstraint
from ..models.decoder import DecoderExample, ProgramDecoder
from ..models.pointer import Targets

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
    vectors = decoder.embeddings(examples)
    targets = [
        decoder.targets(states[: len(each)], each, vectors)
        for each, states in zip(examples, encoded.last_hidden_state, strict=True)
    ]
    pointing = _Pointing(decoder, targets)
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
        self._starts = [decoder.start(replace(each.scope, allow_null=False)) for each in examples]
        self._begin([], None)


class _Pointing:
    """Gives the stock model a token for each tag: as its input, and as a logits processor."""

    def __init__(self, decoder: ProgramDecoder, targets: Sequence[Targets]) -> None:
        self._decoder, self._targets, self._first = decoder, targets, decoder.pointers.first

    def embed(self, _: object, arguments: Any, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        ids = options.pop("decoder_input_ids")
        inputs = self._decoder.model.get_decoder().embed_tokens(ids.clamp(max=self._first - 1))
        for row, column in (ids >= self._first).nonzero().tolist():
            inputs[row, column] = self._targets[row].inputs[ids[row, column] - self._first]
        for row, column in (ids == self._decoder.prefix[-1]).nonzero().tolist():
            inputs[row, column] += self._targets[row].opening
        return arguments, options | {"decoder_inputs_embeds": inputs}

    def note(self, _: object, inputs: tuple[torch.Tensor, ...]) -> None:
        self._hidden = inputs[0][:, -1:]

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        most, pointed = max(len(each.keys) for each in self._targets), []
        for row, hidden, targets in zip(input_ids.tolist(), self._hidden, self._targets, strict=True):
            history = [token - self._first for token in row if token >= self._first]
            own = self._decoder.pointer.scores(hidden, targets, [history])
            pointed.append(pad(own, (0, most - own.shape[1])))
        return torch.cat([scores, torch.cat(pointed)], 1)
