"""How a claim is put as a question."""

from typing import Final

# With this in the place of one figure,
GAP: Final = "___"
# or, if it has no figure, after these words.
TRUE_OR_FALSE: Final = "True or false: "
