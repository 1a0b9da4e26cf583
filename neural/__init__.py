"""The thin neural layer: constrained decoding, the answerer, the verifier, and their training."""

from .answerer import QuestionAnswerer
from .believer import Believer
from .constraint import ProgramConstraint
from .nli_evaluation import Evaluation
from .nli_folds import cross_validate
from .nli_training import train_nli
from .qa_evaluation import QaEvaluation
from .qa_training import train_qa
from .verifier import Verifier

__all__ = [
    "Believer",
    "Evaluation",
    "ProgramConstraint",
    "QaEvaluation",
    "QuestionAnswerer",
    "Verifier",
    "cross_validate",
    "train_nli",
    "train_qa",
]
