"""The tables and the plot of docs/prove.md, from what `measure.py` wrote.

usage: python benchmarks/rules/tables.py PLOT RESULT...
"""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import correlation
from typing import Any

from nspdsl.reports.plot import plot

OUT_OF_DOMAIN = "3-hop", "5-hop", "Zero-shot"
FILES = "2-hop", *OUT_OF_DOMAIN, "Paraphrased"
_FEWEST_RANKED = 3

Result = dict[str, Any]


def kl(result: Result, hop: int) -> float:
    """On the 3-hop file, as in the paper."""
    return result["3-hop"]["probe"]["kl"][str(hop)]


def print_table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    print(f"\n{title}\n")
    for row in (header := list(header)), ["---"] * len(header), *rows:
        print("| " + " | ".join(map(str, row)) + " |")


def print_headline(results: Mapping[str, Result]) -> None:
    first = next(iter(results.values()))
    rows = [
        [file, *(f"{each[file]['accuracy']:.1f}" for each in results.values())]
        + [f"{first[file][name]:.1f}" for name in ("claim_only", "prover")]
        for file in FILES
    ]
    for hop in "123":
        probes = [each["3-hop"]["probe"] for each in results.values()]
        cells = ["{:.2f} ({:.2f}–{:.2f})".format(p["kl"][hop], *p["kl_intervals"][hop]) for p in probes]
        rows.append([f"KL-{hop}", *cells, "", ""])
    print_table("Accuracy and KL", ["", *results, "Claim only", "Prover"], rows)


def print_depths(results: Mapping[str, Result], file: str) -> None:
    def by_label(scores: Mapping[str, Any], key: str) -> str:
        return " / ".join(f"{each[key]:.0f}" for each in scores["by_label"].values())

    rows = [
        [depth, f"{first['count']:,}"]
        + [by_label(each[file]["by_depth"][depth], "accuracy") for each in results.values()]
        + [by_label(first, "claim_only")]
        for depth, first in next(iter(results.values()))[file]["by_depth"].items()
    ]
    print_table(f"{file}, on true / false claims", ["Depth", "Claims", *results, "Claim only"], rows)


def print_rounds(rounds: Mapping[str, Sequence[Result]]) -> None:
    rows = [
        [name, number, *(f"{each[file]['accuracy']:.1f}" for file in FILES)]
        + [f"{kl(each, hop):.2f}" for hop in (1, 2, 3)]
        for name, results in rounds.items()
        for number, each in enumerate(results, 1)
    ]
    print_table("Each round", ["Model", "Round", *FILES, "KL-1", "KL-2", "KL-3"], rows)


def print_correlations(groups: Mapping[str, Sequence[Result]]) -> None:
    def ranks(values: Sequence[float]) -> list[float]:
        return [sum(other < each for other in values) + values.count(each) / 2 for each in values]

    rows = []
    for name, results in groups.items():
        if len(results) < _FEWEST_RANKED:
            continue
        in_domain = ranks([kl(each, 1) + kl(each, 2) for each in results])
        accuracies = (ranks([each[file]["accuracy"] for each in results]) for file in OUT_OF_DOMAIN)
        rows.append([name, len(results), *(f"{correlation(in_domain, each):+.2f}" for each in accuracies)])
    print_table("Spearman's correlation of KL-1 + KL-2 with accuracy", ["", "Rounds", *OUT_OF_DOMAIN], rows)


def main(picture: str, *files: str) -> None:
    models = {Path(file).stem: json.loads(Path(file).read_bytes()) for file in files}
    kept = {name: each["kept"] for name, each in models.items() if "kept" in each}
    Path(picture).write_text(plot({name: each["3-hop"]["probe"] for name, each in kept.items()}), "utf-8")
    print_headline(kept)
    for file in "2-hop", "5-hop":
        print_depths(kept, file)
    rounds = {name: each["rounds"] for name, each in models.items()}
    print_rounds(rounds)
    print_correlations(rounds | {"All": [each for results in rounds.values() for each in results]})


if __name__ == "__main__":
    main(*sys.argv[1:])
