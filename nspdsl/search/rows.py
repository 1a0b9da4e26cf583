"""A file's rows with their programs, searched on every core."""

import signal
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Final

from nspdsl.data.qa import QaExample
from nspdsl.data.records import Record
from nspdsl.search.annotation import Annotation, annotate, searchable

_ROWS_PER_TASK: Final = 8


class Annotator(AbstractContextManager["Annotator"]):
    """Holds the worker processes, and counts where each type of answer got its programs."""

    def __init__(self, most: int, seconds: float, processes: int | None = None) -> None:
        self._annotate = partial(annotate, most=most, seconds=seconds)
        # Ctrl-C reaches the workers too, and each would print a traceback.
        self._pool = ProcessPoolExecutor(processes, None, signal.signal, (signal.SIGINT, signal.SIG_IGN))
        self._tally: Counter[tuple[str, str]] = Counter()

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown()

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
