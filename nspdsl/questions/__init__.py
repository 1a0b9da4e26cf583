"""Answering questions about a passage, over any writer of programs."""
