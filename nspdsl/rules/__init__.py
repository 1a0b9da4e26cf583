"""Facts and rules in English, and exact proofs from them."""

from nspdsl.rules.parser import GrammarError
from nspdsl.rules.proofs import Conclusion, ProofNode
from nspdsl.rules.theory import Theory, prove

__all__ = ["Conclusion", "GrammarError", "ProofNode", "Theory", "prove"]
