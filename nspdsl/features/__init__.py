"""The hand-made inputs of the trained models.

A model's weights fit one version of them, which its folder records. So a released version stays as it is, and
a change goes into a new one.
"""

from typing import Final

FEATURES_VERSION: Final = 2
