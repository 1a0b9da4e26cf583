"""Other processes that prepare examples and batches, so that a GPU doesn't wait for them."""

from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeVar

import torch
from torch.utils.data import DataLoader

from nspdsl.errors import InputError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def in_workers(
    work: Callable[[_Item], _Result], items: Sequence[_Item], workers: int
) -> Generator[_Result, None, None]:
    """The results in the items' order. Without workers, each is worked out here when it is asked for."""
    if not workers:
        yield from map(work, items)
        return
    if "fork" not in torch.multiprocessing.get_all_start_methods():
        raise InputError("this system can't fork a process, so the setting workers must be 0")

    def attempt(at: Any) -> _Result | InputError:
        try:
            return work(items[at])
        # The loader would put a traceback into its message.
        except InputError as error:
            return error

    places: Any = range(len(items))
    for result in DataLoader(
        places,
        batch_size=None,
        collate_fn=attempt,
        num_workers=workers,
        multiprocessing_context="fork",
        # By default, the receiver has to ask the busy worker for each tensor in turn.
        worker_init_fn=lambda _: torch.multiprocessing.set_sharing_strategy("file_system"),  # type: ignore[no-untyped-call]
        generator=torch.Generator(),
    ):
        if isinstance(result, InputError):
            raise result
        yield result
