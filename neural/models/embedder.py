"""A frozen sentence embedder, by which "getting my washing done" is near "Laundry"."""

from collections import OrderedDict, defaultdict
from collections.abc import Sequence

import torch
from torch.nn.functional import normalize
from transformers import AutoModel

from nspdsl.evidence.tokens import without_surrogates

from ..runtime.pretrained import Pretrained

# A text is padded to one of these lengths, whatever else is in its batch.
_LONGEST = 48
_LENGTHS = {"cpu": (4, 6, 8, 12, 16, 24, 32, _LONGEST)}
_FEW_LENGTHS = 8, _LONGEST
# Enough for a few pages, and few enough that a server's memory is soon level.
_MOST_KEPT = 3000


class Embedder(torch.nn.Module):
    """The mean of a text's encodings, as sentence-transformers' models are trained to give it."""

    def __init__(self, name: str, revision: str) -> None:
        super().__init__()
        base = Pretrained(name, revision)
        self._tokenizer = base.tokenizer()
        config = base.config(hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)
        self.model = base.model(AutoModel, config).requires_grad_(False)
        self.width: int = config.hidden_size
        self._kept: OrderedDict[str, torch.Tensor] = OrderedDict()

    @torch.no_grad()
    def embed(self, texts: Sequence[str]) -> torch.Tensor:
        """Each text's unit vector. That of an empty text is zero."""
        wanted = list(dict.fromkeys(filter(None, texts)))
        if new := [text for text in wanted if text not in self._kept]:
            self._kept.update(self._encode(new))
        for text in wanted:
            self._kept.move_to_end(text)
        zero = torch.zeros(self.width)
        found = torch.stack([self._kept[text] if text else zero for text in texts])
        while len(self._kept) > _MOST_KEPT:
            self._kept.popitem(last=False)
        return found.to(self.model.device)

    def forget(self) -> None:
        self._kept.clear()

    def _encode(self, texts: list[str]) -> dict[str, torch.Tensor]:
        spelled = self._tokenizer(list(map(without_surrogates, texts)), truncation=True, max_length=_LONGEST)
        by_length, lengths = defaultdict(list), _LENGTHS.get(self.model.device.type, _FEW_LENGTHS)
        for text, ids in zip(texts, spelled.input_ids, strict=True):
            by_length[next(length for length in lengths if length >= len(ids))].append((text, ids))
        found: dict[str, torch.Tensor] = {}
        for length, own in by_length.items():
            padded = torch.tensor(
                [[*ids, *[-1] * (length - len(ids))] for _, ids in own], device=self.model.device
            )
            mask = padded >= 0
            states = self.model(padded.clamp(min=0), attention_mask=mask).last_hidden_state.float()
            vectors = normalize((states * mask[..., None]).sum(1)).cpu()
            found.update((text, vector.clone()) for (text, _), vector in zip(own, vectors, strict=True))
        return found
