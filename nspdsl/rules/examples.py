"""A claim about a context of facts and rules, as a row to train on or to score."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from nspdsl.errors import InputError


@dataclass(frozen=True, slots=True)
class RuleExample:
    """Without a `label` or a `depth`, the prover's stands."""

    context: str
    claim: str
    label: bool | None = None
    id: Any = None
    depth: int | None = None
    line: int | None = field(default=None, compare=False, repr=False)

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "line"}

    @contextmanager
    def naming(self) -> Iterator[None]:
        """Says which line of its file an InputError is about."""
        try:
            yield
        except InputError as error:
            if self.line is None:
                raise
            raise InputError(f"line {self.line}: {error}") from error
