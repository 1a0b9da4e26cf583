"""Scenarios: a premise with slots for its quantities, and claims with the arithmetic that settles them.

`docs/generating.md` describes the format of the files in `scenarios/`.
"""

import re
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from importlib.resources import files

from nspdsl.claims.labels import Label
from nspdsl.language import Node, parse
from nspdsl.tagging import read_value

SLOT = re.compile(r"(?P<currency>[$£€]?)\{(?P<name>[a-z])(?::(?P<written>[^}]*))?\}(?P<percent>%?)")
CLAIMED_SLOTS = "xy"


class ClaimKind(StrEnum):
    COMPUTED = "="
    UNSETTLED = "?"
    CONDITION = "!"
    VERBAL = "~"


@dataclass(frozen=True, slots=True)
class ClaimTemplate:
    """`expressions` compute the claimed slots. In an unsettled claim they are only a temptation."""

    kind: ClaimKind
    text: str
    expressions: tuple[Node, ...] = ()
    label: Label = Label.NEUTRAL


@dataclass(frozen=True, slots=True)
class Scenario:
    premise: str
    claims: tuple[ClaimTemplate, ...]


def slot_symbol(name: str) -> str:
    """The symbol that stands for a slot until the text is tagged."""
    return f"Q{ord(name)}"


def written_slots(template: str) -> dict[str, str]:
    return {slot_symbol(slot["name"]): slot["written"] for slot in SLOT.finditer(template) if slot["written"]}


def slot_value(written: str) -> Fraction:
    value = read_value(written)
    if not isinstance(value, int | Fraction):
        raise ValueError(f"the slot {written!r} holds no number")
    return Fraction(value)


def as_written(template: str) -> str:
    return SLOT.sub(lambda slot: f"{slot['currency']}{slot['written']}{slot['percent']}", template)


def parse_expression(source: str) -> Node:
    return parse(re.sub(r"\b[a-z]\b", lambda name: slot_symbol(name[0]), source))


def bundled_scenarios() -> list[Scenario]:
    paths = sorted((files("nspdsl.synthesis") / "scenarios").iterdir(), key=lambda path: path.name)
    blocks = (block for path in paths for block in path.read_text(encoding="utf-8").strip().split("\n\n"))
    return [_scenario(*block.strip().splitlines()) for block in blocks]


def _scenario(premise: str, *claims: str) -> Scenario:
    return Scenario(premise.removeprefix("P "), tuple(map(_claim, claims)))


def _claim(line: str) -> ClaimTemplate:
    kind = ClaimKind(line[0])
    head, text = line[1:].rsplit(" | ", 1)
    if kind is ClaimKind.VERBAL:
        return ClaimTemplate(kind, text, label=Label.read(head))
    return ClaimTemplate(kind, text, tuple(map(parse_expression, head.split(";"))))
