"""Keeps the C library from handing freed tensors back to the system, only to fault them in again."""

import ctypes
import os
import platform

# From glibc's malloc.h
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3
_MOST_KEPT, _LARGEST_ON_HEAP = 512 * 2**20, 32 * 2**20


def keep_freed_memory() -> None:
    """Unless the user has chosen a threshold. It can't be undone, so only the command line does it."""
    if platform.libc_ver()[0] == "glibc" and "MALLOC_TRIM_THRESHOLD_" not in os.environ:
        libc = ctypes.CDLL(None)
        libc.mallopt(_MMAP_THRESHOLD, _LARGEST_ON_HEAP)
        libc.mallopt(_TRIM_THRESHOLD, _MOST_KEPT)
