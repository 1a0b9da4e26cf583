"""`largest` and `smallest`."""

import pytest

import nspdsl
from nspdsl import Date, Null
from nspdsl.printing import format_value

PAIRS = 'kv("a",N1),kv("b",N2),kv("c",N3)'


def explained(program, values):
    return nspdsl.compile(program).explain({f"N{number}": value for number, value in enumerate(values, 1)})


@pytest.mark.parametrize(
    ("program", "values", "printed", "unit"),
    [
        ("largest(2,N1,N2,N3)", (4, 9, 7), "7", None),
        ("smallest(3,N1,N2,N3)", (4, 9, 7), "9", None),
        ("largest(2,N1,N2,N3)", (9, 4, 9), "9", None),
        ("largest(div(4,2),N1,N2)", (1, 2), "1", None),
        ("largest(2,N1,N2,N3)", ("5 km", "800 m", "20 m"), "0.8", "kilometre"),
        ("largest(N1,N2,N3)", ("2 days", "$5", "$7"), "5", "USD"),
        ("smallest(2,N1,N2,N3)", ("9:30 pm", "8:15 am", "11:00 am"), "11:00", None),
        ("largest(2,N1,N2,N3)", (Date(1945, 5), Date(1946), Date(1950)), "1946", None),
        ("largest(2,N1,N2,N3,N4)", (Date(1945, 5), Date(1946), Date(1945), Date(1950)), "1946", None),
        ("smallest(2,diff(N2,N1),diff(N3,N1))", ("1 May 2020", "9 May 2020", "3 May 2020"), "8 days", None),
        (f"largest(2,{PAIRS})", ("5 km", "800 m", "2 km"), "c", None),
        (f"smallest(1,{PAIRS})", (5, 5, 3), "c", None),
        ('largest(2,kv("a",N1),kv("a",N1))', (5,), "a", None),
    ],
)
def test_the_nth(program, values, printed, unit):
    result = explained(program, values)
    assert (format_value(result.value), result.unit) == (printed, unit)


@pytest.mark.parametrize(
    ("program", "values", "reason"),
    [
        ("largest(0,N1,N2)", (1, 2), "0 is no rank from 1 to 2"),
        ("largest(3,N1,N2)", (1, 2), "3 is no rank from 1 to 2"),
        ("smallest(1.5,N1,N2)", (1, 2), "1.5 is no rank from 1 to 2"),
        ("largest(2)", (), "takes 2 or more arguments"),
        ("largest(1,N1,N2)", (1, Date(1945)), "expects a number as argument 3"),
        ("largest(1,N1,N2)", ("$5", "5 km"), "kilometre"),
        (f"largest(2,{PAIRS})", (5, 5, 3), '"a" and "b" are tied'),
        (f"largest(2,{PAIRS})", (5, Date(1945), 3), "can't be compared"),
    ],
)
def test_no_nth(program, values, reason):
    result = explained(program, values).value
    assert isinstance(result, Null)
    assert reason in result.reason


def test_a_term_whose_rank_is_unknown_is_not_chosen():
    assert isinstance(explained("largest(2,N1,N2,N3)", (Date(1945, 5), Date(1945), Date(1950))).value, Null)
