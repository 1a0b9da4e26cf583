"""The program decoder: a sequence-to-sequence model that scores only the tokens that the constraint allows.

It writes a symbol by pointing at its tag, so it reads the texts without markers.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice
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
from ..runtime.packing import Decoding, encode, word_logits
from ..runtime.pretrained import Pretrained
from ..runtime.stacking import moved
from ..runtime.token_tree import TokenTree
from ..runtime.tokens import opening_token, restricted_log_softmax, spellings_of
from .choices import Choices, Step, choices_at
from .embedder import Embedder
from .pointer import Pointer, Targets
from .similarity import phrases_of
from .stacks import Stack, reading_of, stacks_of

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
    programs: list[list[int]]
    prepared: Prepared
    shared: int = 0
    words: tuple[Sequence[int], Sequence[int]] = (), ()

    def __len__(self) -> int:
        return len(self.input_ids)


class Inputs(NamedTuple):
    """Each input's shared ids and its own, the pointer's stacks, and the texts for the embedder."""

    parts: list[tuple[list[int], list[int]]]
    stacks: list[Stack]
    texts: list[str]


class Batch(NamedTuple):
    """Each of the `runs` is a program, with its owner. `labels` has each step's column, owner and program."""

    inputs: Inputs
    runs: list[tuple[int, list[int]]]
    choices: Choices
    labels: torch.Tensor
    priors: torch.Tensor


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
        self._features, embeddings = features_version, self.model.get_input_embeddings().weight.detach()
        self._mean_embedding: torch.Tensor = embeddings.mean(0).clone()
        # Frozen ones stay behind when the model moves to a GPU, which the processes that collate can't reach.
        self._embeddings: torch.Tensor | None = (
            embeddings if for_training and not settings.all_weights else None
        )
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
        spelled = [self._spelled(each, prepared) for each in programs]
        if spelled[:1] == [[]]:
            limit = self.settings.max_program_tokens
            raise InputError(f"{programs[0]} quotes text that isn't there, or is over {limit} tokens long")
        example = DecoderExample(
            [*opening, *ids, self._end],
            [Place(each.start + len(opening), each.end + len(opening), each.text) for each in places],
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

    def collate(self, examples: Sequence[DecoderExample]) -> Batch:
        """All the work on a batch that takes no trained weight, and no device."""
        inputs = self.inputs(examples)
        runs, steps, labels = [], list[Step](), list[tuple[int, int, int]]()
        for owner, example in enumerate(examples):
            for rank, program in enumerate(example.programs):
                runs.append((owner, [*self.prefix, *program]))
                cursors = self._cursors(example.prepared, program)
                steps += [Step(owner, cursor, program[:length]) for length, cursor in enumerate(cursors)]
                labels += [(token, owner, rank) for token in (*program, self._end)]
        choices = choices_at(steps, inputs.stacks, self.pointers.first, self._end)
        tokens, owners, ranks = torch.tensor(labels).T.contiguous()
        # A later program counts for less, and one that an example lacks for nothing.
        priors = torch.full((len(examples), int(ranks.max()) + 1), -torch.inf)
        priors[owners, ranks] = -ranks.log1p()
        return Batch(
            inputs,
            runs,
            choices,
            torch.stack([torch.searchsorted(choices.ids, tokens), owners, ranks]),
            priors,
        )

    def forward(self, batch: Batch) -> torch.Tensor:
        """Each example's negative log-likelihood over the allowed tokens, summed over its programs."""
        decoding, targets = self._read(batch.inputs)
        log_probs = self._score(self._begin(batch.runs, decoding, targets), targets, batch.choices)
        columns, owners, ranks = batch.labels.to(log_probs.device)
        chosen = log_probs.gather(1, columns[:, None])[:, 0]
        likelihoods = batch.priors.to(chosen).index_put((owners, ranks), chosen, accumulate=True)
        # A batch without tags must still give every weight a gradient, for processes to exchange.
        return 0 * targets.inputs.sum() - likelihoods.logsumexp(1)

    @torch.inference_mode()
    def write(self, inputs: Sequence[Prepared]) -> list[Drafts]:
        """For each input of one batch, its likeliest programs, and the probability of NULL.

        NULL is kept out of the search. It would win whenever the rest is split between several functions.
        """
        read = self.inputs([self.example(each) for each in inputs])
        decoding, targets = self._read(read)
        tree = TokenTree(partial(self._decode, decoding=decoding, targets=targets))
        tree.grow([(owner, ~owner, self.prefix) for owner in range(len(inputs))])
        live, nulls = [], list[float]()
        for owner, prepared in enumerate(inputs):
            start, last = self.start(prepared), (owner + 1) * len(self.prefix) - 1
            live.append([Beam(start, last - 1 if len(self.prefix) > 1 else ~owner, self.prefix[-1])])
        finished: list[list[Beam]] = [[] for _ in inputs]
        while any(live):
            ready = self._fed_rows(live, tree)
            steps = [Step(owner, beam.cursor, beam.tokens) for owner in ready for beam in live[owner]]
            hidden = tree.states([row for rows in ready.values() for row in rows])
            choices = choices_at(steps, read.stacks, self.pointers.first, self._end)
            ids, log_probs = choices.ids, self._score(hidden, targets, choices)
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
        decoding, targets = self._read(self.inputs([self.example(prepared)]))
        symbols = list(prepared.bindings)
        tokens = self.pointers.tokens(_CALIBRATION_PROGRAM.format(*symbols), symbols, self.tokenize)
        self._begin([(0, [*self.prefix, *tokens])], decoding, targets)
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

    def _score(self, hidden: torch.Tensor, targets: Targets, choices: Choices) -> torch.Tensor:
        """Each step's log-probabilities over the ids of the choices."""
        ids, mask, owners, is_first, pointings = moved(choices, hidden.device)
        pointed = self.pointer.scores(hidden, targets, pointings)
        logits = torch.cat([word_logits(self.model, hidden, ids[: len(ids) - targets.most]), pointed], 1)
        if targets.nulls is not None:
            logits = logits + (targets.nulls[owners] * is_first)[:, None] * (ids == self._null)
        return restricted_log_softmax(logits, mask)

    def inputs(self, examples: Sequence[DecoderExample]) -> Inputs:
        numbers = {"": 0}
        readings = [
            reading_of(
                each.prepared,
                each.places,
                each.words,
                self._features,
                partial(self._embedded, each.input_ids),
                phrases_of(each.prepared, numbers) if self.embedder else None,
            )
            for each in examples
        ]
        parts = [(each.input_ids[: each.shared], each.input_ids[each.shared :]) for each in examples]
        return Inputs(parts, stacks_of(readings, self.model.device), list(numbers))

    def _embedded(self, ids: Sequence[int], places: Sequence[int]) -> torch.Tensor:
        table = (
            self.model.get_input_embeddings().weight.detach()
            if self._embeddings is None
            else self._embeddings
        )
        return (
            table[torch.tensor([ids[at] for at in places], dtype=torch.long)].cpu().float()
            - self._mean_embedding
        )

    def _read(self, inputs: Inputs) -> tuple[Decoding, Targets]:
        memory = encode(self.model.get_encoder(), inputs.parts)
        return Decoding(self.model.get_decoder(), memory), self.targets(memory.states, memory.rows, inputs)

    def targets(self, states: torch.Tensor, rows: torch.Tensor, inputs: Inputs) -> Targets:
        """`rows` has the place among the `states` of each input's tokens."""
        vectors = self.embedder.embed(inputs.texts) if self.embedder else None
        return self.pointer.targets(states, rows, moved(inputs.stacks, states.device), vectors)

    def _begin(
        self, runs: Sequence[tuple[int, list[int]]], decoding: Decoding, targets: Targets
    ) -> torch.Tensor:
        """Feeds each owner's tokens. Gives the states from the prefix's last on."""
        places = [(run, position) for run, (_, tokens) in enumerate(runs) for position in range(len(tokens))]
        run_of, position = torch.tensor(places).T
        run_of = run_of.to(self.model.device)
        fed = [(owner, token) for owner, tokens in runs for token in tokens]
        hidden = self._decode(fed, (run_of[:, None] == run_of).tril(), decoding, targets)
        return hidden[position >= len(self.prefix) - 1]

    def _decode(
        self, fed: Sequence[tuple[int, int]], sees: torch.Tensor, decoding: Decoding, targets: Targets
    ) -> torch.Tensor:
        return decoding.feed(
            self.embed(fed, targets), sees.to(self.model.device), [owner for owner, _ in fed]
        )

    def embed(self, fed: Sequence[tuple[int, int]], targets: Targets) -> torch.Tensor:
        """The decoder's input for each owner's token."""
        first, opening = self.pointers.first, self.prefix[-1]
        ids = torch.tensor([min(token, first - 1) for _, token in fed], device=self.model.device)
        tags = [
            (o, token - first if token >= first else -1 if token == opening else None) for o, token in fed
        ]
        return targets.fed(self.model.get_decoder().embed_tokens(ids), tags)

    def _spelled(self, program: str, prepared: Prepared) -> list[int]:
        """The program's tokens, or none if the constraint refuses them."""
        tokens = self.pointers.tokens(program, list(prepared.bindings), self.tokenize)
        last = self._cursors(prepared, tokens)[-1]
        return tokens if last and last.can_end else []

    def start(self, prepared: Prepared, allow_null: bool = True) -> Cursor:
        scope = Scope.of(prepared, result_type=self._result_type)
        scope = replace(scope, signatures=self._signatures, allow_null=allow_null)
        return self.pointers.start(
            scope if self._quotes else replace(scope, sources=()), self.settings.max_program_tokens
        )

    def _cursors(self, prepared: Prepared, tokens: list[int]) -> list[Cursor | None]:
        """The cursor before each token, and before the end token."""
        cursors: list[Cursor | None] = [self.start(prepared)]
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
