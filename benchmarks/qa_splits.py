"""Cuts DROP's training questions and MAWPS into the files that train and measure the shipped answerer.

usage: python benchmarks/qa_splits.py ANNOTATED MAWPS AWPNLI FOLDER
"""

import sys
from collections.abc import Iterable
from pathlib import Path

from nspdsl.data.duplicates import NearDuplicates
from nspdsl.data.json_rows import json_line
from nspdsl.data.nli import read_nli
from nspdsl.data.qa import QaExample
from nspdsl.data.records import read_records
from nspdsl.neural.training.qa import hold_out
from nspdsl.synthesis.mawps import read_mawps, read_mawps_questions
from nspdsl.synthesis.scenario import as_written

SLICE_SHARE = 0.15
MAWPS_TEST_SHARE = 0.5


def write(path: Path, examples: Iterable[QaExample]) -> None:
    lines = [f"{json_line(example.to_json())}\n" for example in examples]
    path.write_text("".join(lines), encoding="utf-8")
    print(f"{path.name}: {len(lines):,} questions")


def main(annotated: str, mawps: str, awpnli: str, folder: str) -> None:
    out = Path(folder)
    out.mkdir(parents=True, exist_ok=True)
    drop = [QaExample.of(record) for record in read_records(annotated) if "error" not in record.fields]
    held_out = hold_out(drop, SLICE_SHARE)
    unseen = {example.passage for example in held_out}
    rest = [example for example in drop if example.passage not in unseen]
    write(out / "slice.jsonl", held_out)
    write(out / "drop.jsonl", rest)
    # The decoder starts from the verifier's, so a test problem must be new to the verifier too.
    excluded = NearDuplicates(example.premise for example in read_nli(awpnli))
    premises = (as_written(scenario.premise) for scenario in read_mawps(mawps))
    verified = NearDuplicates(premise for premise in premises if premise not in excluded)
    fresh = [problem for problem in read_mawps_questions(mawps) if problem.passage not in verified]
    write(out / "mawps-test.jsonl", hold_out(fresh, MAWPS_TEST_SHARE))


if __name__ == "__main__":
    main(*sys.argv[1:])
