"""Checking claims figure by figure, over any writer of programs."""
