"""How near in meaning the question and each of its words are to each figure's description."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import torch
from torch.nn.functional import normalize, pad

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


@dataclass(frozen=True, slots=True)
class Similarities:
    """`matches` is by question word and tag. `tags` and `question` are the embeddings themselves."""

    matches: torch.Tensor
    by_tag: torch.Tensor
    by_word: torch.Tensor
    overall: torch.Tensor
    tags: torch.Tensor
    question: torch.Tensor


def texts_to_embed(prepared: Prepared) -> Iterator[str]:
    yield from _asked(prepared)
    for description in descriptions(prepared.documents[0]):
        yield from description


def similarities(
    prepared: Prepared, vectors: Mapping[str, torch.Tensor], device: torch.device
) -> Similarities:
    """`vectors` holds the embeddings of `texts_to_embed`."""
    asked = torch.stack([vectors[text] for text in _asked(prepared)])
    described = [vectors[text] for description in descriptions(prepared.documents[0]) for text in description]
    # The question's own figures have no description. One more row lets a text have no figures at all.
    described += [vectors[""]] * _PARTS * (len(prepared.documents[1].tags) + 1)
    parts = torch.stack(described).view(-1, _PARTS, asked.shape[1])
    with torch.autocast("cpu", enabled=False):
        by_part = _graded(torch.einsum("jw,tkw->jtk", asked, parts), 1)
        joint = _graded(normalize(parts[:, 0] + parts[:, 1]) @ asked[0, :, None], 0)
    matches = by_part[1:]
    by_tag = torch.cat([by_part[0], joint, matches[..., _PARTS:].sum(0).log1p()], 1)
    best = by_part[..., :_PARTS].amax(1)
    tensors = (
        matches[:, :-1],
        by_tag[:-1],
        best[1:],
        pad(best[0], (0, 1), value=float(joint[:, 0].max())),
        parts[:-1, :2].flatten(1),
        asked[0],
    )
    return Similarities(*(tensor.to(device) for tensor in tensors))


def _asked(prepared: Prepared) -> list[str]:
    """The question, and then each of its words that has a stem."""
    question = prepared.sources[1]
    return [text.replace(GAP, "").strip() for text in (question, *written_words(question))]


def _graded(cosines: torch.Tensor, tags: int) -> torch.Tensor:
    """Each cosine from 0 to 1, beside the same for only those near the best along the dimension of `tags`."""
    level = ((cosines - _UNRELATED) / (_ALIKE - _UNRELATED)).clamp(0, 1)
    return torch.cat([level, level.sqrt() * (_SHARPNESS * (cosines - cosines.amax(tags, True))).exp()], -1)
