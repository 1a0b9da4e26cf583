"""Numerical questions and claims about text, settled by small programs that an exact interpreter runs."""

from pathlib import Path

import lazy_loader

# In a checkout, `grammar/` and `neural/` lie beside this package and not inside it.
if not (Path(__file__).parent / "grammar").is_dir():
    __path__.append(str(Path(__file__).parent.parent))

__version__ = "0.2.0"
# The names in `__init__.pyi` load on first use, so that one module doesn't pay for the parser and the tagger.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if not Path(__file__).with_name(name).is_dir()]
