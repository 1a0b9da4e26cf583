"""Tells the pointer each cell's row and column, how well they match the question, and what the text lacks.

Its outputs start at zero and add to the first matcher's, so a model without it answers as it did.
"""

from dataclasses import dataclass

import torch
from torch.nn.functional import gelu, pad

from nspdsl.features.v1.figures import FIGURE_FEATURES

from . import similarity
from .features import NEARNESSES, RELATION_FEATURES, RIVAL_FEATURES, PointerFeatures
from .similarity import Similarities
from .stacks import History, rows_at
from .table_features import BY_PAIR, BY_TAG, BY_WORD, HEADER_MATCHES, OVERALL, TableFeatures

_WIDTH = 48
_HEADS = 3
_HIDDEN = 96
_FIRST_WEIGHT = 0.1
# Muon moves a layer this narrow too slowly for the size that a logit needs.
_GAIN = 3.0


@dataclass(frozen=True, slots=True)
class TableEncoding:
    """For all steps of a stack. `summary` adds to the decoder's first input, and `null` to NULL's logit."""

    features: TableFeatures
    matches: torch.Tensor
    words: torch.Tensor
    by_tag: torch.Tensor
    tags: torch.Tensor
    summary: torch.Tensor
    null: torch.Tensor
    similarities: Similarities | None


class _SimilarityLayers(torch.nn.Module):
    """What an embedder adds to each of the matcher's layers."""

    def __init__(self, width: int, embedding: int) -> None:
        super().__init__()
        matches = _HEADS * similarity.MATCHES
        self.tag = torch.nn.Linear(similarity.BY_TAG + 2 * embedding, _HIDDEN, bias=False)
        self.word = torch.nn.Linear(similarity.BY_WORD, _HIDDEN, bias=False)
        self.overall = torch.nn.Linear(similarity.OVERALL + embedding, _HIDDEN, bias=False)
        self.mix = torch.nn.Linear(matches, _HIDDEN, bias=False)
        self.weights = torch.nn.Linear(width, matches + similarity.BY_TAG)
        for layer in self.children():
            torch.nn.init.zeros_(layer.get_parameter("weight"))
        torch.nn.init.constant_(self.weights.bias, _FIRST_WEIGHT)


class TableMatcher(torch.nn.Module):
    def __init__(self, width: int, embedding: int = 0) -> None:
        """`embedding` is the width of the embedder's vectors, if there is one."""
        super().__init__()
        matches = HEADER_MATCHES + NEARNESSES // 2
        self._by_step = _HEADS * matches + 2 * (BY_PAIR + RELATION_FEATURES)
        self.word = torch.nn.Linear(width, _HEADS * _WIDTH)
        self.word_features = torch.nn.Linear(BY_WORD, _HEADS * _WIDTH + _HEADS)
        self.step = torch.nn.Linear(width, _HEADS * _WIDTH)
        self.weights = torch.nn.Linear(width, self._by_step + BY_TAG + _HIDDEN)
        self.mix_step = torch.nn.Linear(width, _HIDDEN)
        self.mix_matches = torch.nn.Linear(self._by_step, _HIDDEN)
        self.mix_tag = torch.nn.Linear(BY_TAG + FIGURE_FEATURES + NEARNESSES + RIVAL_FEATURES, _HIDDEN)
        self.headers = torch.nn.Linear(2 * width, _HIDDEN)
        self.tag = torch.nn.Linear(2 * _HIDDEN, width)
        self.lack_word = torch.nn.Linear(width, _HIDDEN)
        self.lack_features = torch.nn.Linear(BY_WORD, _HIDDEN)
        self.overall = torch.nn.Linear(OVERALL, _HIDDEN)
        self.summary = torch.nn.Linear(2 * _HIDDEN, width + 1)
        for layer in self.weights, self.tag, self.summary:
            torch.nn.init.zeros_(layer.weight)
            torch.nn.init.zeros_(layer.bias)
        # From the start, a cell gains from each of the question's words in its headers.
        torch.nn.init.constant_(self.weights.bias[:HEADER_MATCHES], _FIRST_WEIGHT)
        self.similar = _SimilarityLayers(width, embedding) if embedding else None

    def read(
        self,
        features: TableFeatures,
        first: PointerFeatures,
        passage: torch.Tensor,
        question: torch.Tensor,
        is_word: torch.Tensor,
        similarities: Similarities | None,
    ) -> TableEncoding:
        """`passage` and `question` are the encodings of their words. `is_word` is 0 for padding."""
        by_tag = self.mix_tag(torch.cat([features.by_tag, first.by_tag], 2))
        shares = features.headers / features.headers.sum(3, keepdim=True).clamp(min=1)
        headers = self.headers(torch.einsum("bktp,bpw->btkw", shares.to(passage), passage).flatten(2))
        lacks = self.lack_word(question) + _GAIN * self.lack_features(features.by_word)
        overall = self.overall(features.overall)
        if self.similar and similarities:
            by_tag = by_tag + _GAIN * self.similar.tag(torch.cat([similarities.by_tag, similarities.tags], 2))
            lacks = lacks + _GAIN * self.similar.word(similarities.by_word)
            overall = overall + _GAIN * self.similar.overall(
                torch.cat([similarities.overall, similarities.question], 1)
            )
        lacking = (gelu(lacks) * is_word[..., None]).sum(1) / (is_word.sum(1, keepdim=True) + 1).sqrt()
        summary, null = self.summary(torch.cat([lacking, gelu(overall)], 1)).split([passage.shape[2], 1], 1)
        keys, priors = self.word_features(features.by_word).split([_HEADS * _WIDTH, _HEADS], 2)
        words = torch.cat(
            [(self.word(question) + keys).unflatten(2, (_HEADS, _WIDTH)), _GAIN * priors[..., None]], 3
        )
        matches = torch.cat([features.matches, first.nearness[..., : NEARNESSES // 2]], 3)
        tags = self.tag(torch.cat([gelu(by_tag), headers], 2))
        return TableEncoding(
            features, matches, words, by_tag, tags, summary, _GAIN * null[:, 0], similarities
        )

    def scores(
        self, hidden: torch.Tensor, reading: TableEncoding, first: PointerFeatures, history: History
    ) -> torch.Tensor:
        """A logit for each input, step and tag."""
        steps, features = self.step(hidden).unflatten(2, (_HEADS, _WIDTH)), reading.features
        logits = (
            torch.einsum("bshw,bjhw->bshj", steps, reading.words[..., :-1]) / _WIDTH**0.5
            + reading.words[..., -1].mT[:, None]
        )
        is_last = history.last[..., None] == torch.arange(history.used.shape[2], device=hidden.device)
        pairs = (rows_at(each, history.last) for each in (features.by_pair, first.relations))
        past = torch.cat([*pairs, is_last[..., None]], 4).transpose(2, 3).flatten(3)
        # The last head looks up only the words that no tag so far has matched.
        strength = reading.matches[..., [0, 1, 2, -10, -8]].amax(3)
        matched = (strength[:, None] * history.used[:, :, None]).amax(3)
        looked_up = logits.sigmoid() * (1 - pad(matched[:, :, None], (0, 0, _HEADS - 1, 0)))
        near = torch.einsum("bshj,bjtk->bsthk", looked_up, reading.matches).flatten(3)
        by_step = torch.cat([near, past.to(near)], 3)
        mixed = self.mix_matches(by_step) + reading.by_tag[:, None] + self.mix_step(hidden)[:, :, None]

        def for_each_step(by_tag: torch.Tensor) -> torch.Tensor:
            return by_tag.to(near)[:, None].expand(*near.shape[:3], -1)

        added, weights = [], self.weights(hidden)
        if self.similar and (found := reading.similarities):
            alike = torch.einsum("bshj,bjtk->bsthk", looked_up, found.matches).flatten(3)
            mixed = mixed + _GAIN * self.similar.mix(alike)
            added = [alike, for_each_step(found.by_tag)]
            weights = torch.cat([weights, self.similar.weights(hidden)], 2)
        inputs = torch.cat([by_step, for_each_step(features.by_tag), gelu(mixed), *added], 3)
        return torch.einsum("bstf,bsf->bst", inputs, weights)
