"""From the start of a process to its first answer, beside the imports that any such program must make."""

import runpy
import time
from functools import partial
from pathlib import Path
from statistics import median

from .timing import peak_memory, race

_MOCK = Path(__file__).parents[2] / "tests" / "writers" / "mock_server.py"
_PASSAGE = "Ward kicked a 53-yard field goal, and later a 24-yard one."
_COMMANDS = {
    "ask": ["ask", "--passage", _PASSAGE, "--question", "How many yards longer was the first kick?"],
    "verify": ["verify", "--premise", _PASSAGE, "--hypothesis", "His kicks totalled 77 yards."],
}


def measure(rounds: int) -> None:
    calls = {"importing transformers' BART": ["-c", "from transformers import BartModel"]}
    calls |= {name: ["-m", "nspdsl", *arguments] for name, arguments in _COMMANDS.items()}
    peaks: dict[str, float] = {}

    def start(name: str, _round: int) -> None:
        peaks[name] = max(peaks.get(name, 0), peak_memory(*calls[name]))

    race("The first answer", {name: partial(start, name) for name in calls}, rounds)
    print("  Peak memory: " + "; ".join(f"{name} {peak:,.0f} MB" for name, peak in peaks.items()))
    _first_request(rounds)


def _first_request(rounds: int) -> None:
    arrivals, waits = [], []

    def reply(_request: object) -> str:
        arrivals.append(time.perf_counter())
        return "diff(N1,N2)"

    def ask(address: str, _round: int) -> None:
        started, flags = time.perf_counter(), ["--writer", address, "--writer-model", "any", "--writer-alone"]
        peak_memory("-m", "nspdsl", *_COMMANDS["ask"], *flags)
        waits.append(arrivals[-1] - started)

    with runpy.run_path(str(_MOCK))["MockServer"](reply) as server:
        sides = {
            "importing openai": lambda _: peak_memory("-c", "import openai"),
            "ask --writer-alone": partial(ask, server.address),
        }
        race("With a chat server that answers at once", sides, rounds)
    print(f"  Its request arrives after {median(waits):.2f} s")
