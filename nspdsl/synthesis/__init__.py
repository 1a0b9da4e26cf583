"""Training examples with known programs, made from scenarios, passages and word problems."""

from nspdsl.synthesis.generator import generate_nli
from nspdsl.synthesis.questions import generate_qa

__all__ = ["generate_nli", "generate_qa"]
