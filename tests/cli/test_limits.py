"""Input just inside each limit runs in 1 GB, and input past it is refused by name."""

import json
import os
import subprocess
import sys

import pytest

from nspdsl import limits

GIGABYTE = 2**30
CAPPED = (
    f"import resource; resource.setrlimit(resource.RLIMIT_AS, ({GIGABYTE}, {GIGABYTE})); "
    "from nspdsl.cli import main; main()"
)


def program(size):
    return {"program": f"add({'1,' * (size // 2 - 3)}1)".ljust(size)}


def theory(size):
    return {"context": "Al is red. Red things are big. ".ljust(size), "claim": "Al is big."}


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
@pytest.mark.parametrize(
    ("command", "limit", "row"),
    [
        ("run", limits.MAX_PROGRAM_CHARACTERS, program),
        ("run", limits.MAX_DEPTH, lambda size: {"program": "abs(" * size + "1" + ")" * size}),
        ("run", limits.MAX_DIGITS, lambda size: {"program": "9" * size}),
        ("run", limits.MAX_DIGITS, lambda size: {"program": f"mul(10,{'9' * (size - 1)})"}),
        ("tag", limits.MAX_TEXT_CHARACTERS, lambda size: {"text": ("It had 7 cats. " * size)[:size]}),
        ("prove", limits.MAX_TEXT_CHARACTERS, theory),
    ],
)
def test_limit(command, limit, row):
    rows = "".join(json.dumps(row(size)) + "\n" for size in (limit, limit + 1))
    ran = subprocess.run(
        [sys.executable, "-c", CAPPED, command, "--file", "-"],
        input=rows,
        capture_output=True,
        text=True,
        env=os.environ | {"MALLOC_ARENA_MAX": "1"},
    )
    inside, past = map(json.loads, ran.stdout.splitlines())
    assert inside.get("error") is None
    assert f"{limit:,}" in past["error"]
