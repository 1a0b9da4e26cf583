"""Gathers the rows of concurrent requests into batches, which one thread answers in turn."""

import asyncio
from collections.abc import Sequence
from itertools import islice
from typing import Any, Final, NamedTuple

from nspdsl.data.records import Record
from nspdsl.errors import InputError
from nspdsl.row_tasks import ROWS_PER_BATCH, RowTask
from nspdsl.writers.faults import answer_each

# The clients of the last batch ask again within this time, and would else miss the next.
_GATHERING_SECONDS: Final = 0.01


class QueueFullError(Exception):
    pass


class _Job(NamedTuple):
    task: RowTask
    record: Record
    result: asyncio.Future[Any]


class Batcher:
    """Holds at most `capacity` rows, those being answered included."""

    def __init__(self, capacity: int, gathers: bool) -> None:
        self._capacity, self._pause = capacity, _GATHERING_SECONDS * gathers
        self._jobs: list[_Job] = []
        self._worker: asyncio.Task[None] | None = None

    def __len__(self) -> int:
        return len(self._jobs)

    async def results(self, task: RowTask, records: Sequence[Record]) -> list[Any]:
        """As `RowTask.results`. Either all the rows are accepted, or none is."""
        if len(self._jobs) + len(records) > self._capacity:
            raise QueueFullError
        jobs = [_Job(task, record, asyncio.get_running_loop().create_future()) for record in records]
        self._jobs += jobs
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await asyncio.gather(*(job.result for job in jobs))

    async def _work(self) -> None:
        while self._jobs:
            await asyncio.sleep(self._pause)
            task = self._jobs[0].task
            batch = list(islice((job for job in self._jobs if job.task is task), ROWS_PER_BATCH))
            records = [job.record for job in batch]
            results = await asyncio.to_thread(answer_each, task.results, records, Exception)
            done = {job.result for job in batch}
            self._jobs = [job for job in self._jobs if job.result not in done]
            for job, result in zip(batch, results, strict=True):
                if job.result.cancelled():
                    continue
                if isinstance(result, Exception) and not isinstance(result, InputError):
                    job.result.set_exception(result)
                else:
                    job.result.set_result(result)
