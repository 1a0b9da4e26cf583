"""The thin neural layer: constrained decoding, the answerer, the verifier, and their training."""

import lazy_loader

# The names in `__init__.pyi` load on first use, so that prediction doesn't pay for training's libraries.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
