"""The neural expert for claims: a three-way classifier over the premise and the claim."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification

from nspdsl.claims.labels import Label
from nspdsl.errors import InputError, LimitError
from nspdsl.evidence.tokens import on_one_line
from nspdsl.settings import ClassifierSettings

from ..runtime.adapters import make_trainable
from ..runtime.agreement import exactly, refusing, require_agreement
from ..runtime.pretrained import Pretrained

# RoBERTa's first two positions are reserved.
_RESERVED_POSITIONS = 2
_MOST_TOKENS = 512


@dataclass(frozen=True, slots=True)
class LabelledPair:
    premise: str
    hypothesis: str
    label: Label

    def __len__(self) -> int:
        return len(self.premise) + len(self.hypothesis)


class Classifier(torch.nn.Module):
    """`adapted` adds a LoRA adapter and frees the head, to be trained or to take saved weights.

    With `any_labels` the model keeps its own, and only `distributions` means anything. Under the `dtype`
    "auto" the weights stay as their file has them, for `quantize_for_inference`.
    """

    def __init__(
        self,
        settings: ClassifierSettings,
        adapted: bool,
        any_labels: bool = False,
        for_training: bool = True,
        dtype: torch.dtype | str = torch.float32,
    ) -> None:
        super().__init__()
        base = Pretrained(settings.base_model, settings.revision)
        config = base.config()
        labels = _labels_of(config)
        if labels is None and not adapted and not any_labels:
            raise InputError(
                f"{settings.base_model} has no head for the three labels: set classifier.epochs to train one"
            )
        self.labels = labels or list(Label)
        config.num_labels = config.num_labels if any_labels else len(Label)
        self.tokenizer = base.tokenizer()
        self.model = base.model(
            AutoModelForSequenceClassification, config, dtype, ignore_mismatched_sizes=True
        )
        self._limit: int = getattr(config, "max_position_embeddings", sys.maxsize) - _RESERVED_POSITIONS
        if adapted and for_training:
            with refusing(settings.base_model, "the classifier"), exactly():
                # The pass is the model's own, but it must take a padded batch.
                pairs = [
                    ("Ann had 12 pens.", "She has 7."),
                    ("Ann had 12 pens, and lost 5.", "She has 7 left."),
                ]
                require_agreement(self._logits(pairs), torch.cat([self._logits([pair]) for pair in pairs]))
        if adapted:
            make_trainable(self.model, settings, for_training)
            for name, weight in self.model.named_parameters():
                if not name.startswith(self.model.base_model_prefix) or ".pooler." in name:
                    weight.requires_grad_()

    def fits(self, pair: LabelledPair) -> bool:
        return len(self._tokenize([(pair.premise, pair.hypothesis)]).input_ids[0]) <= self._limit

    def forward(self, pairs: Sequence[LabelledPair]) -> torch.Tensor:
        logits = self._logits([(pair.premise, pair.hypothesis) for pair in pairs])
        targets = torch.tensor([self.labels.index(pair.label) for pair in pairs], device=logits.device)
        return torch.nn.functional.cross_entropy(logits.float(), targets, reduction="none")

    @torch.inference_mode()
    def distributions(self, pairs: Sequence[tuple[str, ...]]) -> list[list[float]]:
        return list(self._logits(pairs).float().softmax(-1).tolist())

    def probabilities(self, pairs: Sequence[tuple[str, ...]]) -> list[dict[Label, float]]:
        """A premise that is too long loses its end."""
        batch = self._tokenize(pairs, truncation=True, max_length=min(self._limit, _MOST_TOKENS))
        with torch.inference_mode():
            rows = self.model(**batch.to(self.model.device)).logits.float().softmax(-1).tolist()
        return [dict(zip(self.labels, row, strict=True)) for row in rows]

    def _logits(self, pairs: Sequence[tuple[str, ...]]) -> Any:
        batch = self._tokenize(pairs)
        if (length := batch.input_ids.shape[1]) > self._limit:
            raise LimitError(
                f"a pair has {length:,} tokens, and the classifier reads at most {self._limit:,}"
            )
        return self.model(**batch.to(self.model.device)).logits

    def _tokenize(self, pairs: Sequence[tuple[str, ...]], **limits: Any) -> Any:
        premises, hypotheses = (list(map(on_one_line, texts)) for texts in zip(*pairs, strict=True))
        return self.tokenizer(
            premises,
            hypotheses,
            padding=True,
            split_special_tokens=True,
            verbose=False,
            return_tensors="pt",
            **limits,
        )


def _labels_of(config: Any) -> list[Label] | None:
    try:
        labels = [Label.read(config.id2label[index]) for index in range(config.num_labels)]
    except InputError:
        return None
    return labels if sorted(labels) == sorted(Label) else None
