"""Tells the pointer which tags stand near which words of the question.

Each step of the decoder chooses the words that it is looking up, and how to weigh each kind of nearness.
With a few thousand questions that is learned far sooner than attention is.
"""

import torch

from nspdsl.features.v1.figures import FIGURE_FEATURES

from .features import NEARNESSES, RELATION_FEATURES, RIVAL_FEATURES, PointerFeatures
from .stacks import History, rows_at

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
        self, hidden: torch.Tensor, words: torch.Tensor, features: PointerFeatures, history: History
    ) -> torch.Tensor:
        """A logit for each input, step and tag."""
        steps, keys = (each.unflatten(2, (_HEADS, _WIDTH)) for each in (self.step(hidden), words))
        looked_up = (torch.einsum("bshw,bjhw->bshj", steps, keys) / _WIDTH**0.5).sigmoid()
        near = torch.einsum("bshj,bjtk->bsthk", looked_up, features.nearness).flatten(3)
        past = torch.cat([rows_at(features.relations, history.last[..., 0]), history.used[..., None]], 3)
        by_tag = features.by_tag[:, None].expand(*near.shape[:3], -1)
        inputs = torch.cat([each.to(near) for each in (near, by_tag, past)], 3)
        return torch.einsum("bstf,bsf->bst", inputs, self.weights(hidden))
