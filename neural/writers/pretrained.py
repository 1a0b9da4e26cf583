"""Any causal or seq2seq transformers model, as a `ProgramWriter` under `ProgramConstraint`."""

import copy
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Final

import torch
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, GenerationConfig

from nspdsl.errors import InputError, WriterError
from nspdsl.evidence.tokens import without_surrogates
from nspdsl.language import Language
from nspdsl.tagging import Prepared, mark, prepare, tag
from nspdsl.writers import Drafts, prompt
from nspdsl.writers.chat import PASSAGE_TOKENS, drafts_of

from ..constraint import ProgramConstraint
from ..runtime.pretrained import Pretrained, choose_device, has_fast_bf16
from ..runtime.process import quietly
from ..runtime.tokens import masks_for

_PROGRAM_TOKENS: Final = 96
_QUESTION_TOKENS: Final = 128
_LEAST_PASSAGE_TOKENS: Final = 50
_SPECIAL_TOKENS: Final = "bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id"


class TransformersWriter:
    """`model` is a folder or a hub name. It writes one program for each input, by greedy search.

    A model with a chat template gets `ChatWriter`'s prompt. Any other gets `prepared.text`, to be trained on.
    """

    def __init__(
        self,
        model: str,
        *,
        device: str | None = None,
        language: Language | None = None,
        passage_tokens: int = PASSAGE_TOKENS,
    ) -> None:
        self.language, self.usage = language or Language(), Counter[str]()
        place, pretrained = choose_device(device), Pretrained(str(model))
        config, self._tokenizer = pretrained.config(), pretrained.tokenizer()
        masks_for(self._tokenizer)
        self._is_seq2seq = config.is_encoder_decoder
        # T5 has no limit of positions, but was trained within its tokenizer's.
        positions = getattr(config.get_text_config(), "max_position_embeddings", None)
        self._room = (positions or self._tokenizer.model_max_length) - _PROGRAM_TOKENS * (
            not self._is_seq2seq
        )
        fixed = len(self._ids(prepare(passage="", question=""))) + _QUESTION_TOKENS
        if self._room - fixed < _LEAST_PASSAGE_TOKENS:
            raise InputError(f"{model} reads {self._room:,} tokens, and the prompt alone takes {fixed:,}")
        self.max_tokens = min(passage_tokens, self._room - fixed)
        auto_class = AutoModelForSeq2SeqLM if self._is_seq2seq else AutoModelForCausalLM
        dtype = torch.bfloat16 if has_fast_bf16(place) else torch.float32
        self._model = pretrained.model(auto_class, config, dtype=dtype).to(place).eval()
        # A model's own settings, such as a ban on repeats, would corrupt programs and their probabilities.
        special = {name: getattr(self._model.generation_config, name) for name in _SPECIAL_TOKENS}
        self._model.generation_config = GenerationConfig(**special)

    def count_tokens(self, text: str) -> int:
        """With the symbols of its figures."""
        return len(self._encoded(mark(text, tag(text)), add_special_tokens=False))

    @torch.inference_mode()
    def write(self, inputs: Sequence[Prepared]) -> list[Drafts]:
        with quietly():
            return [self._drafts(prepared) for prepared in inputs]

    def _drafts(self, prepared: Prepared) -> Drafts:
        ids, model = self._ids(prepared), self._model
        if len(ids) > self._room:
            raise WriterError(f"the prompt takes {len(ids):,} tokens, and the writer reads {self._room:,}")
        ends = model.generation_config.eos_token_id
        ends = self._tokenizer.eos_token_id if ends is None else ends
        constraint = ProgramConstraint(
            self._tokenizer,
            prompt.in_scope(prepared),
            _PROGRAM_TOKENS,
            language=self.language,
            result_type=prompt.result_type(prepared),
            eos_token_id=ends,
        )
        shared, cache = self._instructions
        is_cached = cache is not None and ids[: len(shared)] == shared
        batch = torch.tensor([ids], device=model.device)
        output = model.generate(
            batch,
            attention_mask=torch.ones_like(batch),
            logits_processor=[constraint],
            max_new_tokens=_PROGRAM_TOKENS,
            eos_token_id=ends,
            return_dict_in_generate=True,
            output_scores=True,
            **({"past_key_values": copy.deepcopy(cache)} if is_cached else {}),
        )
        written = output.sequences[0, -len(output.scores) :]
        logprobs = torch.cat(output.scores).float().log_softmax(-1).gather(1, written[:, None])
        self.usage.update(
            requests=1,
            prompt_tokens=len(ids),
            cached_tokens=len(shared) * is_cached,
            completion_tokens=len(written),
        )
        program = self._tokenizer.decode(
            written, skip_special_tokens=True, clean_up_tokenization_spaces=False
        )
        return drafts_of({program.strip(): logprobs.sum().exp().item()})

    @cached_property
    def _instructions(self) -> tuple[list[int], Any]:
        """The tokens that every prompt begins with, and their cache."""
        if self._is_seq2seq or not self._tokenizer.chat_template:
            return [], None
        one, other = (self._ids(prepare(passage=passage, question="")) for passage in "ab")
        shared = one[: next(at for at, token in enumerate(one) if token != other[at])]
        output = self._model.base_model(torch.tensor([shared], device=self._model.device), use_cache=True)
        return shared, output.get("past_key_values")

    def _ids(self, prepared: Prepared) -> list[int]:
        if not self._tokenizer.chat_template:
            return self._encoded(prepared.text + "\n" * (not self._is_seq2seq), split_special_tokens=True)
        system, first, *rest = prompt.messages_for(prepared, self.language)
        # Some templates refuse a system's turn.
        messages = [{"role": "user", "content": f"{system['content']}\n\n{first['content']}"}, *rest]
        text = self._tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return self._encoded(text, add_special_tokens=False)

    def _encoded(self, text: str, **options: bool) -> list[int]:
        return list(self._tokenizer(without_surrogates(text), verbose=False, **options).input_ids)
