"""How often `verify` passes and refutes sentences of real summaries, and claims on everyday documents."""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from document_rows import document_sets
from summary_rows import summary_sets
from windows import WindowClassifier

from nspdsl.claims.labels import Label
from nspdsl.claims.verdict import Verdict
from nspdsl.evaluation.nli import Evaluation
from nspdsl.neural import Verifier

# The gold figures of the false claims are rounded.
TOLERANCE = 0.01


def is_corrected(verdict: Verdict, right: Any) -> bool:
    given = [each.to_json()["expected"] for each in verdict.figures if each.status == "refuted"]
    if isinstance(right, int | float):
        return any(
            isinstance(each, int | float) and abs(each - right) <= TOLERANCE * abs(right) for each in given
        )
    return right is not None and right in given


def print_rates(name: str, labels: Sequence[Label]) -> None:
    rates = ", ".join(f"{label} {100 * labels.count(label) / len(labels):.1f}" for label in Label)
    print(f"{name} ({len(labels)}): {rates}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a file of RAGTruth's summaries, or dev or test for the documents")
    parser.add_argument("--model", help="default: the shipped one")
    parser.add_argument("--windows", action="store_true", help="roberta-large-mnli over windows instead")
    parser.add_argument("--sample", type=int, help="at most this many of each set, at random")
    arguments = parser.parse_args()
    is_documents = arguments.source in ("dev", "test")
    sets, expected = (
        document_sets(arguments.source) if is_documents else (summary_sets(Path(arguments.source)), {})
    )
    if arguments.sample:
        sets = {
            name: random.Random(0).sample(rows, min(arguments.sample, len(rows)))
            for name, rows in sets.items()
        }
    if arguments.windows:
        peer = WindowClassifier()
        for name, rows in sets.items():
            print_rates(name, [peer.label(row.premise, row.hypothesis) for row in rows])
        return
    examples = sorted((row for rows in sets.values() for row in rows), key=lambda row: row.premise)
    evaluation = Evaluation(Verifier.from_pretrained(arguments.model), examples, two_way=False)
    verdicts = evaluation.verdicts()
    by_row = dict(zip(map(id, examples), verdicts, strict=True))
    for name, rows in sets.items():
        print_rates(name, [by_row[id(row)].label for row in rows])
    if false := [row for row in examples if row.id in expected]:
        corrected = sum(is_corrected(by_row[id(row)], expected[row.id]) for row in false)
        print(f"false claims with the right figure in `expected`: {100 * corrected / len(false):.1f}")
    print("figures:", evaluation.figure_scores(verdicts))


if __name__ == "__main__":
    main()
