"""How often the prover agrees with RuleTaker's labels and depths, with each disagreement.

usage: python benchmarks/ruletaker.py FILE...
"""

import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

from nspdsl.data.records import read_records
from nspdsl.errors import InputError
from nspdsl.rules import Theory


def measure(path: str) -> None:
    tally: Counter[str] = Counter()
    for context, group in groupby(read_records(path), lambda record: record.text("context")):
        rows = [record.fields for record in group]
        tally["questions"] += len(rows)
        try:
            theory = Theory(context)
            conclusions = [theory.prove(row["claim"]) for row in rows]
        except InputError as error:
            print(f"{rows[0]['id']}: {error}", file=sys.stderr)
            continue
        for row, conclusion in zip(rows, conclusions, strict=True):
            tally["right"] += conclusion.label == row["label"]
            tally["proved"] += conclusion.is_proved
            tally["at the same depth"] += conclusion.is_proved and conclusion.depth == row["depth"]
            if conclusion.label != row["label"] or (
                conclusion.is_proved and conclusion.depth != row["depth"]
            ):
                ours, theirs = (conclusion.label, conclusion.depth), (row["label"], row["depth"])
                print(f"{row['id']}: {row['claim']} is {ours}, and in the file {theirs}", file=sys.stderr)
    counts = ", ".join(f"{count:,} {name}" for name, count in tally.items())
    print(f"{Path(path).name}: {100 * tally['right'] / tally['questions']:.2f}% ({counts})")


if __name__ == "__main__":
    for each in sys.argv[1:]:
        measure(each)
