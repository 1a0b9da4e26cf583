import asyncio
from threading import Event

from nspdsl.data.records import Record
from nspdsl.row_tasks import RowTask
from nspdsl.server.batcher import Batcher


def test_concurrent_requests_share_a_batch_and_a_failure_stays_with_its_own():
    batches = []

    def invert(numbers):
        batches.append(numbers)
        return [1 / each for each in numbers]

    async def ask(*numbers):
        batcher, task = Batcher(10, gathers=True), RowTask((), (), lambda record: record.line, invert)
        requests = (batcher.results(task, [Record(each, {})]) for each in numbers)
        return await asyncio.gather(*requests, return_exceptions=True)

    assert (asyncio.run(ask(1, 2, 4)), batches) == ([[1], [0.5], [0.25]], [[1, 2, 4]])
    first, failed, last = asyncio.run(ask(1, 0, 4))
    assert (first, type(failed), last) == ([1], ZeroDivisionError, [0.25])


def test_with_lanes_no_request_waits_for_another():
    released = Event()

    def wait_or_release(numbers):
        return [released.wait(10) if each else released.set() for each in numbers]

    async def ask():
        batcher = Batcher(10, gathers=True, lanes=2)
        task = RowTask((), (), lambda record: record.line, wait_or_release)
        return await asyncio.gather(*(batcher.results(task, [Record(each, {})]) for each in (1, 0)))

    assert asyncio.run(ask()) == [[True], [None]]
