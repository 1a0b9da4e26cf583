"""Answers questions about a passage: five experts, and a gate that picks one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nspdsl.batching import in_batches
from nspdsl.language import Language
from nspdsl.questions.pipeline import ExpertOutputs, QuestionPipeline, check_texts
from nspdsl.questions.response import Candidate
from nspdsl.settings import QaSettings, updated
from nspdsl.tagging import Prepared
from nspdsl.writers import ProgramWriter
from nspdsl.writers.chat import Chat, as_writer
from nspdsl.writers.choice import MIN_SCORE, checked_score

from .models.gate import AnswerGate
from .models.signs import SignPredictors, predictors_for
from .runtime.adapters import set_trained_weights
from .runtime.folder import ModelFolder
from .runtime.inference import make_ready
from .runtime.precision import choose_precision, computing_in
from .runtime.pretrained import choose_device
from .runtime.process import keeping_random_state
from .writers.decoder import DecoderWriter

_PREDICTOR_BATCH = 4


class QuestionAnswerer(QuestionPipeline):
    """Make one with `from_pretrained`."""

    @keeping_random_state()
    def __init__(
        self,
        folder: ModelFolder,
        device: str | None,
        language: Language | None,
        precision: str,
        writer: ProgramWriter | None = None,
        min_score: float = MIN_SCORE,
    ) -> None:
        self.folder = folder
        self.device = choose_device(device)
        self.precision = choose_precision(precision, self.device)
        language = language or Language()
        self.settings = updated(QaSettings(), folder.config["settings"])
        checked_score(min_score)
        self._has_own_writer = writer is None
        self.predictors = predictors_for(self.settings.predictors, for_training=False)
        if writer is None and isinstance(self.predictors, SignPredictors):
            writer = self.predictors
        writer = writer or DecoderWriter(folder, self.settings.decoder, language, self.device, self.precision)
        super().__init__(writer, language, min_score)
        own, settings = self.predictors, self.settings.predictors
        make_ready(own, folder, "predictors", settings, self.precision, self.device, own.calibrate)
        self.gate = AnswerGate(self.settings.gate.inputs, self.predictors.summary_width)
        if weights := folder.weights("gate"):
            set_trained_weights(self.gate, weights)

    @classmethod
    def from_pretrained(
        cls,
        model: str | Path | None = None,
        *,
        device: str | None = None,
        language: Language | None = None,
        precision: str = "auto",
        writer: ProgramWriter | Chat | None = None,
        min_score: float = MIN_SCORE,
    ) -> QuestionAnswerer:
        """`model` is a folder or a hub name, and by default the shipped model.

        `precision` is "auto", "int8", "bf16" or "fp32". A `writer` takes the place of the model's decoder.
        """
        writer = as_writer(writer, language)
        return cls(ModelFolder.open(model, "qa"), device, language, precision, writer, min_score)

    def checked(self, prepared: Prepared) -> Prepared:
        check_texts(prepared, self.predictors.count_tokens)
        return prepared

    def run_experts(self, inputs: Sequence[Prepared]) -> list[ExpertOutputs]:
        encoded = [self.predictors.input(prepared) for prepared in inputs]
        with computing_in(self.precision, self.device):
            predicted = in_batches(encoded, len, self.predictors.read, _PREDICTOR_BATCH)
        return [
            replace(
                programs,
                candidates=[*own.candidates, *programs.candidates],
                types=own.types,
                summary=own.summary,
                absence=own.absence,
            )
            for own, programs in zip(predicted, super().run_experts(inputs), strict=True)
        ]

    def scored(self, outputs: ExpertOutputs) -> list[Candidate]:
        if self._has_own_writer:
            return self.gate.scored(outputs)
        # The gate was fitted to the model's own decoder. Another writer's word stands, and its NULL declines.
        program = super().scored(outputs)[-1]
        return [*(replace(each, score=0.0) for each in outputs.candidates[:-1]), program]
