"""Answers questions about a passage: five experts, and a gate that picks one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from nspdsl.language import Language
from nspdsl.questions.excerpts import check_texts, excerpt_of
from nspdsl.questions.execution import is_invalid, program_candidate
from nspdsl.questions.response import Response
from nspdsl.settings import QaSettings, updated
from nspdsl.tagging import Prepared, prepare
from nspdsl.workings import Workings

from .adapters import fold_in, set_trained_weights
from .batching import in_batches
from .decoder import ProgramDecoder
from .folder import ModelFolder
from .gate import Gate, Opinions
from .precision import choose_precision, computing_in, freeze
from .predictors import Predictors
from .pretrained import choose_device

# With the longest question, this stays within BART's 1,024 positions.
DECODER_TOKENS = 768

_DECODER_BATCH = 32
_PREDICTOR_BATCH = 4


class QuestionAnswerer:
    """Make one with `from_pretrained`."""

    def __init__(
        self,
        folder: ModelFolder,
        *,
        device: str | None = None,
        language: Language | None = None,
        precision: str = "auto",
    ) -> None:
        self.folder = folder
        self.device = choose_device(device)
        self.precision = choose_precision(precision, self.device)
        self.language = language or Language()
        self.settings = updated(QaSettings(), folder.config["settings"])
        signatures = folder.signatures(self.language)
        self.decoder = ProgramDecoder(
            self.settings.decoder,
            signatures,
            None,
            folder.config["quotes"],
            questions=True,
            for_training=False,
        )
        fold_in(self.decoder, folder.weights("decoder") or {}, self.settings.decoder)
        freeze(self.decoder, self.precision, self.device, self.decoder.rehearse)
        self.predictors = Predictors(self.settings.predictors, for_training=False)
        fold_in(self.predictors, folder.weights("predictors") or {}, self.settings.predictors)
        freeze(self.predictors, self.precision, self.device, self.predictors.rehearse)
        self.gate = Gate(self.settings.gate.inputs, self.predictors.summary_width)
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
    ) -> QuestionAnswerer:
        """`model` is a folder or a hub name, and by default the shipped model.

        `precision` is "auto", "int8", "bf16" or "fp32".
        """
        return cls(ModelFolder.open(model, "qa"), device=device, language=language, precision=precision)

    def predict(self, passage: str, question: str) -> Response:
        return self.predict_batch([(passage, question)])[0]

    def predict_batch(self, pairs: Iterable[tuple[str, str]]) -> list[Response]:
        """The responses to pairs of a passage and a question, in order. Those on one passage share work."""
        return self.respond(
            [self.checked(prepare(passage=passage, question=asked)) for passage, asked in pairs]
        )

    def checked(self, prepared: Prepared) -> Prepared:
        """Raises InputError for an input that can't be answered, so that it needn't spoil a batch."""
        check_texts(prepared, self.predictors.count_tokens)
        return prepared

    def respond(self, inputs: Sequence[Prepared]) -> list[Response]:
        return [self.response(*each) for each in zip(inputs, self.consult(inputs), strict=True)]

    def response(self, prepared: Prepared, opinions: Opinions) -> Response:
        programs = (each.program for each in opinions.candidates)
        return Response.of(self.gate.scored(opinions), Workings.of(prepared, programs, self.language))

    def consult(self, inputs: Sequence[Prepared]) -> list[Opinions]:
        """What every expert makes of each input."""
        lessons = [self.predictors.input(each) for each in inputs]
        excerpts = [excerpt_of(each, DECODER_TOKENS, self.decoder.count_tokens) for each in inputs]
        write = partial(self.decoder.write, count=1)
        with computing_in(self.precision, self.device):
            readings = in_batches(lessons, len, self.predictors.read, _PREDICTOR_BATCH)
            written = in_batches(
                [each.local for each in excerpts], lambda each: each.sources, write, _DECODER_BATCH
            )
        return [
            Opinions(
                [*reading.candidates, program_candidate(excerpt, drafts, self.language)],
                reading.types,
                reading.summary,
                drafts.null_probability,
                len(drafts.drafts),
                sum(is_invalid(draft.programs[0], excerpt.local, self.language) for draft in drafts.drafts),
            )
            for reading, excerpt, drafts in zip(readings, excerpts, written, strict=True)
        ]
