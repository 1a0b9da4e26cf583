"""Version 1 of `nspdsl.features` as tensors, for the pointer and the predictors."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from nspdsl.evidence.tokens import Token
from nspdsl.features.v1.figures import FIGURE_FEATURES, SizedTag, figure_features, figures_of
from nspdsl.features.v1.spans import span_features
from nspdsl.features.v1.words import Word, word_at, words_of
from nspdsl.features.v2.layout import full_stem
from nspdsl.search.qa_supervision import DIGITS
from nspdsl.tagging import Prepared

_NEAR, _WIDE = 3.0, 12.0
_LIKE_LETTERS = 4
# Ten kinds of nearness, each to any occurrence of a word and to its average occurrence.
NEARNESSES = 20
RELATION_FEATURES = 7
RIVAL_FEATURES = 3


class PointerFeatures(NamedTuple):
    """`nearness` by question word and tag, `by_tag`, and `relations` by pair of tags."""

    nearness: torch.Tensor
    by_tag: torch.Tensor
    relations: torch.Tensor


class Likeness(NamedTuple):
    """What the nearness comes of: how alike the two texts' `words` are, and `kernels` by word and tag."""

    words: torch.Tensor
    kernels: torch.Tensor


def pointer_features(prepared: Prepared, version: int) -> tuple[PointerFeatures, Likeness]:
    passage, question = map(words_of, prepared.sources)
    figures = figures_of(prepared)
    kinds = as_ids([(figure.kind, figure.is_asked) for figure in figures])
    kernels, sentences = _kernels(passage, figures, kinds)
    asked = [word.stem for word in question if word.stem]
    stems = [*asked, *(word.stem for word in passage)]
    stems = list(map(full_stem, stems)) if version > 1 else stems
    likeness = sum(
        (ids[: len(asked), None] == ids[len(asked) :]) / 2
        for ids in (
            as_ids(stems),
            as_ids([stem[:_LIKE_LETTERS] if stem.isalpha() else stem for stem in stems]),
        )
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
    by_tag = torch.tensor(figure_features(figures)).reshape(len(figures), FIGURE_FEATURES)
    by_tag = torch.cat([by_tag, nearness.sum(0).log1p(), _rival_matches(nearness, alike, later)], 1)
    return PointerFeatures(nearness, by_tag, torch.stack(relations, 2)), Likeness(likeness, kernels)


def as_ids(items: Sequence[object]) -> torch.Tensor:
    known: dict[object, int] = {}
    return torch.tensor([known.setdefault(item, len(known)) for item in items], dtype=torch.long)


def _kernels(
    words: tuple[Word, ...], figures: list[SizedTag], kinds: torch.Tensor
) -> tuple[torch.Tensor, ...]:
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


def _rival_matches(nearness: torch.Tensor, alike: torch.Tensor, later: torch.Tensor) -> torch.Tensor:
    """How well the best later, earlier and other tag of its kind matches each tag's words: a list's end."""
    close = nearness[..., :4].amax(2)
    shared = torch.minimum(close[:, :, None], close[:, None]).sum(0) / (close.sum(0)[:, None] + 0.1)
    rivals = torch.stack([alike & later, alike & later.T, ~alike], 1) * shared[:, None]
    return torch.nn.functional.pad(rivals, (0, 1)).amax(2)


def span_feature_tensors(prepared: Prepared, *texts: Sequence[Token]) -> tuple[torch.Tensor, ...]:
    """The features of each token's word in the passage and the question, and the digit that they count."""
    by_word = span_features(prepared)
    parts = zip(
        map(words_of, prepared.sources),
        texts,
        (by_word.passage, by_word.question),
        strict=True,
    )
    by_token = (
        torch.tensor(rows)[[word_at(words, token.end - 1) for token in tokens]]
        for words, tokens, rows in parts
    )
    return *by_token, torch.arange(DIGITS) == by_word.count


def nearest_figure_features(prepared: Prepared, passage: Sequence[Token]) -> torch.Tensor:
    """Each token takes the features of the nearest figure in its clause, so a name can be "the longest"."""
    words, figures = words_of(prepared.sources[0]), figures_of(prepared)
    stated = [figure for figure in figures if not figure.is_asked]
    if not stated:
        return torch.zeros(len(passage), FIGURE_FEATURES)
    clauses = torch.tensor([word.clause for word in words])
    tokens = torch.tensor([word_at(words, token.start) for token in passage])[:, None]
    tags = torch.tensor([word_at(words, figure.tag.start) for figure in stated])
    distance, nearest = ((tokens - tags).abs() + len(words) * (clauses[tokens] != clauses[tags])).min(1)
    by_tag = torch.tensor(
        [row for row, each in zip(figure_features(figures), figures, strict=True) if not each.is_asked]
    )
    return by_tag[nearest] * (distance < len(words))[:, None]
