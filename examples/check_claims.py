"""Checks the numbers in a generated summary against its source. Needs the `neural` extra."""

from nspdsl.neural import Verifier

REPORT = "The bakery baked 120 loaves on Monday and sold 85 of them."
# Put your summariser's output here.
SUMMARY = "The bakery had 35 loaves left. It sold 95 loaves."

verdict = Verifier.from_pretrained().predict(premise=REPORT, hypothesis=SUMMARY)
for claim in verdict.claims:
    print(f"{claim.label}: {claim.text} [{claim.e_program}]")
    for figure in claim.unchecked:
        print(f"  no program checked {figure.text}")
