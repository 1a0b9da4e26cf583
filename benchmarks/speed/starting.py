"""From the start of a process to its first answer, beside the imports that any such program must make."""

from functools import partial

from .timing import peak_memory, race

_PASSAGE = "Ward kicked a 53-yard field goal, and later a 24-yard one."
_COMMANDS = {
    "ask": ["ask", "--passage", _PASSAGE, "--question", "How many yards longer was the first kick?"],
    "verify": ["verify", "--premise", _PASSAGE, "--hypothesis", "His kicks totalled 77 yards."],
}


def measure(rounds: int) -> None:
    calls = {name: ["-m", "nspdsl", *arguments] for name, arguments in _COMMANDS.items()}
    calls["importing transformers' BART"] = ["-c", "from transformers import BartModel"]
    peaks: dict[str, float] = {}

    def start(name: str, _round: int) -> None:
        peaks[name] = max(peaks.get(name, 0), peak_memory(*calls[name]))

    race("The first answer", {name: partial(start, name) for name in calls}, rounds)
    print("  Peak memory: " + "; ".join(f"{name} {peak:,.0f} MB" for name, peak in peaks.items()))
