"""An encoder that says whether claims are true of a context of facts and rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from nspdsl.batching import in_batches
from nspdsl.errors import LimitError
from nspdsl.evidence.tokens import on_one_line
from nspdsl.settings import RuleClassifierSettings

from ..runtime.adapters import make_trainable
from ..runtime.agreement import KNOWN_TO_AGREE, exactly, refusing, require_agreement
from ..runtime.pretrained import Pretrained
from .clause_head import ClauseHead, clause_labels

_CONTEXT = -1
_CLAIMS_PER_ROW = 16
_BATCH = 8
# Longer than the window of a model that attends only nearby.
_SAMPLE_TOKENS = 160


@dataclass(frozen=True, slots=True)
class RuleInput:
    """A context with some claims. Each claim is read off the token at its index in `heads`.

    A token is its id, its position, its type and its claim's number. `clauses` is from `clause_labels`.
    """

    tokens: torch.Tensor
    heads: list[int]
    labels: Sequence[bool] = ()
    clauses: torch.Tensor | None = None

    def __len__(self) -> int:
        return len(self.tokens)


class RuleClassifier(torch.nn.Module):
    """With `shared_context`, claims attend to the context and it to none, so one encoding serves them all."""

    def __init__(self, settings: RuleClassifierSettings, for_training: bool = True) -> None:
        super().__init__()
        self.settings = settings
        base = Pretrained(settings.base_model, settings.revision)
        config = base.config()
        self.tokenizer = base.tokenizer()
        config.update(
            dict.fromkeys(["hidden_dropout_prob", "attention_probs_dropout_prob"], settings.dropout)
        )
        self.model = base.model(AutoModel, config)
        self.model.pooler = None
        with refusing(settings.base_model, "the classifier"):
            # RoBERTa counts its positions from after the padding token's.
            self._first_position: int = getattr(self.model.embeddings, "padding_idx", -1) + 1
            self._limit: int = config.max_position_embeddings - self._first_position
            if for_training or config.model_type not in KNOWN_TO_AGREE:
                self._check_masking()
        make_trainable(self.model, settings, for_training)
        self.head = torch.nn.Linear(config.hidden_size, 1)
        self.clause_head = ClauseHead(config.hidden_size) if for_training and settings.clause_weight else None

    def rows(self, context: str, claims: Sequence[str], labels: Sequence[bool] = ()) -> list[RuleInput]:
        """Raises LimitError for a pair that is too long."""
        size = _CLAIMS_PER_ROW if self.settings.shared_context else 1
        return [
            self._row(context, claims[at : at + size], labels[at : at + size])
            for at in range(0, len(claims), size)
        ]

    def forward(self, rows: Sequence[RuleInput]) -> torch.Tensor:
        """Each row's loss, summed over its claims."""
        logits, owners, layers = self._logits(rows)
        labels = torch.tensor([label for row in rows for label in row.labels]).to(logits)
        losses = binary_cross_entropy_with_logits(logits, labels, reduction="none")
        losses = losses.new_zeros(len(rows)).index_add(0, owners, losses)
        if self.clause_head and layers:
            clauses = [row.clauses for row in rows]
            embeddings = self.model.get_input_embeddings()
            losses = losses + self.settings.clause_weight * self.clause_head(layers, embeddings, clauses)
        return losses

    @torch.no_grad()
    def beliefs(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The probability that each claim is true of its context. Neighbours with one context share work."""
        runs = groupby(pairs, lambda pair: pair[0])
        rows = [row for context, run in runs for row in self.rows(context, [claim for _, claim in run])]
        return [each for own in in_batches(rows, len, self._probabilities, _BATCH) for each in own.tolist()]

    def _probabilities(self, rows: Sequence[RuleInput]) -> Sequence[torch.Tensor]:
        logits, _, _ = self._logits(rows)
        return torch.split(logits.sigmoid().cpu(), [len(row.heads) for row in rows])

    def _row(self, context: str, claims: Sequence[str], labels: Sequence[bool]) -> RuleInput:
        pairs = [(on_one_line(context), on_one_line(claim)) for claim in claims]
        encoded = self.tokenizer(pairs, split_special_tokens=True, return_token_type_ids=True, verbose=False)
        tokens: list[tuple[int, ...]] = []
        heads = []
        for claim, (ids, types) in enumerate(zip(encoded.input_ids, encoded.token_type_ids, strict=True)):
            if len(ids) > self._limit:
                raise LimitError(
                    f"a pair has {len(ids):,} tokens, and the classifier reads at most {self._limit:,}"
                )
            if not self.settings.shared_context:
                tokens, heads = _tokens(ids, types, range(len(ids)), claim), [0]
                break
            # The claim begins after the separators, and gets a copy of the opening token to be read off.
            start = len(ids) - 1 - encoded.sequence_ids(claim).count(1)
            tokens = tokens or _tokens(ids, types, range(start), _CONTEXT)
            heads.append(len(tokens))
            tokens += _tokens(ids, types, [0, *range(start, len(ids))], claim)
        if not (labels and self.clause_head):
            return RuleInput(torch.tensor(tokens), heads, labels)
        # The context's tokens are the first pair's.
        places = {(max(claim, 0), at): index for index, (_, at, _, claim) in enumerate(tokens)}
        clauses = clause_labels(context, claims, encoded, places, self.tokenizer)
        return RuleInput(torch.tensor(tokens), heads, labels, clauses)

    def _logits(self, rows: Sequence[RuleInput]) -> tuple[torch.Tensor, torch.Tensor, Sequence[torch.Tensor]]:
        """Every claim's logit, the index of its row, and each layer's states if clauses are being learned."""
        places = [(index, head) for index, row in enumerate(rows) for head in row.heads]
        owners, heads = torch.tensor(places, device=self.model.device).unbind(1)
        output = self._encode(rows, every_layer=self.training and self.clause_head is not None)
        return self.head(output.last_hidden_state[owners, heads])[:, 0].float(), owners, output.hidden_states

    def _encode(self, rows: Sequence[RuleInput], every_layer: bool = False) -> Any:
        device = self.model.device
        ids, positions, types, claims = pad_sequence([row.tokens for row in rows], True).to(device).unbind(2)
        lengths = torch.tensor([len(row) for row in rows], device=device)
        is_real = torch.arange(ids.shape[1], device=device) < lengths[:, None]
        sees = is_real[:, None] & ((claims[:, :, None] == claims[:, None]) | (claims[:, None] == _CONTEXT))
        return self.model(
            ids,
            sees[:, None],
            token_type_ids=types,
            position_ids=positions + self._first_position,
            output_hidden_states=every_layer,
        )

    @exactly()
    def _check_masking(self) -> None:
        """That padded pairs get the model's own states, and that no claim is swayed by another in its row."""
        fact, claims = "Anne is red. ", ["Bob is not round.", "Anne is big."]
        size = len(self.tokenizer.tokenize(fact))
        pairs = [(fact * (min(_SAMPLE_TOKENS, self._limit // 2) // size), claims[0]), (fact, claims[1])]
        encoded = self.tokenizer(pairs, return_token_type_ids=True)
        rows = [
            RuleInput(torch.tensor(_tokens(ids, types, range(len(ids)), 0)), [0])
            for ids, types in zip(encoded.input_ids, encoded.token_type_ids, strict=True)
        ]
        for row, states in zip(rows, self._encode(rows).last_hidden_state, strict=True):
            ids, _, types, _ = row.tokens[None].unbind(2)
            require_agreement(states[: len(row)], self.model(ids, token_type_ids=types).last_hidden_state[0])
        if self.settings.shared_context:
            rows = [self._row(fact, claims, ()), self._row(fact, claims[1:], ())]
            together, alone = (self._encode([row]).last_hidden_state[0, row.heads[-1] :] for row in rows)
            require_agreement(together, alone)


def _tokens(ids: list[int], types: list[int], positions: Iterable[int], claim: int) -> list[tuple[int, ...]]:
    return [(ids[at], at, types[at], claim) for at in positions]
