"""The thin neural layer: constrained decoding, the claim verifier, and their training."""

from .constraint import ProgramConstraint
from .nli_evaluation import Evaluation
from .nli_folds import cross_validate
from .nli_training import train_nli
from .verifier import Verifier

__all__ = ["Evaluation", "ProgramConstraint", "Verifier", "cross_validate", "train_nli"]
