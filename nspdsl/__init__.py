"""Numerical questions and claims about text, settled by small programs that an exact interpreter runs."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

# In a checkout, `grammar/` and `neural/` lie beside this package and not inside it.
if not (Path(__file__).parent / "grammar").is_dir():
    __path__.append(str(Path(__file__).parent.parent))

__version__ = "0.1.0"

if TYPE_CHECKING:
    from nspdsl.errors import InputError, LimitError
    from nspdsl.language import Language, Program, compile, run
    from nspdsl.tagging import Prepared, Tag, prepare, tag
    from nspdsl.values import Date, Duration, Null, Number, Pair, Time, Type

__all__ = [
    "Date",
    "Duration",
    "InputError",
    "Language",
    "LimitError",
    "Null",
    "Number",
    "Pair",
    "Prepared",
    "Program",
    "Tag",
    "Time",
    "Type",
    "__version__",
    "compile",
    "prepare",
    "run",
    "tag",
]

if not TYPE_CHECKING:
    _TAGGERS = "Prepared", "Tag", "prepare", "tag"
    _PACKAGES = "decoding", "reports", "rules", "search"

    # Names load on first use, so that importing one module doesn't pay for the parser and the tagger.
    def __getattr__(name: str) -> object:
        if name in __all__:
            for module_name in ("errors", "values", "tagging" if name in _TAGGERS else "language"):
                module = import_module(f"{__name__}.{module_name}")
                if hasattr(module, name):
                    return globals().setdefault(name, getattr(module, name))
        if name in _PACKAGES:
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
