from collections import defaultdict
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nspdsl
from nspdsl.language.shortcut import SMALL

NUMBERS = st.one_of(
    st.integers(-3, 3),
    st.sampled_from([SMALL - 1, SMALL, -SMALL, 10**600, True, "7", float("nan"), -0.0]),
    st.fractions(max_denominator=9),
    st.floats(-5, 5),
)
LEAVES = st.sampled_from(["N1", "N2", "N3", "0", "-2", "0.5", "1" + "0" * 500])


def calls(terms):
    many = st.tuples(st.sampled_from(["add", "avg", "max", "min"]), st.lists(terms, min_size=1, max_size=3))
    two = st.tuples(st.sampled_from(["diff", "sub", "mul", "div"]), st.lists(terms, min_size=2, max_size=2))
    return (many | two).map(lambda call: f"{call[0]}({','.join(call[1])})")


TERMS = st.recursive(LEAVES, calls, max_leaves=8)
PROGRAMS = TERMS | st.tuples(TERMS, st.sampled_from(["=", "!=", "<", "<=", ">", ">="]), TERMS).map("".join)


@given(PROGRAMS, st.tuples(*[st.integers(-3, 3)] * 3) | st.tuples(NUMBERS, NUMBERS, NUMBERS))
def test_a_call_gives_what_the_step_by_step_interpreter_gives(source, values):
    program, bindings = nspdsl.compile(source), dict(zip(("N1", "N2", "N3"), values, strict=True))
    quick, stepwise = program(bindings), program.explain(bindings).value
    assert (quick, type(quick)) == (stepwise, type(stepwise))


def test_the_longest_product_of_small_numbers_stays_inside_the_digit_limit():
    def power(count):
        return nspdsl.run("mul(N1," * (count - 1) + "N1" + ")" * (count - 1), {"N1": SMALL - 1})

    assert power(25) == (SMALL - 1) ** 25
    assert "1,000 digits" in power(60).reason


def test_equality_keeps_its_tolerance():
    assert nspdsl.run("div(N1,N2)=N3", {"N1": 1, "N2": 3, "N3": 0.33333333}) is True
    assert nspdsl.run("div(N1,N2)<N3", {"N1": 1, "N2": -3, "N3": Fraction(-1, 4)}) is True


@pytest.mark.parametrize("bindings", [{"N1": 1}, defaultdict(int, N1=1)])
def test_a_missing_symbol_is_never_made_up(bindings):
    assert nspdsl.run("add(N1,N2)", bindings).reason == "N2 is unbound"
