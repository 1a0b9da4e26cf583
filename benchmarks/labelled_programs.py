"""Counts the AWPNLI pairs whose labelled E- and C-programs give the gold label.

Usage: python benchmarks/labelled_programs.py AWPNLI_programs.jsonl
The file is the one that the authors of the Neural-Symbolic Processor paper released.
"""

import argparse
import re
import sys

import nspdsl
from nspdsl.data.records import Record, read_records

FIELDS = ("new_elisp", "new_clisp", "num_dict", "label")
LABELS = {(True, False): "entailment", (False, True): "contradiction", (False, False): "neutral"}


def with_symbols(text: str) -> str:
    """The file writes the premise's second number as [num:1:2], and the hypothesis's as [num:2:2]."""
    return re.sub(r"\[num:([12]):(\d+)\]", lambda match: {"1": "M", "2": "N"}[match[1]] + match[2], text)


def label_by_programs(record: Record) -> str | None:
    bindings = {with_symbols(name): number["v"] for name, number in record.structure("num_dict").items()}
    entails = nspdsl.run(with_symbols(record.text("new_elisp")), bindings)
    contradicts = nspdsl.run(with_symbols(record.text("new_clisp")), bindings)
    if isinstance(entails, bool) and isinstance(contradicts, bool):
        return LABELS.get((entails, contradicts))
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", help="AWPNLI_programs.jsonl")
    try:
        records = list(read_records(parser.parse_args().file, FIELDS))
        wrong = [
            record for record in records if record.error or label_by_programs(record) != record.text("label")
        ]
    except nspdsl.InputError as error:
        parser.error(str(error))
    for record in wrong:
        print(f"line {record.line}: {record.error or 'not the gold label'}", file=sys.stderr)
    print(f"{len(records) - len(wrong)} of {len(records)} pairs get the gold label")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
