"""Tells the pointer which tags stand near which words of the question.

Each step of the decoder chooses the words that it is looking up, and how to weigh each kind of nearness.
With a few thousand questions that is learned far sooner than attention is.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from nspdsl.questions.layout import Word, word_at, words_of
from nspdsl.questions.traits import TRAITS, Figure, figures_of, traits_of
from nspdsl.tagging import Prepared

_WIDTH = 48
_HEADS = 2
_NEAR, _WIDE = 3.0, 12.0
_LIKE_LETTERS = 4
# Ten kinds of nearness, each to any occurrence of a word and to its average occurrence.
_NEARNESSES = 20
_RELATIONS = 7
_LOOKOUTS = 3
_FIRST_WEIGHT = 0.1


@dataclass(frozen=True, slots=True)
class Clues:
    """`nearness` by question word and tag, `traits` by tag, and `relations` by pair of tags."""

    nearness: torch.Tensor
    traits: torch.Tensor
    relations: torch.Tensor


def clues_of(prepared: Prepared, device: torch.device) -> Clues:
    passage, question = map(words_of, prepared.sources)
    figures = figures_of(prepared)
    kinds = _ids([(figure.kind, figure.is_asked) for figure in figures])
    kernels, sentences = _kernels(passage, figures, kinds)
    asked = [word.stem for word in question if word.stem]
    stems = [*asked, *(word.stem for word in passage)]
    likeness = sum(
        (ids[: len(asked), None] == ids[len(asked) :]) / 2
        for ids in (_ids(stems), _ids([stem[:_LIKE_LETTERS] if stem.isalpha() else stem for stem in stems]))
    )
    assert isinstance(likeness, torch.Tensor)
    total = torch.einsum("jp,ptk->jtk", likeness, kernels)
    nearness = torch.cat([total.clamp(max=1), total / likeness.sum(1).clamp(min=1)[:, None, None]], 2)
    sizes = torch.tensor([figure.size for figure in figures], dtype=torch.float64)
    order = torch.arange(len(figures))
    alike, later = kinds[:, None] == kinds, order[:, None] < order
    follows = alike & later
    relations = [alike, later, follows & (follows.cumsum(1) == 1), sentences[:, None] == sentences]
    relations += [sizes[:, None] < sizes, sizes[:, None] > sizes]
    traits = torch.tensor(traits_of(figures)).reshape(len(figures), TRAITS)
    traits = torch.cat([traits, nearness.sum(0).log1p(), _lookouts(nearness, alike, later)], 1)
    return Clues(nearness.to(device), traits.to(device), torch.stack(relations, 2).float().to(device))


def _ids(items: Sequence[object]) -> torch.Tensor:
    known: dict[object, int] = {}
    return torch.tensor([known.setdefault(item, len(known)) for item in items], dtype=torch.long)


def _kernels(words: tuple[Word, ...], figures: list[Figure], kinds: torch.Tensor) -> tuple[torch.Tensor, ...]:
    """How each word of the passage stands to each tag, and each tag's sentence."""
    first, last = (
        torch.tensor([word_at(words, position) for position in positions], dtype=torch.long)
        for positions in ([each.tag.start for each in figures], [each.tag.end - 1 for each in figures])
    )
    sentence, clause = torch.tensor([[word.sentence, word.clause] for word in words]).T
    place = torch.arange(len(words))[:, None]
    before, after = first - place, place - last
    in_sentence = sentence[:, None] == sentence[first]
    # Whether another tag of the kind stands between the word and the tag.
    follows = ((kinds[:, None] == kinds) & (first[:, None] < first)).float()
    is_next, is_last = (
        (gap > 0).float() @ rivals == 0 for gap, rivals in ((before, follows), (after, follows.T))
    )
    kernels = [
        *(
            (gap > 0) * in_sentence * (-gap.abs() / reach).exp()
            for gap in (before, after)
            for reach in (_NEAR, _WIDE)
        ),
        (before <= 0) & (after <= 0),
        clause[:, None] == clause[first],
        in_sentence,
        sentence[:, None] + 1 == sentence[first],
        (before > 0) & is_next & in_sentence,
        (after > 0) & is_last,
    ]
    in_passage = torch.tensor([not figure.is_asked for figure in figures])
    return torch.stack([each.float() * in_passage for each in kernels], 2), sentence[first]


def _lookouts(nearness: torch.Tensor, alike: torch.Tensor, later: torch.Tensor) -> torch.Tensor:
    """How well the best later, earlier and other tag of its kind matches each tag's words: a list's end."""
    close = nearness[..., :4].amax(2)
    shared = torch.minimum(close[:, :, None], close[:, None]).sum(0) / (close.sum(0)[:, None] + 0.1)
    rivals = torch.stack([alike & later, alike & later.T, ~alike], 1) * shared[:, None]
    return torch.nn.functional.pad(rivals, (0, 1)).amax(2)


class Matcher(torch.nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        traits = TRAITS + _NEARNESSES + _LOOKOUTS
        self.traits = torch.nn.Linear(traits, width)
        self.word = torch.nn.Linear(width, _HEADS * _WIDTH)
        self.step = torch.nn.Linear(width, _HEADS * _WIDTH)
        self.weights = torch.nn.Linear(width, _HEADS * _NEARNESSES + traits + _RELATIONS)
        torch.nn.init.zeros_(self.weights.weight)
        torch.nn.init.zeros_(self.weights.bias)
        torch.nn.init.constant_(self.weights.bias[: _HEADS * _NEARNESSES], _FIRST_WEIGHT)

    def scores(
        self, hidden: torch.Tensor, words: torch.Tensor, clues: Clues, histories: Sequence[Sequence[int]]
    ) -> torch.Tensor:
        """A logit for each step and tag. A step's history has the tags that its program has used so far."""
        steps, keys = (each.unflatten(1, (_HEADS, _WIDTH)) for each in (self.step(hidden), words))
        looked_up = (torch.einsum("shw,jhw->shj", steps, keys) / _WIDTH**0.5).sigmoid()
        near = torch.einsum("shj,jtk->sthk", looked_up, clues.nearness).flatten(2)
        past = near.new_zeros(*near.shape[:2], _RELATIONS)
        for row, used in zip(past, histories, strict=True):
            if used:
                row[:, :-1], row[list(used), -1] = clues.relations[used[-1]], 1
        features = torch.cat([near, clues.traits.expand(len(hidden), -1, -1), past], 2)
        return torch.einsum("stf,sf->st", features, self.weights(hidden))
