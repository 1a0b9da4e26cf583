"""What a decoder hands back for one input."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Draft:
    """Programs that were written in a run, with the probability of the first."""

    programs: tuple[str, ...]
    probability: float


@dataclass(frozen=True, slots=True)
class Drafts:
    null_probability: float
    drafts: tuple[Draft, ...]
