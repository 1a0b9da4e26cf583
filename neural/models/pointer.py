"""The layers with which a decoder points at tags."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch.nn.functional import layer_norm

from nspdsl.evidence.tokens import Place
from nspdsl.tagging import Prepared

from .features import PointerFeatures, pointer_features
from .matcher import Matcher
from .similarity import Similarities
from .table_features import table_tensors
from .table_matcher import TableEncoding, TableMatcher

_WIDTH = 128
_MOST_TEXTS = 2
# Brings a new layer's output down to the length of a word's embedding, which the position is added to.
_FEED_SCALE = 0.1


@dataclass(frozen=True, slots=True)
class Targets:
    """One input's tags, as keys to point at and as the decoder's next inputs, and its question's words."""

    keys: torch.Tensor
    inputs: torch.Tensor
    words: torch.Tensor | None = None
    features: PointerFeatures | None = None
    table: TableEncoding | None = None

    @property
    def opening(self) -> torch.Tensor | float:
        """What adds to the decoder's first input."""
        return _FEED_SCALE * self.table.summary if self.table else 0.0


class Pointer(torch.nn.Module):
    """A tag is the mean of its tokens' encodings. From it come its score, and the decoder's next input."""

    def __init__(self, width: int, features_version: int | None, embedding: int = 0) -> None:
        """Without a version of the features, it has only the encodings to go by."""
        super().__init__()
        self.texts = torch.nn.Embedding(_MOST_TEXTS, width)
        self.key = torch.nn.Linear(width, _WIDTH)
        self.query = torch.nn.Linear(width, _WIDTH)
        self.feed = torch.nn.Sequential(torch.nn.Linear(width, _WIDTH), torch.nn.Linear(_WIDTH, width))
        torch.nn.init.normal_(self.texts.weight, std=0.3)
        self.matcher = Matcher(width) if features_version else None
        self.tables = TableMatcher(width, embedding) if features_version and features_version > 1 else None

    def targets(
        self,
        states: torch.Tensor,
        prepared: Prepared,
        places: Sequence[Place],
        words: tuple[Sequence[int], Sequence[int]],
        embed: Callable[[Sequence[int]], torch.Tensor],
        similarities: Similarities | None = None,
    ) -> Targets:
        """`words` are where those of the passage and the question begin. `embed` gives their embeddings."""
        shares = torch.zeros(len(places), len(states))
        for share, place in zip(shares, places, strict=True):
            share[place.start : place.end] = 1 / max(place.end - place.start, 1)
        texts = torch.tensor([place.text for place in places], dtype=torch.long, device=states.device)
        tags = _normal(shares.to(states) @ states) + self.texts(texts)
        if self.matcher is None:
            return Targets(self.key(tags), _FEED_SCALE * self.feed(tags))
        features = pointer_features(prepared, states.device, 2 if self.tables else 1)
        tags = tags + self.matcher.traits(features.by_tag)
        question = _normal(states[list(words[1])])
        table = None
        if self.tables:
            found = table_tensors(prepared, features, embed(words[0]), embed(words[1]))
            table = self.tables.read(found, features, _normal(states[list(words[0])]), question, similarities)
            tags = tags + table.tags
        return Targets(
            self.key(tags), _FEED_SCALE * self.feed(tags), self.matcher.word(question), features, table
        )

    def scores(
        self, hidden: torch.Tensor, targets: Targets, histories: Sequence[Sequence[int]]
    ) -> torch.Tensor:
        """For each of one input's steps, the logit of each of its tags."""
        hidden = _normal(hidden)
        scores: torch.Tensor = self.query(hidden) @ targets.keys.T / _WIDTH**0.5
        if self.matcher is None or targets.words is None or targets.features is None:
            return scores
        scores = scores + self.matcher.scores(hidden, targets.words, targets.features, histories)
        if self.tables and targets.table:
            scores = scores + self.tables.scores(hidden, targets.table, targets.features, histories)
        return scores


def _normal(states: torch.Tensor) -> torch.Tensor:
    return layer_norm(states, states.shape[-1:])
