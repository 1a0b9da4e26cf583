"""Measures nspdsl beside its peers, in one run and on the same inputs: `python -m benchmarks.speed`."""
