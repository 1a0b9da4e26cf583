"""A model folder's decoder, as a `ProgramWriter`."""

from collections.abc import Sequence
from functools import partial

import torch

from nspdsl.batching import in_batches
from nspdsl.language import Language
from nspdsl.settings import DecoderSettings
from nspdsl.tagging import Prepared
from nspdsl.values import Type
from nspdsl.writers import Drafts

from .models.decoder import ProgramDecoder
from .runtime.adapters import merge_adapter
from .runtime.folder import ModelFolder
from .runtime.precision import computing_in, quantize_for_inference

# With the longest question, this stays within BART's 1,024 positions.
PASSAGE_TOKENS = 768
# The verifier's decoder learned on short premises.
PREMISE_TOKENS = 280
_BATCH = 32


class DecoderWriter:
    def __init__(
        self,
        folder: ModelFolder,
        settings: DecoderSettings,
        language: Language,
        device: torch.device,
        precision: str,
    ) -> None:
        self._asks = folder.config["task"] == "qa"
        self._device, self._precision = device, precision
        self.max_tokens = PASSAGE_TOKENS if self._asks else PREMISE_TOKENS
        result_type = None if self._asks else Type.BOOLEAN
        self.decoder = ProgramDecoder(
            settings,
            folder.signatures(language),
            result_type,
            folder.config["quotes"],
            self._asks,
            for_training=False,
        )
        merge_adapter(self.decoder, folder.weights("decoder") or {}, settings)
        quantize_for_inference(self.decoder, precision, device, self.decoder.calibrate)

    def count_tokens(self, text: str) -> int:
        """In a premise, runs of blanks count too."""
        return self.decoder.count_tokens(text) if self._asks else len(self.decoder.tokenize(text))

    def write(self, inputs: Sequence[Prepared]) -> list[Drafts]:
        write = partial(self.decoder.write, count=1 if self._asks else 2)
        with computing_in(self._precision, self._device):
            # Questions on one passage share its encoding.
            return in_batches(
                inputs, lambda each: each.sources if self._asks else len(each.text), write, _BATCH
            )
