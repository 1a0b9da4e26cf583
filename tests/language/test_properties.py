import json
from fractions import Fraction
from typing import Any

import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

import nspdsl
from nspdsl import Date, Duration, InputError, Language, Null, Number, Pair, Time, Type
from nspdsl.language import Literal, Symbol, check, lark_parser, parse, point_at, unparse, walk
from nspdsl.language.spelled import UNIT_NAMES
from nspdsl.printing import format_value, to_json
from nspdsl.testing import Example, programs
from nspdsl.values import type_of

ANY_TEXT = st.text(st.characters(), max_size=30)
PIECES = [*'()(),,"\\&|=<>!-. 019', "N1", "N2", "NULL", "add(", "diff(", "year(", "kv(", "argmax(", "ADD"]
FIELDS = st.none() | st.integers(-1, 32) | st.integers()
ANY_OBJECT = st.recursive(
    st.one_of(
        *(FIELDS, st.booleans(), st.floats(), st.decimals(), st.fractions(), st.binary(), ANY_TEXT),
        *(st.dates(), st.datetimes(), st.times(), st.timedeltas()),
        *(st.builds(kind, FIELDS, FIELDS, FIELDS) for kind in (Date, Time, Duration)),
    ),
    lambda inner: st.lists(inner, max_size=2) | st.builds(Pair, inner, inner),
    max_leaves=3,
)


def assert_presentable(source: str, result: Any) -> None:
    format_value(result)
    json.dumps(to_json(result), allow_nan=False)
    if isinstance(result, Null):
        assert result.reason
        assert 0 <= result.position <= len(source)
        assert len(point_at(source, result.position).splitlines()) == 2


@given(programs())
def test_drawn_programs_are_well_typed_and_round_trip(example: Example) -> None:
    tree = parse(example.source)
    lark_parser().parse(example.source)
    assert unparse(tree) == example.source
    assert parse(f" ({example.source})\n") == tree
    assert (
        check(tree, {name: type_of(value) for name, value in example.bindings.items()}) is example.result_type
    )


@settings(max_examples=400)
@given(ANY_TEXT | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_string_makes_run_raise(source: str) -> None:
    assert_presentable(source, nspdsl.run(source, {"N1": 5, "N2": "May 1945"}))


@settings(max_examples=300)
@given(
    st.sampled_from(["N1", "diff(N1,N2)", "max(N1,N2)", "year(N1)", "hour(N1)", "N1<N2", "argmax(N1,N2)"]),
    ANY_OBJECT,
    ANY_OBJECT,
)
def test_no_binding_makes_run_raise(source: str, first: Any, second: Any) -> None:
    for bindings in ({"N1": first, "N2": second}, {"N1": first, "N2": first}, first):
        assert_presentable(source, nspdsl.run(source, bindings))


@given(st.fractions(), st.fractions(-Fraction(2, 10**6), Fraction(2, 10**6)))
def test_exactly_one_of_less_equal_and_greater_holds(number: Fraction, offset: Fraction) -> None:
    source = "countif(N1<N2,N1=N2,N1>N2)=1 & (N1<=N2)!=(N1>N2) & (N1>=N2)!=(N1<N2) & (N1=N2)!=(N2!=N1)"
    assert nspdsl.run(source, {"N1": number, "N2": number + offset}) is True


@given(programs(result_type=Type.BOOLEAN, bindings={"M1": 3, "N1": "8 May 1945"}, texts=['a "b" c', ""]))
def test_the_strategy_keeps_to_given_bindings_and_texts(example: Example) -> None:
    tree = parse(example.source)
    assert check(tree, {"M1": Type.NUMBER, "N1": Type.DATE}) is Type.BOOLEAN
    for node in walk(tree):
        if isinstance(node, Symbol):
            assert node.name in example.bindings
        elif isinstance(node, Literal) and isinstance(node.value, str):
            assert node.value
            assert node.value in 'a "b" c' or node.value in UNIT_NAMES


def test_the_strategy_reaches_a_users_function() -> None:
    language = Language()

    @language.function
    def new_year(year: Number) -> Date:
        return Date(int(year), 1, 1)

    assert "new_year(" in find(programs(language, result_type=Type.DATE, bindings={}), lambda _: True).source
    with pytest.raises(InputError):
        programs(result_type=Type.DATE, bindings={})
