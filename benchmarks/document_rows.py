"""The everyday documents' questions and claims, as rows for `nspdsl eval`.

usage: python benchmarks/document_rows.py dev|gates|test FOLDER
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nspdsl.claims.labels import Label
from nspdsl.data.nli import NliExample

DOCUMENTS = Path(__file__).parent / "data" / "documents"


def rows_of(split: str, part: str) -> Iterator[dict[str, Any]]:
    """`part` is "questions" or "claims"."""
    for path in sorted((DOCUMENTS / split).glob("*.json")):
        text = path.with_suffix(".txt").read_text(encoding="utf-8")
        for number, row in enumerate(json.loads(path.read_text(encoding="utf-8"))[part], 1):
            own = (
                {"premise": text}
                if part == "claims"
                else {"passage": text, "answerable": bool(row["answer"])}
            )
            yield {"id": f"{path.stem}-{number}", **own, **row}


def document_sets(split: str) -> tuple[dict[str, list[NliExample]], dict[str, Any]]:
    """The claims by their label, and the right figure for each false one that has a number."""
    sets: dict[str, list[NliExample]] = {label: [] for label in Label}
    expected = {}
    for row in rows_of(split, "claims"):
        start = row["hypothesis"].find(row.get("figure") or "\0")
        marked = [[start, start + len(row["figure"])]] if start >= 0 else None
        example = NliExample(
            row["premise"], row["hypothesis"], Label(row["label"]), id=row["id"], marked=marked
        )
        sets[example.label].append(example)
        if example.label is Label.CONTRADICTION:
            expected[example.id] = row.get("expected")
    return sets, expected


def write_rows(split: str, folder: str) -> None:
    for part in "questions", "claims":
        lines = (f"{json.dumps(row)}\n" for row in rows_of(split, part))
        (Path(folder) / f"{part}-{split}.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    write_rows(*sys.argv[1:])
