"""Rules that mend a question's drafts after they are written."""
