"""Checks the figures in a generated summary against its source. Needs the `neural` extra."""

import nspdsl

REPORT = "The bakery baked 120 loaves on Monday and sold 85 of them."
# Put your summariser's output here.
SUMMARY = "The bakery had 35 loaves left. It sold 95 loaves."

for claim in nspdsl.verify(REPORT, SUMMARY).claims:
    print(f"{claim.label}: {claim.text}")
    for figure in claim.figures:
        print(f"  {figure.text} is {figure.status}: {figure.program} gives {figure.expected_text}")
