"""Fiscal years, quarters and halves."""

import pytest

from nspdsl.tagging.periods import Period, find_periods


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("FY2023", "FY23; FY'23; FY’23; FY 2023; FY 23; fy2023; FY-23; FY23E; FYE 2023; F23; F2023"),
        ("FY2023", "fiscal 2023; Fiscal Year 2023; fiscal '23; financial year 2023; fiscal\n2023"),
        ("FY2024", "FY2023/24; FY23-24; FY 2023–24; FY2023/2024; fiscal 2023-24"),
        ("FY2000", "FY00; FY99/00"),
        ("FY1998", "FY98"),
        ("2020", "CY2020; CY20; calendar year 2020; full-year 2020"),
        ("Q3 2024", "Q3 2024; Q3'24; Q3 '24; Q3-24; Q3/2024; Q3, 2024; Q3 of 2024; q3 2024; Q3 CY24"),
        ("Q3 2024", "3Q24; 3Q2024; 3Q 2024; 3Q'24; 2024 Q3; 2024Q3; 2024-Q3"),
        ("Q3 2024", "third quarter of 2024; Third-quarter 2024; 3rd quarter, 2024; 2024 third quarter"),
        ("Q3 FY2024", "Q3 FY24; Q3FY24; 3QFY24; FY24 Q3; Q3 FY2023-24; Q3 fiscal 2024; fiscal Q3 2024"),
        ("Q3 FY2024", "third quarter of FY24; third fiscal quarter of 2024; fiscal 2024 third quarter"),
        ("Q3", "Q3; 3Q; third quarter"),
        ("H1", "H1; 1H; first half"),
        ("H1 2024", "1H24; H1 2024; H1'24; 2024 H1; first half of 2024"),
        ("H1 FY2024", "first half of fiscal 2024; H1 FY24"),
    ],
)
def test_spellings(name, spellings):
    for written in spellings.split("; "):
        text = f"Sales in {written} rose."
        assert [(text[start:end], str(period)) for start, end, period in find_periods(text)] == [
            (written, name)
        ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("FY19-22", ["FY2019", "FY2022"]),
        ("FY22-FY23", ["FY2022", "FY2023"]),
        ("fiscal years 2018-2019", ["FY2018", "FY2019"]),
        ("Q1-Q3 2024", ["Q1", "Q3 2024"]),
        ("2023 Q4 2024 Q1", ["Q4 2023", "Q1 2024"]),
        ("FY23 Q1 FY24", ["FY2023", "Q1 FY2024"]),
        ("| F19 | F18 |", ["FY2019", "FY2018"]),
        ("Q1\t2010\nQ2   1995", ["Q1", "Q2"]),
        ("In Q3 24 shops opened, and in Q4 2,000 staff left.", ["Q3", "Q4"]),
        ("the second half of the year", ["H2"]),
    ],
)
def test_neighbours(text, names):
    assert [str(period) for _, _, period in find_periods(text)] == names


@pytest.mark.parametrize(
    "text",
    [
        "H1N1, H2O, H3, Q5, Q10, FAQ1 and 1H NMR",
        "40@Q1 yards, 5＠Q2",
        "It took 1h24, in 2023.",
        "He flew an F16, a pair of F35 jets. Press F12.",
        "the first half of the 19th century",
        "a fiscal deficit of 2023 million",
    ],
)
def test_no_period(text):
    assert find_periods(text) == []


@pytest.mark.parametrize(
    ("first", "second", "matches"),
    [
        (Period(2023, None, True), Period(2023, None, False), True),
        (Period(2024, "Q3", False), Period(None, "Q3", False), True),
        (Period(2024, "Q3", False), Period(2024, None, False), True),
        (Period(2024, "Q3", False), Period(2023, "Q3", False), False),
        (Period(2024, "Q1", False), Period(2024, "H1", False), False),
        (Period(2024, None, False), Period(None, "Q3", False), False),
    ],
)
def test_matches(first, second, matches):
    assert first.matches(second) == second.matches(first) == matches
