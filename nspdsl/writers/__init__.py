"""Whatever writes programs, and the one way from its drafts to a chosen program."""

from nspdsl.writers.protocol import Draft, Drafts, ProgramWriter

__all__ = ["Draft", "Drafts", "ProgramWriter"]
