"""Numerical questions and claims about text, settled by small programs that an exact interpreter runs."""

from pathlib import Path

# In a checkout, `grammar/` and `neural/` lie beside this package and not inside it.
if not (Path(__file__).parent / "grammar").is_dir():
    __path__.append(str(Path(__file__).parent.parent))
