"""Training examples with known programs, made from scenarios and word problems."""

from nspdsl.synthesis.generator import generate_nli

__all__ = ["generate_nli"]
