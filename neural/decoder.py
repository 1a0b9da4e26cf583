"""The program decoder: a sequence-to-sequence model that scores only the tokens that the constraint allows.

It writes a symbol by pointing at its tag, so it reads the texts without markers. It can write several
programs over one encoding. Each is the decoder prefix of the next, so that a C-program is written in sight of
its E-program.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

from nspdsl.decoding import Cursor, Draft, Drafts, Scope
from nspdsl.decoding.pointers import Pointers, with_symbols
from nspdsl.errors import InputError, LimitError
from nspdsl.language import Signature
from nspdsl.settings import DecoderSettings
from nspdsl.tagging import Prepared
from nspdsl.values import Type

from .adapters import add_adapter
from .beams import Beam, Option, step
from .pointing import Place, Pointer, tokens_and_places
from .pretrained import load
from .tokens import allowed_ids, as_mask, masks_for, opening_token, restricted_log_softmax

_SURELY_NULL = 0.99


@dataclass(frozen=True, slots=True)
class Lesson:
    """One input with the token ids of its programs, if they are known."""

    input_ids: list[int]
    places: list[Place]
    scope: Scope
    programs: list[list[int]]

    def __len__(self) -> int:
        return len(self.input_ids)


class ProgramDecoder(torch.nn.Module):
    def __init__(
        self, settings: DecoderSettings, signatures: tuple[Signature, ...], result_type: Type, quotes: bool
    ) -> None:
        super().__init__()
        self.settings = settings
        self.tokenizer = load(AutoTokenizer, settings.base_model)
        config = load(AutoConfig, settings.base_model)
        if not hasattr(config, "decoder_layerdrop"):
            raise InputError(
                f"the decoder's base model must be of BART's family, and {settings.base_model} isn't"
            )
        config.update(dict.fromkeys(["dropout", "attention_dropout", "activation_dropout"], settings.dropout))
        self.model = load(AutoModelForSeq2SeqLM, settings.base_model, config=config, dtype=torch.float32)
        add_adapter(self.model, settings.rank, settings.frozen_layers)
        self._signatures, self._result_type, self._quotes = signatures, result_type, quotes
        self.pointer = Pointer(config.d_model)
        spellings = masks_for(self.tokenizer).vocabulary.spellings
        self._pointers = Pointers(spellings, config.vocab_size, config.max_position_embeddings)
        self._end: int = self.tokenizer.eos_token_id
        opening = opening_token(self.tokenizer)
        self._prefix = [config.decoder_start_token_id, *([] if opening is None else [opening])]
        self._null = self.tokenize("NULL")[0]

    def tokenize(self, text: str) -> list[int]:
        """The text's own tokens. A `</s>` in it is just text."""
        return list(
            self.tokenizer(text, add_special_tokens=False, split_special_tokens=True, verbose=False).input_ids
        )

    def lesson(self, prepared: Prepared, programs: Sequence[str]) -> Lesson:
        """Raises InputError for a canonical program that this decoder could never write."""
        ids, places = tokens_and_places(self.tokenizer, prepared)
        opening = self._prefix[1:]
        size, limit = len(opening) + len(ids) + 1, self.model.config.max_position_embeddings
        if size > limit:
            raise LimitError(f"the input has {size:,} tokens, and the decoder reads at most {limit:,}")
        lesson = Lesson(
            [*opening, *ids, self._end],
            [Place(each.start + len(opening), each.end + len(opening), each.text) for each in places],
            self._scope(prepared),
            [self._pointers.tokens(each, list(prepared.bindings), self.tokenize) for each in programs],
        )
        for source, tokens in zip(programs, lesson.programs, strict=True):
            last = self._cursors(lesson.scope, tokens)[-1]
            if last is None or not last.can_end:
                limit = self.settings.max_program_tokens
                raise InputError(f"{source} quotes text that isn't there, or is over {limit} tokens long")
        return lesson

    def forward(self, lessons: Sequence[Lesson]) -> torch.Tensor:
        """Each lesson's negative log-likelihood, normalised over the allowed tokens."""
        encoded, attention_mask, tags = self._run_encoder(lessons)
        targets = [
            [token for program in lesson.programs for token in (*program, self._end)] for lesson in lessons
        ]
        hidden: dict[int, torch.Tensor] = {}
        pointed: dict[int, torch.Tensor] = {}
        for group in _short_and_long([len(tokens) for tokens in targets]):
            states = self.model.get_decoder()(
                inputs_embeds=self._embed(
                    [self._prefix + targets[index][:-1] for index in group], tags[group]
                ),
                encoder_hidden_states=encoded[group],
                encoder_attention_mask=attention_mask[group],
                use_cache=False,
            ).last_hidden_state[:, len(self._prefix) - 1 :]
            hidden.update(zip(group, states, strict=True))
            pointed.update(zip(group, self.pointer.scores(states, tags[group]), strict=True))
        lengths = [len(tokens) for tokens in targets]
        cursors = [
            cursor
            for lesson in lessons
            for tokens in lesson.programs
            for cursor in self._cursors(lesson.scope, tokens)
        ]
        steps, tag_scores = (
            torch.cat([rows[index][:length] for index, length in enumerate(lengths)])
            for rows in (hidden, pointed)
        )
        ids, log_probs = self._score(steps, tag_scores, cursors)
        columns = torch.searchsorted(ids, torch.tensor([token for tokens in targets for token in tokens]))
        losses = -log_probs.gather(1, columns.to(log_probs.device)[:, None])
        return torch.stack([part.sum() for part in torch.split(losses, lengths)])

    @torch.inference_mode()
    def write(self, inputs: Sequence[Prepared], count: int) -> list[Drafts]:
        """For each input of one batch, its likeliest runs of `count` programs, and the probability of NULL.

        NULL is kept out of the search. It would win whenever the rest is split between several functions.
        """
        lessons = [self.lesson(each, ()) for each in inputs]
        encoded, attention_mask, tags = self._run_encoder(lessons)
        live = [[Beam(start, start)] for start in (self._start(lesson.scope) for lesson in lessons)]
        finished: list[list[Beam]] = [[] for _ in inputs]
        fed, cache, nulls = [self._prefix] * len(inputs), None, None
        while fed:
            output = self.model.get_decoder()(
                inputs_embeds=self._embed(fed, tags),
                encoder_hidden_states=encoded,
                encoder_attention_mask=attention_mask,
                cache=cache,
                use_cache=True,
            )
            last = output.last_hidden_state[:, -1:]
            ids, log_probs = self._score(
                last[:, 0], self.pointer.scores(last, tags)[:, 0], [b.cursor for each in live for b in each]
            )
            if nulls is None:
                null = ids.tolist().index(self._null)
                nulls = log_probs[:, null].exp().tolist()
                log_probs[:, null] = -torch.inf
            options, row = self._options(ids, log_probs), 0
            for index, beams in enumerate(live):
                rows, done = range(row, row + len(beams)), finished[index]
                floor = max((beam.probability for beam in done), default=0.0)
                grown = step(beams, rows, options[rows.start : rows.stop], floor)[
                    : self.settings.beams - len(done)
                ]
                done += [beam for beam in grown if len(beam.programs) == count]
                is_hopeless = nulls[index] > _SURELY_NULL
                live[index] = [] if is_hopeless else [beam for beam in grown if len(beam.programs) < count]
                row = rows.stop
            cache, parents = output.cache, [beam.row for each in live for beam in each]
            if parents and parents != list(range(len(fed))):
                kept = torch.tensor(parents, device=encoded.device)
                cache.reorder_cache(kept)
                encoded, attention_mask, tags = encoded[kept], attention_mask[kept], tags[kept]
            fed = [[beam.token] for each in live for beam in each]
        return [
            Drafts(null, tuple(_draft(beam, list(prepared.bindings)) for beam in beams))
            for null, beams, prepared in zip(nulls or (), finished, inputs, strict=True)
        ]

    def _options(self, ids: torch.Tensor, log_probs: torch.Tensor) -> list[list[Option]]:
        values, columns = log_probs.cpu().topk(min(self.settings.beams, len(ids)))
        return [
            [(token, value) for token, value in zip(*row, strict=True) if value > -math.inf]
            for row in zip(ids[columns].tolist(), values.tolist(), strict=True)
        ]

    def _score(
        self, hidden: torch.Tensor, tag_scores: torch.Tensor, cursors: Sequence[Cursor | None]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The sorted ids that any step allows, and each step's log-probabilities over them."""
        allowed = [allowed_ids(cursor, [self._end]) for cursor in cursors]
        head = self.model.get_output_embeddings().weight
        used = torch.zeros(len(head) + tag_scores.shape[1], dtype=torch.bool)
        used.index_fill_(0, torch.cat(allowed), True)[len(head) :] = True
        ids, column_of = used.nonzero()[:, 0], used.cumsum(0) - 1
        words = ids[ids < len(head)]
        logits = torch.cat([hidden @ head[words].T + self.model.final_logits_bias[0, words], tag_scores], 1)
        return ids, restricted_log_softmax(logits, as_mask([column_of[each] for each in allowed], len(ids)))

    def _run_encoder(self, lessons: Sequence[Lesson]) -> tuple[Any, torch.Tensor, torch.Tensor]:
        input_ids = self._padded([lesson.input_ids for lesson in lessons])
        attention_mask = (input_ids != self.tokenizer.pad_token_id).long()
        encoder = self.model.get_encoder()
        encoded = encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        return encoded, attention_mask, self.pointer.tags(encoded, [lesson.places for lesson in lessons])

    def _embed(self, rows: Sequence[list[int]], tags: torch.Tensor) -> torch.Tensor:
        ids, first = self._padded(rows), self._pointers.first
        words = self.model.get_decoder().embed_tokens(ids.clamp(max=first - 1))
        pointed = self.pointer.inputs(tags, (ids - first).clamp(min=0))
        return torch.where((ids < first)[..., None], words, pointed)

    def _scope(self, prepared: Prepared) -> Scope:
        scope = replace(Scope.of(prepared, result_type=self._result_type), signatures=self._signatures)
        return scope if self._quotes else replace(scope, sources=())

    def _start(self, scope: Scope) -> Cursor:
        return self._pointers.start(scope, self.settings.max_program_tokens)

    def _cursors(self, scope: Scope, tokens: list[int]) -> list[Cursor | None]:
        """The cursor before each token, and before the end token."""
        cursors: list[Cursor | None] = [self._start(scope)]
        for token in tokens:
            cursors.append(cursors[-1] and cursors[-1].advance(token))
        return cursors

    def _padded(self, rows: Sequence[list[int]]) -> torch.Tensor:
        padded = pad_sequence([torch.tensor(row) for row in rows], True, self.tokenizer.pad_token_id)
        return padded.to(self.model.device)


def _draft(beam: Beam, symbols: Sequence[str]) -> Draft:
    return Draft(tuple(with_symbols(each, symbols) for each in beam.programs), beam.probability)


def _short_and_long(lengths: list[int]) -> list[list[int]]:
    """The indexes, in the two groups that need the least padding: NULL is one token, and a program many."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    cut = max(
        range(1, len(order) + 1), key=lambda count: count * (lengths[order[-1]] - lengths[order[count - 1]])
    )
    return [group for group in (order[:cut], order[cut:]) if group]
