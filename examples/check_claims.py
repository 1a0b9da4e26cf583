"""Checks the figures in a generated summary against its source. Needs the `neural` extra."""

from pathlib import Path

import nspdsl

REPORT = nspdsl.read_document(Path(__file__).parent / "data" / "results.md")
# Put your summariser's output here.
SUMMARY = "Revenue rose 11% in 2024. Net income was $38.2 million in 2024."

for claim in nspdsl.verify(REPORT, SUMMARY).claims:
    print(f"{claim.label}: {claim.text}")
    for figure in claim.figures:
        print(f"  {figure.text} is {figure.status}: {figure.program} gives {figure.expected_text}")
