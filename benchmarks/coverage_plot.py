"""Draws accuracy against coverage, from files that `nspdsl eval qa --json` printed.

usage: python benchmarks/coverage_plot.py PICTURE NAME=FILE...
"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure


def main(picture: str, *sets: str) -> None:
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, _, path in (each.rpartition("=") for each in sets):
        scores = json.loads(Path(path).read_text(encoding="utf-8"))
        curve = scores["coverage_curve"]
        [line] = axes.plot(
            [point["coverage"] for point in curve], [point["f1"] for point in curve], label=name
        )
        axes.plot(scores["coverage"], scores["f1_when_answered"], "o", color=line.get_color())
    axes.set(xlabel="Questions answered, in per cent", ylabel="F1 on those", xlim=(0, 100))
    axes.legend(title="A dot is the default --min-score", loc="lower left")
    axes.grid(alpha=0.3)
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main(*sys.argv[1:])
