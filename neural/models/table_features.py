"""Version 2 of `nspdsl.features` as tensors: how the question's words match each figure's headers."""

from functools import lru_cache
from typing import NamedTuple

import torch
from torch.nn.functional import normalize, pad

from nspdsl.features.v1.words import words_of
from nspdsl.features.v2.figures import TABLE_FEATURES, order_of, periods_asked, table_features
from nspdsl.features.v2.layout import placements
from nspdsl.tagging import Prepared
from nspdsl.tagging.document import Document
from nspdsl.text.gaps import GAP

from .features import Likeness, as_ids

_PARTS = "label", "section", "heading", "line", "caption"
# By the word itself in each part, as a share of its matches and by its meaning, and by its meaning in prose.
HEADER_MATCHES = 3 * len(_PARTS) + 3
BY_TAG = TABLE_FEATURES + 6 * len(_PARTS)
BY_WORD = 12
BY_PAIR = 13
OVERALL = 3 * len(_PARTS) + 5
# Unrelated words' embeddings have a cosine below this.
_UNRELATED = 0.25


class TableFeatures(NamedTuple):
    """`matches` is by question word and tag. `headers` marks the words of each tag's row and column."""

    matches: torch.Tensor
    by_tag: torch.Tensor
    by_word: torch.Tensor
    by_pair: torch.Tensor
    overall: torch.Tensor
    headers: torch.Tensor


def table_tensors(
    prepared: Prepared, likeness: Likeness, passage: torch.Tensor, question: torch.Tensor
) -> TableFeatures:
    """`passage` has an embedding for each of its words, and `question` for each that has a stem."""
    document, asked = prepared.documents
    parts, by_pair = _layout(document)
    extra, same = len(asked.tags), likeness.words
    soft = (
        ((normalize(question) @ normalize(passage).T - _UNRELATED) / (0.8 - _UNRELATED)).clamp(0, 1).square()
    )
    soft = torch.maximum(soft, same) * torch.tensor([bool(word.stem) for word in words_of(document.text)])
    exact, loose = (torch.einsum("jp,ptk->jtk", each, parts).clamp(max=1) for each in (same, soft))
    rarity = exact / exact.sum(1, keepdim=True).clamp(min=1).sqrt()
    in_prose = torch.einsum("jp,ptk->jtk", soft, likeness.kernels[:, : len(document.tags), [0, 2, 5]]).clamp(
        max=1
    )
    matches = torch.cat([exact, rarity, loose, in_prose], 2)
    # How much of each header the question names, and how that compares with the best one's.
    sizes = parts.sum(0).clamp(min=1)
    named, meant = (torch.einsum("p,ptk->tk", _most(each, 0), parts) / sizes for each in (same, soft))
    fit = rarity.sum(0) * (named + meant + 0.5)
    best = _most(fit, 0)
    coverage = [
        named,
        meant,
        (named > 0.99).float(),
        exact.sum(0).log1p(),
        fit / best.clamp(min=1e-3),
        (fit >= best.clamp(min=1e-3)).float(),
    ]
    own = torch.tensor(table_features(prepared)).reshape(-1, TABLE_FEATURES)
    by_tag = torch.cat([own, pad(torch.cat(coverage, 1), (0, 0, 0, extra))], 1)
    by_word = _word_features(prepared, same, soft, exact)
    periods, held = periods_asked(prepared), {place.period for place in placements(document)} - {None}
    is_lacking = any(not any(other and period.matches(other) for other in held) for period in periods)
    found = _most(soft, 1)
    flags = [
        bool(periods),
        is_lacking,
        is_lacking and bool(held),
        float(found.mean().nan_to_num()),
        float((found < 0.3).sum().log1p()),
    ]
    overall = torch.cat([_most(named, 0), _most(meant, 0), best.log1p(), torch.tensor(flags)])
    headers = torch.stack([parts[..., :2].amax(2), parts[..., 2]]).mT.bool()
    return TableFeatures(
        pad(matches, (0, 0, 0, extra)),
        by_tag,
        by_word,
        pad(by_pair, (0, 0, 0, extra, 0, extra)),
        overall,
        pad(headers, (0, 0, 0, extra)),
    )


def _most(values: torch.Tensor, dimension: int) -> torch.Tensor:
    """The greatest along a dimension, which may be empty."""
    return pad(values.movedim(dimension, -1), (0, 1)).amax(-1)


def _word_features(
    prepared: Prepared, same: torch.Tensor, soft: torch.Tensor, exact: torch.Tensor
) -> torch.Tensor:
    question = prepared.sources[1]
    words = words_of(question)
    gap = next((at for at, word in enumerate(words) if GAP in word.stem), None)
    rows = []
    for at, word in enumerate(words):
        if word.stem:
            distance = 0 if gap is None else at - gap
            is_name = at > 0 and question[word.start].isupper()
            rows.append(
                [
                    is_name,
                    word.stem[0].isdigit(),
                    *(side * distance > 0 and 0.8 ** abs(distance) for side in (1, -1)),
                ]
            )
    found = [
        _most(same, 1)[:, None],
        _most(soft, 1)[:, None],
        same.sum(1, keepdim=True).log1p(),
        _most(exact, 1),
    ]
    return torch.cat([torch.tensor(rows, dtype=torch.float).reshape(-1, 4), *found], 1)


@lru_cache(maxsize=16)
def _layout(document: Document) -> tuple[torch.Tensor, torch.Tensor]:
    """Which words are in each part of each tag's surroundings, and how each tag stands to each other."""
    places, tags = placements(document), document.tags
    parts = torch.zeros(len(words_of(document.text)), len(tags), len(_PARTS))
    members = [
        (word, tag, part)
        for tag, place in enumerate(places)
        for part, name in enumerate(_PARTS)
        for word in getattr(place, name)
    ]
    parts[tuple(torch.tensor(members, dtype=torch.long).reshape(-1, 3).T)] = 1

    def shared(keys: list[object]) -> torch.Tensor:
        ids = as_ids(keys)
        return (ids[:, None] == ids) & torch.tensor([key is not None for key in keys], dtype=torch.bool)

    row, column, table = (
        shared([getattr(place, name) for place in places]) for name in ("row", "column", "table")
    )
    known = sorted({order_of(place.period) for place in places if place.period})
    rank = torch.tensor(
        [known.index(order_of(place.period)) if place.period else torch.nan for place in places]
    )
    step, later = rank - rank[:, None], torch.ones_like(row).triu(1)
    label = shared([tag.row and tag.row.rpartition(": ")[2] for tag in tags])
    section = shared([tag.row and tag.row.rpartition(": ")[0] for tag in tags])
    nexts = [(each & later) & ((each & later).cumsum(1) == 1) for each in (row, column)]
    others = [shared([tag.unit or "" for tag in tags]), shared([tag.value for tag in tags])]
    relations = [
        row,
        column,
        table,
        label,
        section,
        *nexts,
        *others,
        step == 0,
        step < 0,
        step > 0,
        step == -1,
    ]
    return parts, torch.stack(relations, 2)
