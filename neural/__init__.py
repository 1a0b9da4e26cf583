"""The thin neural layer: constrained decoding, the answerer, the verifier, and their training."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .answerer import QuestionAnswerer
    from .believer import Believer
    from .constraint import ProgramConstraint
    from .nli_evaluation import Evaluation
    from .nli_folds import cross_validate
    from .nli_training import train_nli
    from .qa_evaluation import QaEvaluation
    from .qa_training import train_qa
    from .rules_training import train_rules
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
    "train_rules",
]

if not TYPE_CHECKING:
    _MODULES = "constraint", "answerer", "verifier", "believer", "qa_evaluation", "nli_evaluation"
    _TRAINING_MODULES = "qa_training", "nli_training", "nli_folds", "rules_training"

    # Names load on first use, so that prediction doesn't pay for training's libraries.
    def __getattr__(name: str) -> object:
        for module_name in (*_MODULES, *_TRAINING_MODULES) if name in __all__ else ():
            module = import_module(f"{__name__}.{module_name}")
            if hasattr(module, name):
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
