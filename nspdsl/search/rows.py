"""A file's rows with their programs, searched on every core."""

import multiprocessing
import os
import signal
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Final

from nspdsl.data.qa import QaExample
from nspdsl.data.records import Record
from nspdsl.search.annotation import Annotation, ProgramSource, annotate, searchable

_ROWS_PER_TASK: Final = 8

# In a worker: whether the parent has stopped wanting results.
_is_abandoned: Any = None


class Annotator(AbstractContextManager["Annotator"]):
    """Holds the worker processes, and counts where each type of answer got its programs."""

    def __init__(self, most: int, seconds: float, processes: int | None = None) -> None:
        self._annotate = partial(_annotate, most=most, seconds=seconds)
        self._is_abandoned = multiprocessing.RawValue("b", False)
        self._pool = ProcessPoolExecutor(processes, None, _start_worker, (self._is_abandoned,))
        self._tally: Counter[tuple[str, str]] = Counter()

    def __exit__(self, _: object, failure: BaseException | None, __: object) -> None:
        self._is_abandoned.value = True
        self._pool.shutdown(cancel_futures=True)
        if isinstance(failure, BrokenProcessPool):
            raise ChildProcessError("a worker was killed; if memory ran out, use fewer processes") from None

    @staticmethod
    def read(record: Record) -> tuple[Record, QaExample]:
        """Refuses bad tags and overlong texts, here where they spoil one row and not a batch."""
        example = QaExample.of(record)
        searchable(example)
        return record, example

    def rows(self, inputs: Sequence[tuple[Record, QaExample]]) -> Iterator[tuple[dict[str, Any], Annotation]]:
        """Each record's fields with its `programs` and `tags`."""
        found = self._pool.map(self._annotate, [example for _, example in inputs], chunksize=_ROWS_PER_TASK)
        for (record, example), annotation in zip(inputs, found, strict=True):
            self._tally[example.answer.type, annotation.source] += 1
            tags = [tag.to_json() for tag in annotation.tags]
            yield {**record.fields, "programs": annotation.programs, "tags": tags}, annotation

    def coverage(self) -> Iterator[str]:
        """A line for each type of answer so far."""
        for kind in sorted({kind for kind, _ in self._tally}):
            counts = {source: count for (each, source), count in sorted(self._tally.items()) if each == kind}
            total = sum(counts.values())
            parts = (f"{source} {count:,} ({100 * count / total:.1f}%)" for source, count in counts.items())
            yield f"{kind}: {total:,} in all, {', '.join(parts)}"


def _start_worker(is_abandoned: Any) -> None:
    global _is_abandoned
    _is_abandoned = is_abandoned
    # A terminal signals the workers too, and each would print a traceback.
    for name in "SIGINT", "SIGHUP":
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A parent that is killed outright can't shut its pool down."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _annotate(example: QaExample, most: int, seconds: float) -> Annotation:
    if _is_abandoned.value:
        return Annotation((), (), ProgramSource.NOT_FOUND)
    return annotate(example, most=most, seconds=seconds)
