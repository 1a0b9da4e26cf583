"""Questions about a passage: their answers, and how an answer is scored."""
