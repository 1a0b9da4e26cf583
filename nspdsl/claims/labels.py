"""The three labels, and how an E-program and a C-program decide between them."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum

from nspdsl.errors import InputError


class Label(StrEnum):
    ENTAILMENT = "entailment"
    NEUTRAL = "neutral"
    CONTRADICTION = "contradiction"

    @classmethod
    def read(cls, name: object) -> Label:
        """The label that a data set or a classifier means by this name."""
        key = str(name).strip().lower().replace(" ", "_").replace("-", "_")
        if key not in _SPELLINGS:
            raise InputError(f"unknown label {name!r}: the labels are entailment, neutral and contradiction")
        return _SPELLINGS[key]


Probabilities = Mapping[Label, float]


class Status(StrEnum):
    """Of one figure in a claim."""

    SUPPORTED = "supported"
    UNSUPPORTED = "unsupported"
    REFUTED = "refuted"


_SPELLINGS = {label.value: label for label in Label} | {
    "entails": Label.ENTAILMENT,
    "entailed": Label.ENTAILMENT,
    "not_entailment": Label.NEUTRAL,
    "non_entailment": Label.NEUTRAL,
    "contradicts": Label.CONTRADICTION,
}


def label_from(entailed: object, contradicted: object) -> Label | None:
    """The paper's Table 3, from the two programs' results. None if either is NULL or both are true."""
    match entailed, contradicted:
        case True, False:
            return Label.ENTAILMENT
        case False, True:
            return Label.CONTRADICTION
        case False, False:
            return Label.NEUTRAL
    return None
