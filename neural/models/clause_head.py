"""A head that reads, off each clause of a context, whom it is true of. Only training uses it."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, layer_norm, linear, pad

from nspdsl.errors import InputError
from nspdsl.rules.clauses import Clauses

_WIDTH = 64
_GAIN = 0.5


def clause_labels(
    context: str, claims: Sequence[str], encoded: Any, places: Mapping[tuple[int, int], int], tokenizer: Any
) -> torch.Tensor | None:
    """For each clause and entity: the clause's place in the row, the entity's token, and 1 for a subject.

    `encoded` has a pair for each claim, and `places` the row's index for a pair's number and token.
    """
    try:
        clauses = Clauses(context)
    except InputError:
        return None
    found = [(0, 0, clause) for clause in clauses.of_context()]
    found += [(pair, 1, clause) for pair, claim in enumerate(claims) for clause in clauses.of_claim(claim)]
    last_tokens = {
        entity: tokenizer.encode(f" {name}", add_special_tokens=False)[-1]
        for entity, name in clauses.names.items()
    }
    # The head can't tell apart two names that end alike, so they count as one.
    labels = [
        (
            places[pair, encoded.char_to_token(pair, clause.at, side)],
            token,
            token in map(last_tokens.get, clause.subjects),
        )
        for pair, side, clause in found
        for token in dict.fromkeys(last_tokens.values())
    ]
    return torch.tensor(labels, dtype=torch.long).view(-1, 3)


class ClauseHead(torch.nn.Module):
    """Scores a clause's state against the start of an entity's word embedding, so that any name will do."""

    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self._width = min(_WIDTH, hidden_size)
        # One more output, which is the same for every entity.
        self.weight = torch.nn.Parameter(torch.zeros(self._width + 1, hidden_size))
        self.bias = torch.nn.Parameter(torch.zeros(self._width + 1))

    def forward(
        self, layers: Sequence[torch.Tensor], embeddings: Any, clauses: Sequence[torch.Tensor | None]
    ) -> torch.Tensor:
        """Each row's loss, summed over its labels. `layers` begins with the embedded tokens."""
        own = [pad(each, (1, 0), value=row) for row, each in enumerate(clauses) if each is not None]
        every = torch.cat([torch.zeros(0, 4, dtype=torch.long), *own]).to(self.weight.device)
        rows, places, tokens, labels = every.unbind(1)
        entities = layer_norm(embeddings(tokens)[:, : self._width].detach(), (self._width,))
        # What only the top layer knows comes too late for a claim to use, so the layers under it are asked.
        states = torch.stack([layer[rows, places] for layer in layers[(len(layers) - 1) // 2 : -1]])
        scores = linear(states, self.weight, self.bias) * (pad(entities, (0, 1), value=1) * _GAIN)
        logits = scores.sum(-1).float()
        losses = binary_cross_entropy_with_logits(
            logits, labels.to(logits).expand_as(logits), reduction="none"
        )
        return logits.new_zeros(len(clauses)).index_add(0, rows, losses.mean(0))
