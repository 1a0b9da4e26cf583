"""Check each sentence of a summary against its source. Needs the `neural` extra."""

from nspdsl.neural import Verifier

REPORT = "The bakery baked 120 loaves on Monday and sold 85 of them."
SUMMARY = "The bakery had 35 loaves left. It sold 95 loaves."

verdict = Verifier.from_pretrained().predict(premise=REPORT, hypothesis=SUMMARY)
for claim in verdict.claims:
    print(f"{claim.label}: {claim.text} [{claim.e_program}]")
