"""An encoder that says whether claims are true of a context of facts and rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModel, AutoTokenizer

from nspdsl.batching import in_batches
from nspdsl.errors import LimitError
from nspdsl.settings import RuleClassifierSettings

from ..runtime.adapters import make_trainable
from ..runtime.pretrained import load
from .clause_head import ClauseHead, clause_labels

_CONTEXT = -1
_CLAIMS_PER_ROW = 16
_BATCH = 8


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
        config = load(AutoConfig, settings.base_model)
        self.tokenizer = load(AutoTokenizer, settings.base_model)
        config.update(
            dict.fromkeys(["hidden_dropout_prob", "attention_probs_dropout_prob"], settings.dropout)
        )
        self.model = load(AutoModel, settings.base_model, config=config, dtype=torch.float32)
        self.model.pooler = None
        make_trainable(self.model, settings, for_training)
        self.head = torch.nn.Linear(config.hidden_size, 1)
        self.clause_head = ClauseHead(config.hidden_size) if for_training and settings.clause_weight else None
        # RoBERTa counts its positions from after the padding token's.
        self._first_position: int = getattr(self.model.embeddings, "padding_idx", -1) + 1
        self._limit: int = config.max_position_embeddings - self._first_position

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
        pairs = [(" ".join(context.split()), " ".join(claim.split())) for claim in claims]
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
        device = self.head.weight.device
        ids, positions, types, claims = pad_sequence([row.tokens for row in rows], True).to(device).unbind(2)
        places = [(index, head) for index, row in enumerate(rows) for head in row.heads]
        owners, heads = torch.tensor(places, device=device).unbind(1)
        lengths = torch.tensor([len(row) for row in rows], device=device)
        is_real = torch.arange(ids.shape[1], device=device) < lengths[:, None]
        sees = is_real[:, None] & ((claims[:, :, None] == claims[:, None]) | (claims[:, None] == _CONTEXT))
        output = self.model(
            ids,
            sees[:, None],
            token_type_ids=types,
            position_ids=positions + self._first_position,
            output_hidden_states=self.training and self.clause_head is not None,
        )
        return self.head(output.last_hidden_state[owners, heads])[:, 0].float(), owners, output.hidden_states


def _tokens(ids: list[int], types: list[int], positions: Iterable[int], claim: int) -> list[tuple[int, ...]]:
    return [(ids[at], at, types[at], claim) for at in positions]
