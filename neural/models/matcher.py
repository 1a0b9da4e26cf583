"""Tells the pointer which tags stand near which words of the question.

Each step of the decoder chooses the words that it is looking up, and how to weigh each kind of nearness.
With a few thousand questions that is learned far sooner than attention is.
"""

from collections.abc import Sequence

import torch

from nspdsl.features.v1.figures import FIGURE_FEATURES

from .features import NEARNESSES, RELATION_FEATURES, RIVAL_FEATURES, PointerFeatures

_WIDTH = 48
_HEADS = 2
_FIRST_WEIGHT = 0.1


class Matcher(torch.nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        by_tag = FIGURE_FEATURES + NEARNESSES + RIVAL_FEATURES
        self.traits = torch.nn.Linear(by_tag, width)
        self.word = torch.nn.Linear(width, _HEADS * _WIDTH)
        self.step = torch.nn.Linear(width, _HEADS * _WIDTH)
        self.weights = torch.nn.Linear(width, _HEADS * NEARNESSES + by_tag + RELATION_FEATURES)
        torch.nn.init.zeros_(self.weights.weight)
        torch.nn.init.zeros_(self.weights.bias)
        torch.nn.init.constant_(self.weights.bias[: _HEADS * NEARNESSES], _FIRST_WEIGHT)

    def scores(
        self,
        hidden: torch.Tensor,
        words: torch.Tensor,
        features: PointerFeatures,
        histories: Sequence[Sequence[int]],
    ) -> torch.Tensor:
        """A logit for each step and tag. A step's history has the tags that its program has used so far."""
        steps, keys = (each.unflatten(1, (_HEADS, _WIDTH)) for each in (self.step(hidden), words))
        looked_up = (torch.einsum("shw,jhw->shj", steps, keys) / _WIDTH**0.5).sigmoid()
        near = torch.einsum("shj,jtk->sthk", looked_up, features.nearness).flatten(2)
        past = near.new_zeros(*near.shape[:2], RELATION_FEATURES)
        for row, used in zip(past, histories, strict=True):
            if used:
                row[:, :-1], row[list(used), -1] = features.relations[used[-1]], 1
        inputs = torch.cat([near, features.by_tag.expand(len(hidden), -1, -1), past], 2)
        return torch.einsum("stf,sf->st", inputs, self.weights(hidden))
