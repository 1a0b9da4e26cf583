"""What a task asks of a model that writes programs, and what it gets back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from nspdsl.tagging import Prepared


@dataclass(frozen=True, slots=True)
class Draft:
    """A program, as untrusted text."""

    program: str
    probability: float = 1.0


@dataclass(frozen=True, slots=True)
class Drafts:
    """The drafts for one input, and the probability that no program applies to it.

    A writer that can't tell how sure it is clears `has_probabilities`, and the result's score is then None.
    """

    null_probability: float
    drafts: tuple[Draft, ...]
    has_probabilities: bool = True


class ProgramWriter(Protocol):
    @property
    def max_tokens(self) -> int:
        """How much of a passage or a premise it can read at once."""

    def count_tokens(self, text: str) -> int: ...

    def write(self, inputs: Sequence[Prepared]) -> Sequence[Drafts]:
        """The drafts for each input, in order, over that input's own symbols."""
