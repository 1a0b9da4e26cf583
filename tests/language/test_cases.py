import json
from pathlib import Path
from typing import Any

import pytest

import nspdsl
from nspdsl.printing import to_json

CASES = [
    json.loads(line)
    for name in ("programs.jsonl", "quantities.jsonl")
    for line in (Path(__file__).parents[1] / "cases" / name).read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_case_gives_its_value(case: dict[str, Any]) -> None:
    bindings = case.get("bindings")
    if "passage" in case:
        bindings = nspdsl.prepare(passage=case["passage"], question=case.get("question"))
    value = to_json(nspdsl.run(case["program"], bindings))
    assert (value, type(value)) == (case["expect"], type(case["expect"]))
