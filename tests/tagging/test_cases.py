"""The tagging cases in tests/cases."""

import json
from pathlib import Path

import pytest

from nspdsl.tagging import tag

CASES = [
    json.loads(line)
    for name in ("tags.jsonl", "tags-in-documents.jsonl")
    for line in (Path(__file__).parents[1] / "cases" / name).read_text(encoding="utf-8").splitlines()
]


@pytest.mark.parametrize(("text", "values"), [(case["text"], case["values"]) for case in CASES])
def test_case(text: str, values: list[object]) -> None:
    tags = tag(text)
    assert [each.to_json()["value"] for each in tags] == values
    assert all(text[each.start : each.end] == each.text for each in tags)
