"""Settings of the whole process's memory, which only the command line may choose."""

import ctypes
import gc
import os
import platform

# From glibc's malloc.h
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3
_MOST_KEPT, _LARGEST_ON_HEAP = 512 * 2**20, 32 * 2**20
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def keep_freed_memory() -> None:
    """Or glibc hands freed tensors back, only to fault them in again. A user's own threshold stands."""
    if platform.libc_ver()[0] == "glibc" and "MALLOC_TRIM_THRESHOLD_" not in os.environ:
        libc = ctypes.CDLL(None)
        libc.mallopt(_MMAP_THRESHOLD, _LARGEST_ON_HEAP)
        libc.mallopt(_TRIM_THRESHOLD, _MOST_KEPT)


def collect_rarely() -> None:
    """Importing torch and loading a tokenizer make millions of objects, and hardly any garbage."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
