import math
import re
from collections.abc import Callable
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from typing import Any

import pytest

import nspdsl
from nspdsl import Date, InputError, Language, Null, Number, Pair
from nspdsl.printing import format_value

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "language.md").read_text("utf-8")


def margin(profit: Number, sales: Number) -> Number | float:
    """Profit over sales."""
    return profit / sales


def test_a_function_belongs_to_one_language_and_stays_exact() -> None:
    language = Language()
    assert isinstance(nspdsl.run("margin(1,3)", language=language), Null)
    assert language.function(margin) is margin
    assert nspdsl.run("margin(1,3)", language=language) == Fraction(1, 3)
    assert type(nspdsl.run("margin(6,3)", language=language)) is int
    assert nspdsl.run("add(1,margin(1,0))", language=language) == Null(
        "margin has no value: division by zero", 6
    )
    assert "margin(number, number) -> number\n  Profit over sales." in language.describe()
    assert isinstance(nspdsl.run("margin(1,3)"), Null)
    assert len({language.signatures, Language().signatures, Language().signatures}) == 2


def test_unions_repeats_and_overloads() -> None:
    language = Language()

    @language.function(name="add")
    def join(first: str | Date, *rest: str) -> str:
        return " ".join([str(first), *rest])

    @language.function
    def half(pair: Pair) -> Fraction:
        assert isinstance(pair.value, Fraction)
        return pair.value / 2

    assert str(language.signatures[-2]) == "add(text|date, text, ...) -> text"
    assert nspdsl.run('add("4","2")', language=language) == "4 2"
    assert nspdsl.run('add(half(kv("a",1)),2)', language=language) == Fraction(5, 2)
    assert isinstance(nspdsl.run('add("4")', language=language), Null)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (lambda: 0.1, "0.1"),
        (lambda: math.sqrt(-1), "NULL"),
        (lambda: math.exp(1e6), "NULL"),
        (lambda: math.nan, "NULL"),
        (lambda: 10**1000, "NULL"),
        (lambda: "12", "NULL"),
        (lambda: True, "NULL"),
        (lambda: None, "NULL"),
        (lambda: [1], "NULL"),
    ],
)
def test_results_of_a_users_function(body: Callable[[], Any], expected: str) -> None:
    language = Language()

    @language.function
    def compute(_: Number) -> Number:
        return body()

    assert format_value(nspdsl.run("compute(1)", language=language)) == expected


def test_defining_again_replaces_but_compiled_programs_keep_their_meaning() -> None:
    language = Language()
    language.function(margin)
    earlier = nspdsl.compile("margin(1,2)", language=language)

    @language.function(name="margin")
    def in_points(profit: Number, sales: Number) -> Number:
        return 100 * Fraction(profit, sales)

    assert (earlier(), nspdsl.run("margin(1,2)", language=language)) == (Fraction(1, 2), 50)


def test_unusable_definitions_are_refused() -> None:
    def floating(x: float) -> Number: ...
    def optional(x: Number = 1) -> Number: ...
    def constant() -> Number: ...
    def undecided(x: Number) -> Number | str: ...
    def listed(x: list[int]) -> Number: ...

    for function in (floating, optional, constant, undecided, listed, lambda x: x):
        with pytest.raises(InputError):
            Language().function(function)
    for name in ("div", "add", "Margin", "="):
        with pytest.raises(InputError):
            Language().function(margin, name=name)


def test_no_call_fits_two_built_in_signatures() -> None:
    assert not any(first.overlaps(second) for first, second in combinations(Language().signatures, 2))


def test_the_manual_lists_the_signature_table() -> None:
    table = MANUAL.split("## Functions")[1].split("\n## ")[0]
    listed = re.findall(r"`([^`]* -> [^`]*)`", table.replace("\\|", "|"))
    assert sorted(listed) == sorted(map(str, Language().signatures))
    assert all(signature.doc in table.replace("\\|", "|") for signature in Language().signatures)
