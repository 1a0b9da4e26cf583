"""A writer's failures, and how the other inputs of a batch get their results in spite of one."""

from collections.abc import Callable, Hashable, Iterable
from contextvars import ContextVar
from typing import Final, TypeVar

from nspdsl.errors import WriterError
from nspdsl.writers.protocol import Drafts

_Input = TypeVar("_Input")
_Result = TypeVar("_Result")
# Within `answer_each`, a writer keeps here what came of each request, so that none is paid for twice.
OUTCOMES: Final = ContextVar[dict[Hashable, Drafts | WriterError]]("outcomes")


def answer_each(
    answer_all: Callable[[list[_Input]], Iterable[_Result]],
    inputs: list[_Input],
    caught: type[Exception] = WriterError,
) -> list[_Result | Exception]:
    """Each input's result, or the error that it met."""

    def answer(batch: list[_Input]) -> list[_Result | Exception]:
        try:
            return list(answer_all(batch))
        except caught as error:
            return [error] if len(batch) == 1 else [answer([each])[0] for each in batch]

    token = OUTCOMES.set({})
    try:
        return answer(inputs)
    finally:
        OUTCOMES.reset(token)
