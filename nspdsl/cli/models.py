"""The flags that choose the models and the writer, for every command that answers or verifies."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nspdsl import extras, loading
from nspdsl.cli import plugin
from nspdsl.errors import InputError

if TYPE_CHECKING:
    from nspdsl.claims.pipeline import ClaimPipeline
    from nspdsl.questions.pipeline import QuestionPipeline
    from nspdsl.writers import ProgramWriter


@dataclass(frozen=True)
class Models:
    """Each field is a flag of the commands under `with_model_flags`."""

    model: plugin.Model = None
    device: plugin.Device = None
    precision: plugin.Precision = "auto"
    min_score: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="P", help="Give no result that scores under this. Default: 0.5."),
    ] = None
    writer: Annotated[
        str | None,
        typer.Option(
            "--writer",
            metavar="WRITER",
            help="Who writes the programs: a chat server's address, such as http://localhost:8080/v1, "
            "or a transformers model's hub name or folder. Default: the decoder of --model.",
        ),
    ] = None
    writer_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model's name on the chat server.")
    ] = None
    writer_alone: Annotated[
        bool, typer.Option("--writer-alone", help="Load no neural expert beside the writer.")
    ] = False

    def answerer(self) -> "QuestionPipeline":
        return loading.load_answerer(self.program_writer, self.writer_alone, **self._options())

    def verifier(self, expert: str | None = None) -> "ClaimPipeline":
        return loading.load_verifier(self.program_writer, self.writer_alone, expert=expert, **self._options())

    @cached_property
    def program_writer(self) -> "ProgramWriter | None":
        """The one that `--writer` names, which the answerer and the verifier share."""
        if self.writer is not None:
            raise InputError("--writer isn't ready yet")
        return None

    def _options(self) -> dict[str, Any]:
        if not self.writer_alone and extras.has_neural_extra():
            plugin.neural()
        return {name: getattr(self, name) for name in ("model", "device", "precision", "min_score")}


def with_model_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the fields of `Models` as flags, and passes them as its argument `models`."""
    signature, flags = inspect.signature(command), inspect.signature(Models).parameters

    @wraps(command)
    def run(**arguments: Any) -> None:
        command(models=Models(**{name: arguments.pop(name) for name in flags}), **arguments)

    own = [parameter for parameter in signature.parameters.values() if parameter.name != "models"]
    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *flags.values())]
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
