"""The names of a row's fields, as files spell them and as users map them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, TypeAlias

Source: TypeAlias = str | os.PathLike[str]

_ALIASES: Final = {
    "sentence1": "premise",
    "sentence2": "hypothesis",
    "gold_label": "label",
    "query_id": "id",
    "answers_spans": "answer",
    # The paper's release of AWPNLI.
    "s1raw": "premise",
    "s2raw": "hypothesis",
}


@dataclass(frozen=True)
class RowFile:
    """A path for any reader, with its encoding and its names for fields, as `{"passage": "article"}`.

    Unless it `is_strict`, a file that lacks such a column may have the field under its usual name.
    """

    path: Source
    columns: Mapping[str, str] = field(default_factory=dict)
    is_strict: bool = True
    encoding: str = "utf-8"

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def __str__(self) -> str:
        return os.fspath(self.path)

    @property
    def label(self) -> str:
        """What a message calls the file."""
        return "standard input" if str(self) == "-" else str(self)

    def field_names(self, given: Iterable[str]) -> list[str]:
        names = list(map(_normalised, given))
        mapped = {_normalised(column): name for name, column in self.columns.items()}
        mapped = {column: name for column, name in mapped.items() if self.is_strict or column in names}
        taken = set(mapped.values())

        def field_name(name: str) -> str:
            if name in mapped:
                return mapped[name]
            if name in taken:
                return f"original_{name}"
            alias = _ALIASES.get(name, name)
            return name if alias in names or alias in taken else alias

        return list(map(field_name, names))

    def wanted(self, required: Sequence[str]) -> list[str]:
        """The fields that a table must have."""
        return [*required, *(self.columns if self.is_strict else ())]

    def lack(self, missing: Sequence[str]) -> str | None:
        names = [self.columns.get(name, name) for name in missing]
        return "the row has no " + " and no ".join(f'"{name}"' for name in names) if names else None


def _normalised(name: str) -> str:
    return " ".join(name.lower().split())


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())
