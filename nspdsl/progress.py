"""Progress with the time left, on standard error: a bar on a terminal, and a line now and then in a log."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import TypeVar

_SECONDS_BETWEEN_LINES = 30
_SECONDS_BEFORE_FIRST_LINE = 5
_LOSS_MEMORY = 0.95
_CHUNK = 128

_Input = TypeVar("_Input")
_Output = TypeVar("_Output")


class Progress:
    def __init__(self, description: str, total: int, done: int = 0, shown: bool = True) -> None:
        self._description, self._total, self._done, self._shown = description, total, done, shown
        self._resumed = done
        self._started = self._printed = time.monotonic()
        self._loss: float | None = None
        # Imported late, so that commands with no bar start quickly.
        import rich.progress
        from rich.console import Console

        console = Console(stderr=True)
        columns = rich.progress.BarColumn(), rich.progress.TextColumn("{task.description}", markup=False)
        self._bar = rich.progress.Progress(
            *columns, console=console, disable=not (shown and console.is_terminal)
        )
        self._task = self._bar.add_task(description, total=total, completed=done)

    def __enter__(self) -> Progress:
        if self._shown and self._resumed:
            print(f"{self._description}: resuming after step {self._resumed:,}", file=sys.stderr)
        if not self._bar.disable:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def advance(self, steps: int = 1, loss: float | None = None) -> None:
        self._done += steps
        if loss is not None:
            self._loss = loss if self._loss is None else _LOSS_MEMORY * self._loss + (1 - _LOSS_MEMORY) * loss
        now = time.monotonic()
        left = (now - self._started) / (self._done - self._resumed) * (self._total - self._done)
        line = f"{self._description}: {self._done:,}/{self._total:,}, {timedelta(seconds=round(left))} left"
        if self._loss is not None:
            line += f", loss {self._loss:.3f}"
        self._bar.update(self._task, completed=self._done, description=line)
        is_due = now - self._printed > _SECONDS_BETWEEN_LINES or self._done == self._total
        if self._shown and self._bar.disable and is_due:
            print(line, file=sys.stderr, flush=True)
            self._printed = now


class Tally:
    """A line now and then, for work of unknown length. A short run prints nothing."""

    def __init__(self, description: str) -> None:
        self._description, self._done, self._started = description, 0, time.monotonic()
        self._due = self._started + _SECONDS_BEFORE_FIRST_LINE

    def advance(self) -> None:
        self._done += 1
        if (now := time.monotonic()) >= self._due:
            spent = timedelta(seconds=round(now - self._started))
            print(f"{self._description}: {self._done:,} in {spent}", file=sys.stderr, flush=True)
            self._due = now + min(now - self._started, _SECONDS_BETWEEN_LINES)


def in_chunks(
    title: str, answer: Callable[[list[_Input]], Sequence[_Output]], inputs: Sequence[_Input]
) -> list[_Output]:
    """The answers to all the inputs, with progress shown after each chunk."""
    answers: list[_Output] = []
    with Progress(title, len(inputs)) as progress:
        for start in range(0, len(inputs), _CHUNK):
            answers += answer(list(inputs[start : start + _CHUNK]))
            progress.advance(len(answers) - start)
    return answers
