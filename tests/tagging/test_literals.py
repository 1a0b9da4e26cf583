"""Strings that are one value."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nspdsl.printing import format_value
from nspdsl.tagging import read_value
from nspdsl.values import Date, Duration, Time, Value

YEARS = st.integers(-9999, 9999).filter(bool)
MONTHS = st.integers(1, 12)
PRINTABLE = st.one_of(
    st.integers(),
    st.decimals(-(10**9), 10**9, places=6).map(Fraction),
    st.builds(Date, st.none() | YEARS, MONTHS, st.none() | st.integers(1, 28)),
    st.builds(Date, st.integers(-9999, 99).filter(bool)),
    st.builds(Time, st.integers(0, 23), st.integers(0, 59), st.none() | st.integers(0, 59)),
    st.builds(Duration, seconds=st.integers()),
    st.builds(Duration, months=st.integers()),
)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (" 1,250 ", 1250),
        ("+5", 5),
        ("−5", -5),
        ("-.5", Fraction(-1, 2)),
        ("1e3", 1000),
        ("$16.50", Fraction(33, 2)),
        ("16 dollars", 16),
        ("12.5%", Fraction(25, 2)),
        ("one", 1),
        ("120/80", Fraction(3, 2)),
        ("8 May 1945", Date(1945, 5, 8)),
        ("3 may", Date(None, 5, 3)),
        ("500 BC", Date(-500)),
        ("2:35 pm", Time(14, 35)),
        ("2 minutes 35 seconds", Duration(seconds=155)),
    ],
)
def test_one_value(text: str, value: Value) -> None:
    assert read_value(text) == value


@pytest.mark.parametrize(
    "text",
    ["", " ", "-", "Brown", "5 apples", "about 5", "21-14", "1/0", "nan", "31 February 1942", "25:61"],
)
def test_anything_else_is_none(text: str) -> None:
    assert read_value(text) is None


@settings(derandomize=True, deadline=None, max_examples=300)
@given(PRINTABLE)
def test_printed_values_read_back(value: Value) -> None:
    assert read_value(format_value(value)) == value
