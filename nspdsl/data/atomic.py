"""Writing a file so that a kill at any moment leaves the old one or the new one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from nspdsl.errors import InputError

# /dev/stdout may lead to a file that the shell is appending to.
_STREAM_FOLDERS = Path("/dev"), Path("/dev/fd")
# The suffix must not push a name past the 255 bytes that file systems allow.
_NAME_KEPT = 50


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the path's place if the block ends well. A device or a pipe is written as it is."""
    target = Path(os.path.realpath(path))
    # A name of its own, so that two runs with one output never mix their rows.
    partial = target.parent / f"{target.name[:_NAME_KEPT]}.{os.urandom(4).hex()}.partial"
    try:
        if path.parent in _STREAM_FOLDERS or (path.exists() and not path.is_file()):
            with path.open("ab") as file:
                yield file
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def replace_file(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def check_writable(path: Path) -> None:
    """Refuse now what would otherwise fail at the end of a long run."""
    existing = next(filter(os.path.exists, path.absolute().parents), path)
    is_open = path.is_char_device() or path.is_fifo() or os.access(existing, os.W_OK)
    if path.is_dir() or not existing.is_dir() or not is_open:
        raise InputError(f"can't write {path}: it is a folder, or lies in no folder that can be written")
