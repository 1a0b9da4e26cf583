"""Gathers the rows of concurrent requests into batches, which are answered in turn."""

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
    request: object


class Batcher:
    """Holds at most `capacity` rows, those being answered included. Up to `lanes` batches are under way."""

    def __init__(self, capacity: int, gathers: bool, lanes: int = 1) -> None:
        self._capacity, self._pause, self._lanes = capacity, _GATHERING_SECONDS * gathers, lanes
        self._jobs: list[_Job] = []
        self._taken: set[asyncio.Future[Any]] = set()
        self._workers: list[asyncio.Task[None]] = []

    def __len__(self) -> int:
        return len(self._jobs)

    async def results(self, task: RowTask, records: Sequence[Record]) -> list[Any]:
        """As `RowTask.results`. Either all the rows are accepted, or none is."""
        if len(self._jobs) + len(records) > self._capacity:
            raise QueueFullError
        jobs = [_Job(task, record, asyncio.get_running_loop().create_future(), records) for record in records]
        self._jobs += jobs
        self._workers = [worker for worker in self._workers if not worker.done()]
        if len(self._workers) < self._lanes:
            self._workers.append(asyncio.create_task(self._work()))
        return await asyncio.gather(*(job.result for job in jobs))

    async def _work(self) -> None:
        while True:
            await asyncio.sleep(self._pause)
            if not (waiting := [job for job in self._jobs if job.result not in self._taken]):
                return
            task, request = waiting[0].task, waiting[0].request
            # Lanes wait for a chat server, where one client's slow reply mustn't hold up another.
            alike = (
                job for job in waiting if job.task is task and (self._lanes == 1 or job.request is request)
            )
            batch = list(islice(alike, ROWS_PER_BATCH))
            records, own = [job.record for job in batch], {job.result for job in batch}
            self._taken |= own
            results = await asyncio.to_thread(answer_each, task.results, records, Exception)
            self._jobs = [job for job in self._jobs if job.result not in own]
            self._taken -= own
            for job, result in zip(batch, results, strict=True):
                if job.result.cancelled():
                    continue
                if isinstance(result, Exception) and not isinstance(result, InputError):
                    job.result.set_exception(result)
                else:
                    job.result.set_result(result)
