"""Checks claims against a premise: their figures by programs, and their words by a classifier."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import torch

from nspdsl.batching import in_batches
from nspdsl.claims.gates import ClaimGates
from nspdsl.claims.labels import Probabilities
from nspdsl.claims.pipeline import ClaimPipeline
from nspdsl.claims.verdict import Policy
from nspdsl.claims.words import TextPair
from nspdsl.errors import InputError
from nspdsl.language import Language
from nspdsl.settings import NliSettings, updated
from nspdsl.writers import ProgramWriter
from nspdsl.writers.chat import Chat, as_writer
from nspdsl.writers.choice import checked_score

from .models.classifier import Classifier
from .runtime.folder import ModelFolder
from .runtime.inference import make_ready
from .runtime.precision import choose_precision, computing_in
from .runtime.pretrained import choose_device
from .runtime.process import keeping_random_state
from .writers.conditions import ConditionWriter
from .writers.decoder import DecoderWriter

_CLASSIFIER_BATCH = 16
# On a processor, pairs of more characters than this lose more to padding than a batch saves.
_SHORT_PAIR = 400


class Verifier(ClaimPipeline):
    """Make one with `from_pretrained`. The classifier is loaded when it is first needed."""

    has_classifier = True

    @keeping_random_state()
    def __init__(
        self,
        folder: ModelFolder,
        device: str | None,
        language: Language | None,
        precision: str,
        expert: str,
        writer: ProgramWriter | None = None,
        min_score: float | None = None,
    ) -> None:
        self.folder = folder
        self.device = choose_device(device)
        self.precision = choose_precision(precision, self.device)
        language = language or Language()
        self.settings = updated(NliSettings(), folder.config["settings"])
        policy, min_score = self._resolve(expert), None if min_score is None else checked_score(min_score)
        own = ConditionWriter if folder.writes_conditions else DecoderWriter
        super().__init__(
            writer or own(folder, self.settings.decoder, language, self.device, self.precision),
            language,
            min_score,
        )
        gates = ClaimGates.read(folder.config["gate"])
        # The figures' gate was fitted to the model's own decoder.
        self.gates, self.policy = replace(gates, figures=None) if writer else gates, policy

    @classmethod
    def from_pretrained(
        cls,
        model: str | Path | None = None,
        *,
        device: str | None = None,
        expert: Policy | str = Policy.PROGRAMS_FIRST,
        language: Language | None = None,
        precision: str = "auto",
        writer: ProgramWriter | Chat | None = None,
        min_score: float | None = None,
    ) -> Verifier:
        """`model` is a folder or a hub name, and by default the shipped model.

        `expert` is "programs-first", "development" (the paper's rule), "program" or "classifier".
        `precision` is "auto", "int8", "bf16" or "fp32". A `writer` takes the place of the model's decoder.
        """
        writer = as_writer(writer, language)
        return cls(ModelFolder.open(model, "nli"), device, language, precision, expert, writer, min_score)

    @cached_property
    @keeping_random_state()
    def classifier(self) -> Classifier:
        settings, is_adapted = self.settings.classifier, "classifier" in self.folder.config["parts"]
        classifier = Classifier(
            settings, is_adapted, for_training=False, dtype=torch.float32 if is_adapted else "auto"
        )
        make_ready(
            classifier,
            self.folder,
            "classifier",
            settings,
            self.precision,
            self.device,
            lambda *pair: classifier.distributions([pair]),
        )
        return classifier

    def classify(self, pairs: list[TextPair]) -> Sequence[Probabilities]:
        def size(pair: TextPair) -> int:
            return sum(map(len, pair))

        def answer(batch: list[TextPair]) -> list[Probabilities]:
            is_split = self.device.type == "cpu" and size(batch[-1]) > _SHORT_PAIR
            parts = [[pair] for pair in batch] if is_split else [batch]
            return [each for part in parts for each in classifier.probabilities(part)]

        classifier = self.classifier
        with computing_in(self.precision, self.device):
            return in_batches(pairs, size, answer, _CLASSIFIER_BATCH)

    def _resolve(self, expert: Policy | str) -> Policy:
        if expert not in tuple(Policy):
            raise InputError(f"unknown expert {expert!r}: the choices are {', '.join(Policy)}")
        if expert != Policy.DEVELOPMENT:
            return Policy(expert)
        scores = self.folder.config.get("development")
        if not scores:
            raise InputError("this model has no development scores: train it with --dev")
        # As in the paper, a NULL is never chosen, even where programs are the better expert.
        is_classifier_better = scores["classifier_only"] > scores["programs_only"]
        return Policy.CLASSIFIER if is_classifier_better else Policy.PROGRAMS_FIRST
