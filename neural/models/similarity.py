"""How near in meaning the question and each of its words are to each figure's description."""

from typing import NamedTuple

import torch
from torch.nn.functional import normalize

from nspdsl.features.v1.words import written_words
from nspdsl.features.v2.descriptions import Description, descriptions
from nspdsl.tagging import Prepared
from nspdsl.text.gaps import GAP

_PARTS = len(Description._fields)
MATCHES = 2 * _PARTS
BY_TAG = 3 * _PARTS + 2
BY_WORD = _PARTS
OVERALL = _PARTS + 1
# The cosines of unrelated phrases, and of those that mean the same.
_UNRELATED, _ALIKE = 0.15, 0.75
_SHARPNESS = 10.0


class Phrases(NamedTuple):
    """The numbers of texts to embed: the question and its words, and the parts of each tag's description."""

    asked: torch.Tensor
    described: torch.Tensor


class Similarities(NamedTuple):
    """`matches` is by input, question word and tag. `tags` and `question` are the embeddings themselves."""

    matches: torch.Tensor
    by_tag: torch.Tensor
    by_word: torch.Tensor
    overall: torch.Tensor
    tags: torch.Tensor
    question: torch.Tensor


def phrases_of(prepared: Prepared, numbers: dict[str, int]) -> Phrases:
    """Adds new texts to `numbers`, in which the empty one must be 0."""
    (passage, own), question = prepared.documents, prepared.sources[1]
    asked = [text.replace(GAP, "").strip() for text in (question, *written_words(question))]
    # The question's own figures have no description. One more row lets a text have no figures at all.
    described = [text for each in descriptions(passage) for text in each] + [""] * _PARTS * (
        len(own.tags) + 1
    )
    first, second = (
        torch.tensor([numbers.setdefault(text, len(numbers)) for text in texts])
        for texts in (asked, described)
    )
    return Phrases(first, second.view(-1, _PARTS))


def similarities(phrases: Phrases, vectors: torch.Tensor) -> Similarities:
    """For a stack of inputs. `vectors` has each text's embedding at its number."""
    asked, parts = vectors[phrases.asked], vectors[phrases.described]
    with torch.autocast(vectors.device.type, enabled=False):
        by_part = _graded(torch.einsum("bjw,btkw->bjtk", asked, parts), 2)
        joint = _graded(normalize(parts[:, :, 0] + parts[:, :, 1], dim=2) @ asked[:, 0, :, None], 1)
    matches = by_part[:, 1:]
    by_tag = torch.cat([by_part[:, 0], joint, matches[..., _PARTS:].sum(1).log1p()], 2)
    best = by_part[..., :_PARTS].amax(2)
    return Similarities(
        matches[:, :, :-1],
        by_tag[:, :-1],
        best[:, 1:],
        torch.cat([best[:, 0], joint[..., :1].amax(1)], 1),
        parts[:, :-1, :2].flatten(2),
        asked[:, 0],
    )


def _graded(cosines: torch.Tensor, tags: int) -> torch.Tensor:
    """Each cosine from 0 to 1, beside the same for only those near the best along the dimension of `tags`."""
    level = ((cosines - _UNRELATED) / (_ALIKE - _UNRELATED)).clamp(0, 1)
    return torch.cat([level, level.sqrt() * (_SHARPNESS * (cosines - cosines.amax(tags, True))).exp()], -1)
