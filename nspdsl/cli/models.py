"""The flags that choose the models and the writer, for every command that answers or verifies."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Annotated, Any, Final, cast

import typer

import nspdsl
from nspdsl import extras, loading
from nspdsl.cli import options, plugin
from nspdsl.errors import InputError
from nspdsl.printing import print_message

if TYPE_CHECKING:
    from nspdsl.claims.pipeline import ClaimPipeline
    from nspdsl.questions.pipeline import QuestionPipeline
    from nspdsl.writers import ProgramWriter

_SERVER_FLAGS: Final = (
    "writer_model",
    "writer_samples",
    "writer_requests",
    "writer_timeout",
    "writer_no_grammar",
)


@dataclass(frozen=True)
class Models:
    """Each field is a flag of the commands under `with_model_flags`."""

    model: options.Model = None
    device: options.Device = None
    precision: options.Precision = "auto"
    min_score: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            metavar="P",
            help="Give no result that scores under this. "
            "Default: 0.5, or 0.78 for a claim's figure where the source is crowded with them.",
        ),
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
    writer_samples: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Ask the server N times, and score by agreement. Default: 1."),
    ] = None
    writer_requests: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most requests at once. Default: 4.")
    ] = None
    writer_timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="How long to wait for a reply. Default: 120.")
    ] = None
    writer_passage_tokens: Annotated[
        int | None,
        typer.Option(min=50, metavar="N", help="How much of a passage the writer reads. Default: 4000."),
    ] = None
    writer_no_grammar: Annotated[
        bool, typer.Option("--writer-no-grammar", help="Send no grammar, so that the model may reason first.")
    ] = False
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
        is_address = (self.writer or "").lower().startswith(("http://", "https://"))
        for name in _SERVER_FLAGS + ("writer_passage_tokens",) * (self.writer is None):
            if not is_address and getattr(self, name) not in (None, False):
                raise InputError(f"--{name.replace('_', '-')} goes with a chat server's address in --writer")
        if self.writer is None:
            return None
        if not is_address:
            given = _given(device=self.device, passage_tokens=self.writer_passage_tokens)
            return cast("ProgramWriter", plugin.neural().TransformersWriter(self.writer, **given))
        if not self.writer_model:
            raise InputError("a chat server needs --writer-model NAME")
        given = _given(
            samples=self.writer_samples,
            max_requests=self.writer_requests,
            timeout=self.writer_timeout,
            passage_tokens=self.writer_passage_tokens,
        )
        return nspdsl.ChatWriter(self.writer, self.writer_model, grammar=not self.writer_no_grammar, **given)

    def print_usage(self) -> None:
        """The tokens that the writer has used, if any, to standard error."""
        if usage := getattr(self.program_writer, "usage", None):
            print_message(
                f"writer: {usage['requests']:,} request{'s' * (usage['requests'] != 1)}, "
                f"{usage['prompt_tokens']:,} prompt tokens ({usage['cached_tokens']:,} cached), "
                f"{usage['completion_tokens']:,} completion tokens"
            )

    def _options(self) -> dict[str, Any]:
        if not self.writer_alone and extras.has_neural_extra():
            plugin.neural()
        return {name: getattr(self, name) for name in ("model", "device", "precision", "min_score")}


def _given(**flags: object) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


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
