"""What the readers hand back: a value and the tokens that spell it."""

from dataclasses import dataclass
from typing import NamedTuple

from nspdsl.values import Date, Duration, Number, Time


class ParsedNumber(NamedTuple):
    """A bare number that ends before token `stop`. `scale` is the factor that its scale words gave it."""

    value: Number
    stop: int
    scale: int = 1
    is_ordinal: bool = False


@dataclass(slots=True)
class Mention:
    """A tag in the making, over tokens `first` to `stop`. `trailing` counts the unit words after those."""

    first: int
    stop: int
    value: Number | Date | Time | Duration
    unit: str | None = None
    trailing: int = 0
    scale: int = 1
    is_ordinal: bool = False
    is_period: bool = False

    @property
    def after(self) -> int:
        """The first token past the mention and its unit."""
        return self.stop + self.trailing
