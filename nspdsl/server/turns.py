"""Lets one batch compute while others wait for a chat server. No network serves two threads at once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import Any

from nspdsl.row_tasks import RowTask
from nspdsl.tagging import Prepared
from nspdsl.writers import Drafts, ProgramWriter


class TurnTakingWriter:
    """A task that is run `in_turn` gives up its turn while this writes."""

    def __init__(self, writer: ProgramWriter) -> None:
        self._writer, self.max_tokens, self._turn = writer, writer.max_tokens, Lock()

    def count_tokens(self, text: str) -> int:
        return self._writer.count_tokens(text)

    def write(self, inputs: Sequence[Prepared]) -> Sequence[Drafts]:
        self._turn.release()
        try:
            return self._writer.write(inputs)
        finally:
            self._turn.acquire()

    def in_turn(self, task: RowTask) -> RowTask:
        return replace(
            task, read=partial(self._held, task.read), answer_all=partial(self._held, task.answer_all)
        )

    def _held(self, work: Callable[[Any], Any], given: Any) -> Any:
        with self._turn:
            return work(given)
