"""Builds an answerer or a verifier around a writer, with the neural experts if they are installed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from nspdsl import extras
from nspdsl.errors import InputError

if TYPE_CHECKING:
    from nspdsl.claims.pipeline import ClaimPipeline
    from nspdsl.questions.pipeline import QuestionPipeline
    from nspdsl.writers import ProgramWriter

_NEURAL_OPTIONS: Final = "model", "device", "precision", "expert"


def load_answerer(
    writer: ProgramWriter | None = None, alone: bool = False, **options: Any
) -> QuestionPipeline:
    """`options` are those of `from_pretrained`, and None is the default. `alone` leaves the experts out."""
    from nspdsl.questions.pipeline import QuestionPipeline

    answerer: QuestionPipeline = _load(QuestionPipeline, "QuestionAnswerer", writer, alone, options)
    return answerer


def load_verifier(writer: ProgramWriter | None = None, alone: bool = False, **options: Any) -> ClaimPipeline:
    """As `load_answerer`."""
    from nspdsl.claims.pipeline import ClaimPipeline

    verifier: ClaimPipeline = _load(ClaimPipeline, "Verifier", writer, alone, options)
    return verifier


def _load(core: type, neural: str, writer: ProgramWriter | None, alone: bool, options: dict[str, Any]) -> Any:
    given = {name: value for name, value in {"writer": writer, **options}.items() if value is not None}
    if writer is None and alone:
        raise InputError("--writer-alone goes with --writer")
    # A model that was asked for is never left out without a word.
    if writer is None or "model" in given or (not alone and extras.has_neural_extra()):
        if alone:
            raise InputError("--writer-alone leaves --model out: give one of them")
        return getattr(extras.neural(), neural).from_pretrained(**given)
    return core(**{name: value for name, value in given.items() if name not in _NEURAL_OPTIONS})
