"""Keeps a run's finished rows when its writer fails."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Final, TypeVar

from nspdsl.cli.models import Models
from nspdsl.errors import InputError, WriterUnavailableError
from nspdsl.printing import print_message
from nspdsl.row_tasks import ROWS_PER_BATCH, RowTask

if TYPE_CHECKING:
    from nspdsl.claims.pipeline import ClaimPipeline
    from nspdsl.questions.pipeline import QuestionPipeline

_Pipeline = TypeVar("_Pipeline", "QuestionPipeline", "ClaimPipeline")
# A batch waits for its slowest reply, so it holds several rows for each request under way.
_ROWS_PER_REQUEST: Final = 4


class WriterRun:
    """A command's run. Should the writer fail for good, the finished rows are written before it is said."""

    def __init__(self, models: Models) -> None:
        self._models, self._has_results = models, False
        self._stop: WriterUnavailableError | None = None
        self.batch_size = max(ROWS_PER_BATCH, _ROWS_PER_REQUEST * (models.writer_requests or 0))

    def __enter__(self) -> "WriterRun":
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if not failure or self._has_results:
            self._models.print_usage()
        if self._stop and not failure:
            raise InputError(f"stopped early, so the rows that were left got an error: {self._stop}")

    def guarding(self, task: RowTask) -> RowTask:
        return replace(task, answer_all=partial(self._answer, task.answer_all))

    def _answer(
        self, answer_all: Callable[[list[Any]], Iterable[object]], rows: list[Any]
    ) -> Iterator[object]:
        """Each row's result, or its writer's error. An interrupt is raised after them."""
        from nspdsl.writers.faults import FinalOutcomes, Outcomes, answer_each

        if self._stop:
            yield from [self._stop] * len(rows)
            return
        outcomes = Outcomes()
        try:
            results = answer_each(answer_all, rows, outcomes=outcomes)
        except (KeyboardInterrupt, SystemExit):
            if outcomes:
                self._has_results = True
                yield from answer_each(answer_all, rows, outcomes=FinalOutcomes(outcomes))
            raise
        self._has_results |= not all(isinstance(result, InputError) for result in results)
        self._stop = next((each for each in results if isinstance(each, WriterUnavailableError)), None)
        if self._stop and not self._has_results:
            raise self._stop
        yield from results


@contextmanager
def scoring(pipeline: _Pipeline, models: Models) -> Iterator[_Pipeline]:
    """Within it, a request that gets no reply is a miss, and doesn't cost the replies before it."""
    from nspdsl.writers.faults import TolerantWriter

    if models.writer is None:
        yield pipeline
        return
    pipeline.writer = writer = TolerantWriter(pipeline.writer)
    yield pipeline
    if writer.faults:
        print_message(
            f"Scored as misses, for lack of a reply: {len(writer.faults):,}. The first: {writer.faults[0]}"
        )
    models.print_usage()
