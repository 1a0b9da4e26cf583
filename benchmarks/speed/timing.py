"""Times several sides in turn, so that a busy moment of the machine falls on them all."""

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median

Side = Callable[[int], object]


def race(
    title: str,
    sides: Mapping[str, Side],
    rounds: int,
    items: int = 1,
    clock: Callable[[], float] = time.perf_counter,
) -> None:
    """Each side gets the round's number, from 1. The first is ours, and the others are set against it."""
    times: dict[str, list[float]] = {name: [] for name in sides}
    for number in range(1, rounds + 1):
        for name in list(sides)[:: 1 if number % 2 else -1]:
            gc.collect()
            started = clock()
            sides[name](number)
            times[name].append((clock() - started) / items)
    ours = median(next(iter(times.values())))
    print(f"  {title}")
    for index, (name, each) in enumerate(times.items()):
        spread = f"({_spelled(min(each))} to {_spelled(max(each))})"
        ratio = f"{median(each) / ours:.2f}x ours" if index else ""
        print(f"    {name:<34}{_spelled(median(each)):>9}  {spread:<24}{ratio}".rstrip(), flush=True)


def require_same(what: str, ours: Sequence[object], theirs: Sequence[object]) -> None:
    for index, (one, other) in enumerate(zip(ours, theirs, strict=True)):
        if one != other:
            raise SystemExit(f"{what} differs on input {index}: {one!r:.200} against {other!r:.200}")


def _spelled(seconds: float) -> str:
    size, unit = next(each for each in ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (0, "")) if seconds >= each[0])
    return f"{seconds / size:.3g} {unit}" if size else f"{seconds * 1e9:.0f} ns"


def peak_memory(*arguments: str) -> float:
    """Runs Python with the arguments, and gives its peak resident size in MB."""
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{' '.join(arguments):.200} failed")
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
