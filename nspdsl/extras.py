"""The way to the parts that need an extra, with one line where it isn't installed."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any, Final

from nspdsl.errors import InputError

NEURAL_EXTRA: Final = "torch", "transformers", "accelerate", "huggingface_hub", "numpy", "peft", "safetensors"


def has_neural_extra() -> bool:
    return all(map(find_spec, NEURAL_EXTRA))


def require_extra(extra: str, modules: tuple[str, ...]) -> None:
    if missing := next((name for name in modules if find_spec(name) is None), None):
        raise InputError(
            f'this needs {missing}. Run pip install ".[{extra}]" in the nspdsl folder, or '
            f'pip install "nspdsl[{extra}] @ URL" with the URL that nspdsl came from'
        )


def neural() -> Any:
    require_extra("neural", NEURAL_EXTRA)
    return import_module("nspdsl.neural")
