"""Writing a file so that a kill at any moment leaves the old one or the new one."""

from __future__ import annotations

import os
from pathlib import Path

from nspdsl.errors import InputError


def replace_file(path: Path, content: bytes) -> None:
    partial = path.with_name(f"{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from error


def check_writable(path: Path) -> None:
    """Refuse now what would otherwise fail at the end of a long run."""
    existing = next(folder for folder in path.absolute().parents if folder.exists())
    if path.is_dir() or not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"can't write {path}: it is a folder, or lies in no folder that can be written")
