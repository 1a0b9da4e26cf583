"""The way from the core's commands to `nspdsl.neural`, which needs the `neural` extra."""

from typing import Any

from nspdsl import extras


def neural() -> Any:
    # Imported late, so that the core's commands don't wait for ctypes.
    from nspdsl.cli.heap import keep_freed_memory

    keep_freed_memory()
    return extras.neural()
