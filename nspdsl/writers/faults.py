"""A writer's failures, and how the other inputs of a batch get their results in spite of one."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextvars import ContextVar
from typing import Final, TypeVar

from nspdsl.errors import WriterError, WriterUnavailableError
from nspdsl.tagging import Prepared
from nspdsl.writers.protocol import Drafts, ProgramWriter

_Input = TypeVar("_Input")
_Result = TypeVar("_Result")
# Within `answer_each`, a writer keeps here what came of each request, so that none is paid for twice.
Outcomes = dict[Hashable, Drafts | WriterError]
OUTCOMES: Final = ContextVar[Outcomes]("outcomes")


class FinalOutcomes(Outcomes):
    """After an interrupt. It has an outcome for every request, so that no more are sent."""

    def __contains__(self, key: object) -> bool:
        return True

    def __missing__(self, key: Hashable) -> WriterError:
        return WriterError("the run was stopped before the writer replied")


def answer_each(
    answer_all: Callable[[list[_Input]], Iterable[_Result]],
    inputs: list[_Input],
    caught: type[Exception] = WriterError,
    outcomes: Outcomes | None = None,
) -> list[_Result | Exception]:
    """Each input's result, or the error that it met."""

    def answer(batch: list[_Input]) -> list[_Result | Exception]:
        try:
            return list(answer_all(batch))
        except caught as error:
            return [error] if len(batch) == 1 else [answer([each])[0] for each in batch]

    token = OUTCOMES.set({} if outcomes is None else outcomes)
    try:
        return answer(inputs)
    finally:
        OUTCOMES.reset(token)


class TolerantWriter:
    """Gives no draft for an input that got no reply, and keeps the `faults`. In a score, it is a miss."""

    def __init__(self, writer: ProgramWriter) -> None:
        self._writer, self.max_tokens, self.faults = writer, writer.max_tokens, list[Exception]()

    def count_tokens(self, text: str) -> int:
        return self._writer.count_tokens(text)

    def write(self, inputs: Sequence[Prepared]) -> list[Drafts]:
        outcomes = answer_each(self._writer.write, list(inputs))
        for fault in (outcome for outcome in outcomes if isinstance(outcome, Exception)):
            if isinstance(fault, WriterUnavailableError):
                raise fault
            self.faults.append(fault)
        return [Drafts(0.0, ()) if isinstance(outcome, Exception) else outcome for outcome in outcomes]
