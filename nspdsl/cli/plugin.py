"""The way from the core's commands to `nspdsl.neural`, which needs the `neural` extra."""

from typing import Any

from nspdsl import extras


def neural() -> Any:
    # Imported late, so that the core's commands don't wait for ctypes.
    from nspdsl.cli.heap import collect_rarely, keep_freed_memory

    collect_rarely()
    keep_freed_memory()
    return extras.neural()
