"""Rules that mend a claim's drafts, and that penalise the implausible ones."""
