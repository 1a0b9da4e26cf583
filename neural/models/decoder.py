"""The program decoder: a sequence-to-sequence model that scores only the tokens that the constraint allows.

It writes a symbol by pointing at its tag, so it reads the texts without markers.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import groupby, islice
from typing import Any, NamedTuple, cast

import torch
from transformers import AutoModelForSeq2SeqLM

from nspdsl.decoding import Cursor, Scope
from nspdsl.decoding.beams import Beam, Option, step
from nspdsl.decoding.pointers import Pointers, with_symbols
from nspdsl.errors import InputError, LimitError
from nspdsl.evidence.tokens import Place, covering, tokens_and_places, tokens_of, without_surrogates
from nspdsl.features import FEATURES_VERSION
from nspdsl.features.v1.words import words_of
from nspdsl.language import Signature
from nspdsl.settings import DecoderSettings
from nspdsl.tagging import Prepared, prepare
from nspdsl.values import Type
from nspdsl.writers import Draft, Drafts

from ..runtime.adapters import make_trainable
from ..runtime.agreement import KNOWN_TO_AGREE, check_packing, check_spelling, refusing
from ..runtime.packing import Decoding, Memory, encode, word_logits
from ..runtime.pretrained import Pretrained
from ..runtime.token_tree import TokenTree
from ..runtime.tokens import allowed_ids, as_mask, opening_token, restricted_log_softmax, spellings_of
from .embedder import Embedder
from .pointer import Pointer, Targets
from .similarity import similarities, texts_to_embed

_SURELY_NULL = 0.99
_FEW_BEAMS = 8
_CALIBRATION_PROGRAM = "diff(add({1},{3}),mul({2},100))=div(max({4},{5}),year({0}))"


@dataclass(frozen=True, slots=True)
class DecoderExample:
    """One input with the token ids of its `programs`, best first, if they are known.

    The first `shared` tokens are a passage. `words` are where its words and the question's begin.
    """

    input_ids: list[int]
    places: list[Place]
    scope: Scope
    programs: list[list[int]]
    prepared: Prepared
    shared: int = 0
    words: tuple[Sequence[int], Sequence[int]] = (), ()

    def __len__(self) -> int:
        return len(self.input_ids)


class _Step(NamedTuple):
    """A place at which a token is chosen: the input that owns it, and its program so far."""

    owner: int
    cursor: Cursor | None
    tokens: Sequence[int]


class ProgramDecoder(torch.nn.Module):
    """Without a `features_version` it is a verifier's of format 1, which reads a premise and a claim."""

    def __init__(
        self,
        settings: DecoderSettings,
        signatures: tuple[Signature, ...],
        quotes: bool,
        features_version: int | None = FEATURES_VERSION,
        for_training: bool = True,
    ) -> None:
        super().__init__()
        self.settings = settings
        base = Pretrained(settings.base_model, settings.revision)
        config = base.config()
        with refusing(settings.base_model, "the decoder"):
            if not hasattr(config, "decoder_layerdrop"):
                raise ValueError("it must be of BART's family")
            self.tokenizer = base.tokenizer()
            spellings = spellings_of(self.tokenizer)
            check_spelling(self.tokenize, spellings, config.vocab_size)
            config.update(
                dict.fromkeys(["dropout", "attention_dropout", "activation_dropout"], settings.dropout)
            )
            self.model = base.model(AutoModelForSeq2SeqLM, config)
            self._end: int = self.tokenizer.eos_token_id
            opening = opening_token(self.tokenizer)
            self.prefix = [config.decoder_start_token_id, *([] if opening is None else [opening])]
            if for_training or config.model_type not in KNOWN_TO_AGREE:
                sample = self.tokenize("Ann had 12 pens, and lost 5.")
                check_packing(self.model, [*sample, self._end], [*self.prefix, *sample])
            self.pointers = Pointers(spellings, config.vocab_size, config.max_position_embeddings)
        make_trainable(self.model, settings, for_training)
        self._signatures, self._quotes = signatures, quotes
        self._result_type = None if features_version else Type.BOOLEAN
        self.embedder = Embedder(settings.embedder, settings.embedder_revision) if settings.embedder else None
        self.pointer = Pointer(config.d_model, features_version, self.embedder.width if self.embedder else 0)
        self._mean_embedding: torch.Tensor = self.model.get_input_embeddings().weight.detach().mean(0).clone()
        self._null = self.tokenize("NULL")[0]

    def tokenize(self, text: str) -> list[int]:
        """The text's own tokens. A `</s>` in it is just text."""
        text = without_surrogates(text)
        return list(
            self.tokenizer(text, add_special_tokens=False, split_special_tokens=True, verbose=False).input_ids
        )

    def count_tokens(self, text: str) -> int:
        return len(tokens_of(self.tokenizer, text))

    def example(self, prepared: Prepared, programs: Sequence[str] = ()) -> DecoderExample:
        """Raises InputError if this decoder could never write the best program. Such others are dropped."""
        ids, places = tokens_and_places(self.tokenizer, prepared)
        opening = self.prefix[1:]
        size, limit = len(opening) + len(ids) + 1, self.model.config.max_position_embeddings
        if size > limit:
            raise LimitError(f"the input has {size:,} tokens, and the decoder reads at most {limit:,}")
        scope = self._scope(prepared)
        spelled = [self._spelled(each, prepared, scope) for each in programs]
        if spelled[:1] == [[]]:
            limit = self.settings.max_program_tokens
            raise InputError(f"{programs[0]} quotes text that isn't there, or is over {limit} tokens long")
        example = DecoderExample(
            [*opening, *ids, self._end],
            [Place(each.start + len(opening), each.end + len(opening), each.text) for each in places],
            scope,
            list(filter(None, spelled)),
            prepared,
        )
        if self.pointer.matcher is None:
            return example
        passage, question = prepared.sources
        asked = tokens_of(self.tokenizer, question)
        shared = size - 1 - len(asked)
        words = [
            shared + covering(asked, word.start, word.start + 1).start
            for word in words_of(question)
            if word.stem
        ]
        return replace(
            example, shared=shared, words=(_word_starts(self.tokenizer, passage, len(opening)), words)
        )

    def forward(self, examples: Sequence[DecoderExample]) -> torch.Tensor:
        """Each example's negative log-likelihood over the allowed tokens, summed over its programs."""
        memory, targets = self._read(examples)
        runs = [(owner, program) for owner, example in enumerate(examples) for program in example.programs]
        labels = [[*program, self._end] for _, program in runs]
        fed = [(owner, [*self.prefix, *program]) for owner, program in runs]
        hidden = self._begin(fed, Decoding(self.model.get_decoder(), memory), targets)
        steps = [
            _Step(owner, cursor, program[:length])
            for owner, program in runs
            for length, cursor in enumerate(self._cursors(examples[owner].scope, program))
        ]
        ids, log_probs = self._score(hidden, targets, steps)
        columns = torch.searchsorted(ids, torch.tensor([token for each in labels for token in each]))
        chosen = log_probs.gather(1, columns.to(log_probs.device)[:, None])
        likelihoods = torch.stack(
            [part.sum() for part in torch.split(chosen, [len(each) for each in labels])]
        )
        losses = [
            -(part - torch.arange(1, len(part) + 1).to(part).log()).logsumexp(0)
            for part in torch.split(likelihoods, [len(example.programs) for example in examples])
        ]
        # A batch without tags must still give every weight a gradient, for processes to exchange.
        return torch.stack(losses) + 0 * sum(each.inputs.sum() for each in targets)

    @torch.inference_mode()
    def write(self, inputs: Sequence[Prepared]) -> list[Drafts]:
        """For each input of one batch, its likeliest programs, and the probability of NULL.

        NULL is kept out of the search. It would win whenever the rest is split between several functions.
        """
        examples = [self.example(each) for each in inputs]
        memory, targets = self._read(examples)
        decoding = Decoding(self.model.get_decoder(), memory)
        tree = TokenTree(partial(self._decode, decoding=decoding, targets=targets))
        tree.grow([(owner, ~owner, self.prefix) for owner in range(len(inputs))])
        live, nulls = [], list[float]()
        for owner, example in enumerate(examples):
            start, last = self.start(example.scope), (owner + 1) * len(self.prefix) - 1
            live.append([Beam(start, last - 1 if len(self.prefix) > 1 else ~owner, self.prefix[-1])])
        finished: list[list[Beam]] = [[] for _ in inputs]
        while any(live):
            ready = self._fed_rows(live, tree)
            steps = [_Step(owner, beam.cursor, beam.tokens) for owner in ready for beam in live[owner]]
            hidden = tree.states([row for rows in ready.values() for row in rows])
            ids, log_probs = self._score(hidden, targets, steps)
            if not nulls:
                null = ids.tolist().index(self._null)
                nulls = log_probs[:, null].exp().tolist()
                log_probs[:, null] = -torch.inf
            options = iter(self._options(ids, log_probs))
            for owner, rows in ready.items():
                done = finished[owner]
                floor = max((beam.probability for beam in done), default=0.0)
                grown = step(live[owner], rows, list(islice(options, len(rows))), floor)
                del grown[self.settings.beams - len(done) :]
                done += [beam for beam in grown if beam.is_finished]
                is_hopeless = nulls[owner] > _SURELY_NULL
                live[owner] = [] if is_hopeless else [beam for beam in grown if not beam.is_finished]
        return [
            Drafts(null, tuple(_draft(beam, list(prepared.bindings)) for beam in beams))
            for null, beams, prepared in zip(nulls, finished, inputs, strict=True)
        ]

    def calibrate(self, first: str, second: str) -> None:
        """Runs on two texts and a typical program, so that quantization can observe the activations."""
        asks = self.pointer.matcher is not None
        prepared = (
            prepare(passage=first, question=second) if asks else prepare(premise=first, hypothesis=second)
        )
        memory, targets = self._read([self.example(prepared)])
        symbols = list(prepared.bindings)
        tokens = self.pointers.tokens(_CALIBRATION_PROGRAM.format(*symbols), symbols, self.tokenize)
        self._begin([(0, [*self.prefix, *tokens])], Decoding(self.model.get_decoder(), memory), targets)
        if self.embedder:
            self.embedder.forget()

    @staticmethod
    def _fed_rows(live: Sequence[Sequence[Beam]], tree: TokenTree) -> dict[int, list[int]]:
        """The rows of the inputs whose beams can all go on. If there are none, the decoder takes a step."""
        while True:
            rows = {owner: [tree.row(b.row, b.token) for b in beams] for owner, beams in enumerate(live)}
            if ready := {owner: each for owner, each in rows.items() if each and None not in each}:
                return cast(dict[int, list[int]], ready)
            beams = [(o, b) for o, each in enumerate(live) for b in each if tree.row(b.row, b.token) is None]
            # A step for a few tokens waits on the weights, so the punctuation that should follow rides free.
            is_small = len(beams) <= _FEW_BEAMS
            tree.grow([(o, b.row, [b.token, *(b.cursor.expected() if is_small else ())]) for o, b in beams])

    def _options(self, ids: torch.Tensor, log_probs: torch.Tensor) -> list[list[Option]]:
        values, columns = log_probs.cpu().topk(min(self.settings.beams, len(ids)))
        return [
            [(token, value) for token, value in zip(*row, strict=True) if value > -math.inf]
            for row in zip(ids[columns].tolist(), values.tolist(), strict=True)
        ]

    def _score(
        self, hidden: torch.Tensor, targets: Sequence[Targets], steps: Sequence[_Step]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The sorted ids that any step allows, and each step's log-probabilities over them."""
        first, most = self.pointers.first, max(len(each.keys) for each in targets)
        allowed = [allowed_ids(each.cursor, [self._end]) for each in steps]
        pointed = hidden.new_zeros(len(steps), most, dtype=torch.float)
        can_point = [at for at, own in enumerate(allowed) if own.max() >= first]
        for owner, own in groupby(can_point, lambda at: steps[at].owner):
            rows = list(own)
            histories = [[token - first for token in steps[at].tokens if token >= first] for at in rows]
            scores = self.pointer.scores(hidden[rows], targets[owner], histories)
            pointed[rows, : scores.shape[1]] = scores.float()
        ids, columns = torch.unique(
            torch.cat([*allowed, torch.arange(first, first + most)]), return_inverse=True
        )
        mask = as_mask(columns.split([*map(len, allowed), most])[:-1], len(ids))
        words = ids[: len(ids) - most].to(hidden.device)
        logits = torch.cat([word_logits(self.model, hidden, words), pointed], 1)
        if self.pointer.tables:
            nulls = torch.cat([each.table.null for each in targets if each.table])[
                [each.owner for each in steps]
            ]
            is_first = torch.tensor([not each.tokens for each in steps])
            logits = logits + nulls[:, None] * (is_first[:, None] & (ids == self._null)).to(logits.device)
        return ids, restricted_log_softmax(logits, mask)

    def _read(self, examples: Sequence[DecoderExample]) -> tuple[Memory, list[Targets]]:
        parts = [(each.input_ids[: each.shared], each.input_ids[each.shared :]) for each in examples]
        memory = encode(self.model.get_encoder(), parts)
        vectors = self.embeddings(examples)
        return memory, [
            self.targets(
                memory.states.index_select(0, torch.tensor(rows, device=memory.states.device)),
                example,
                vectors,
            )
            for rows, example in zip(memory.rows, examples, strict=True)
        ]

    def embeddings(self, examples: Sequence[DecoderExample]) -> Mapping[str, torch.Tensor]:
        texts = (text for example in examples for text in texts_to_embed(example.prepared))
        return self.embedder.embed(texts) if self.embedder else {}

    def targets(
        self, states: torch.Tensor, example: DecoderExample, vectors: Mapping[str, torch.Tensor]
    ) -> Targets:
        """`states` are this input's own, and `vectors` the embedder's, if there is one."""

        def embed(places: Sequence[int]) -> torch.Tensor:
            ids = torch.tensor(
                [example.input_ids[at] for at in places], dtype=torch.long, device=states.device
            )
            embeddings: torch.Tensor = self.model.get_input_embeddings().weight.detach()[ids]
            return embeddings - self._mean_embedding.to(embeddings)

        found = similarities(example.prepared, vectors, states.device) if vectors else None
        return self.pointer.targets(states, example.prepared, example.places, example.words, embed, found)

    def _begin(
        self,
        runs: Sequence[tuple[int, list[int]]],
        decoding: Decoding,
        targets: Sequence[Targets],
    ) -> torch.Tensor:
        """Feeds each owner's tokens. Gives the states from the prefix's last on."""
        places = [(run, position) for run, (_, tokens) in enumerate(runs) for position in range(len(tokens))]
        run_of, position = torch.tensor(places).T
        sees = (run_of[:, None] == run_of).tril()
        fed = [(owner, token) for owner, tokens in runs for token in tokens]
        kept = position >= len(self.prefix) - 1
        return self._decode(fed, sees, decoding, targets)[kept]

    def _decode(
        self,
        fed: Sequence[tuple[int, int]],
        sees: torch.Tensor,
        decoding: Decoding,
        targets: Sequence[Targets],
    ) -> torch.Tensor:
        decoder, first = self.model.get_decoder(), self.pointers.first
        sees = sees.to(decoder.embed_tokens.weight.device)
        words = decoder.embed_tokens(
            torch.tensor([min(token, first - 1) for _, token in fed], device=sees.device)
        )
        inputs = [
            targets[owner].inputs[token - first].to(word)
            if token >= first
            else word + targets[owner].opening
            if token == self.prefix[-1]
            else word
            for word, (owner, token) in zip(words, fed, strict=True)
        ]
        return decoding.feed(torch.stack(inputs), sees, [owner for owner, _ in fed])

    def _spelled(self, program: str, prepared: Prepared, scope: Scope) -> list[int]:
        """The program's tokens, or none if the constraint refuses them."""
        tokens = self.pointers.tokens(program, list(prepared.bindings), self.tokenize)
        last = self._cursors(scope, tokens)[-1]
        return tokens if last and last.can_end else []

    def _scope(self, prepared: Prepared) -> Scope:
        scope = replace(Scope.of(prepared, result_type=self._result_type), signatures=self._signatures)
        return scope if self._quotes else replace(scope, sources=())

    def start(self, scope: Scope) -> Cursor:
        return self.pointers.start(scope, self.settings.max_program_tokens)

    def _cursors(self, scope: Scope, tokens: list[int]) -> list[Cursor | None]:
        """The cursor before each token, and before the end token."""
        cursors: list[Cursor | None] = [self.start(scope)]
        for token in tokens:
            cursors.append(cursors[-1] and cursors[-1].advance(token))
        return cursors


@lru_cache(maxsize=64)
def _word_starts(tokenizer: Any, text: str, offset: int) -> tuple[int, ...]:
    tokens = tokens_of(tokenizer, text)
    starts = (covering(tokens, word.start, word.start + 1).start for word in words_of(text))
    return tuple(offset + min(start, max(len(tokens) - 1, 0)) for start in starts)


def _draft(beam: Beam, symbols: Sequence[str]) -> Draft:
    return Draft(with_symbols(beam.spelled.decode().strip(), symbols), beam.probability)
