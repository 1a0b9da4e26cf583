import datetime
import decimal
import inspect
import subprocess
import sys
import tomllib
from collections import defaultdict
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from pathlib import Path
from typing import Any

import pytest

import nspdsl
from nspdsl import Date, Duration, Null, Pair, Time
from nspdsl.language import parse
from nspdsl.printing import format_value, to_json


def reason(program: Any, bindings: Any = None) -> str:
    null = nspdsl.run(program, bindings)
    assert isinstance(null, Null)
    return null.reason


@pytest.mark.parametrize(
    ("given", "value"),
    [
        (0.1, Fraction(1, 10)),
        (1e22, 10**22),
        (Decimal("2.50"), Fraction(5, 2)),
        (Decimal("0e999999999"), 0),
        (Fraction(4, 2), 2),
        (IntEnum("Level", "LOW").LOW, 1),
        (True, True),
        ("Bangkok", "Bangkok"),
        ("\ud800", "\ud800"),
        (datetime.date(1942, 3, 3), Date(1942, 3, 3)),
        (datetime.datetime(1942, 3, 3), Date(1942, 3, 3)),
        (datetime.time(14, 35), Time(14, 35, 0)),
        (datetime.timedelta(minutes=2), Duration(seconds=120)),
    ],
    ids=ascii,
)
def test_binding(given: object, value: object) -> None:
    result = nspdsl.run("N1", {"N1": given})
    assert (result, type(result)) == (value, type(value))


UNUSABLE: list[Any] = [
    *(None, [1], {}, b"1", 1j, float("nan"), float("inf"), Decimal("sNaN"), Null("earlier")),
    *(10**5000, Decimal("1e999999999"), Decimal("1e-999999999"), "9" * 5000, "x" * 1_000_001),
    *(Date(), Date(0), Date(1942, 2, 30), Date(1942, 10**30), Time(24), Duration(), Pair("a", True)),
    datetime.datetime(1942, 3, 3, 14, 35),
]


@pytest.mark.parametrize("index", range(len(UNUSABLE)))
def test_unusable_binding_is_null_only_where_it_is_used(index: int) -> None:
    bindings = {"N1": UNUSABLE[index], "N2": 2}
    assert reason("count(N1)", bindings).startswith("N1 can't be bound")
    assert nspdsl.run("N2", bindings) == 2


def test_wrong_kinds_of_argument() -> None:
    assert "a program is a string" in reason(None)
    assert "a program is a string" in reason(["N1"])
    assert "bindings map symbols" in reason("N1", [1])
    assert "unbound" in reason("N1", defaultdict(int))


def test_one_program_under_changing_types() -> None:
    program = nspdsl.compile("diff(N2, N1)")
    assert program.symbols == ("N2", "N1")
    for _ in range(2):
        assert program({"N1": 1, "N2": 3}) == 2
        assert program({"N1": Time(1), "N2": Time(3)}) == Duration(seconds=7200)
        assert isinstance(program({"N1": Time(1), "N2": 3}), Null)


def test_a_bad_program_compiles() -> None:
    program = nspdsl.compile("add(")
    assert (program.tree, program.symbols, str(program)) == (None, (), "add(")
    assert program() == program.error == program.explain().value


@pytest.mark.parametrize(
    ("divisor", "steps"),
    [
        (4, ["N1 6", "N2 4", "div(N1,N2) 1.5", "add(div(N1,N2),1) 2.5"]),
        (0, ["N1 6", "N2 0", "div(N1,N2) NULL"]),
        ("text", ["N1 6", "N2 text"]),
        (None, ["N1 6"]),
    ],
)
def test_explain(divisor: object, steps: list[str]) -> None:
    program, bindings = nspdsl.compile("add(div(N1,N2),1)"), {"N1": 6, "N2": divisor}
    explanation = program.explain(bindings)
    assert [f"{step.source} {format_value(step.value)}" for step in explanation.steps] == steps
    assert explanation.value == program(bindings)


def test_explain_without_symbols() -> None:
    (step,) = nspdsl.compile("div(1,0)").explain().steps
    assert (step.arguments, str(step.value)) == ((1, 0), "NULL")


@pytest.mark.parametrize("opening", ["abs(", "(", "countif(1=2|1=1&1="])
def test_depth_limit_holds_from_a_deep_stack(opening: str) -> None:
    def descend(frames: int) -> None:
        if frames:
            return descend(frames - 1)
        source = opening * 200 + "1" + ")" * 200
        program = nspdsl.compile(source)
        assert program() == 1
        assert parse(str(program)) == program.tree
        assert "limit of 200" in reason(f"abs({source})")
        return None

    assert nspdsl.run("1") == 1
    descend(sys.getrecursionlimit() - len(inspect.stack(0)) - 100)


def test_length_is_no_depth() -> None:
    assert nspdsl.run("&".join(["(1=1)"] * 3_000)) is True
    assert nspdsl.run('count("' + "(" * 300 + '")') == 1


def test_size_limits() -> None:
    longest = "9" * 1000
    assert nspdsl.run(longest) == 10**1000 - 1
    assert nspdsl.run("1".ljust(100_000)) == 1
    assert "100,000 characters" in reason("1".ljust(100_001))
    for source in (longest + "9", "9" * 9000, f"0.{longest}", f"add({longest},1)", f"div(0.1,{longest})"):
        assert "1,000 digits" in reason(source)


def test_printing_needs_neither_floats_nor_the_decimal_context() -> None:
    with decimal.localcontext(prec=2):
        assert format_value(Fraction(1234567, 100)) == "12345.67"
        assert format_value(Fraction(1, 3)) == "0.333333333333"
    assert len(format_value(Fraction(1, 2**3000))) == 3002
    assert to_json(Fraction(10**400 * 3 + 1, 3)) == 10**400


def test_the_core_imports_nothing_heavy() -> None:
    script = (
        "import sys; from nspdsl import *; run('1'); print(*{'torch', 'hypothesis', 'rich'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_version_matches_the_project() -> None:
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    assert nspdsl.__version__ == project["version"]
