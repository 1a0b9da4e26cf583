"""A model folder's decoder, as a `ProgramWriter`."""

from collections.abc import Sequence

import torch

from nspdsl.batching import in_batches
from nspdsl.language import Language
from nspdsl.settings import DecoderSettings
from nspdsl.tagging import Prepared
from nspdsl.writers import Drafts

from ..models.decoder import ProgramDecoder
from ..runtime.folder import ModelFolder
from ..runtime.inference import make_ready
from ..runtime.precision import computing_in

# With the longest question, this stays within BART's 1,024 positions.
DECODER_PASSAGE_TOKENS = 768
_BATCH = 32


class DecoderWriter:
    max_tokens = DECODER_PASSAGE_TOKENS

    def __init__(
        self,
        folder: ModelFolder,
        settings: DecoderSettings,
        language: Language,
        device: torch.device,
        precision: str,
    ) -> None:
        self._device, self._precision = device, precision
        version = None if folder.writes_conditions else folder.config.get("features_version", 1)
        self.decoder = ProgramDecoder(
            settings, folder.signatures(language), folder.config["quotes"], version, for_training=False
        )
        make_ready(self.decoder, folder, "decoder", settings, precision, device, self.decoder.calibrate)

    def count_tokens(self, text: str) -> int:
        return self.decoder.count_tokens(text)

    def write(self, inputs: Sequence[Prepared]) -> list[Drafts]:
        with computing_in(self._precision, self._device):
            # Questions on one passage share its encoding.
            return in_batches(inputs, lambda each: each.sources, self.decoder.write, _BATCH)
