"""Dates, times of day and game clocks."""

import pytest

from nspdsl.tagging import tag
from nspdsl.values import Date, Duration, Time, Value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("March 3, 1942", Date(1942, 3, 3)),
        ("March\u00a03,\n1942", Date(1942, 3, 3)),
        ("3rd of March, 1942", Date(1942, 3, 3)),
        ("twenty-second of June", Date(None, 6, 22)),
        ("July the Fourth", Date(None, 7, 4)),
        ("Sept. 1939", Date(1939, 9)),
        ("December of 1932", Date(1932, 12)),
        ("3-Mar-1942", Date(1942, 3, 3)),
        ("16. Nov. 2016", Date(2016, 11, 16)),
        ("September 10, nineteen oh one", Date(1901, 9, 10)),
        ("25 December 800", Date(800, 12, 25)),
        ("24 August AD 79", Date(79, 8, 24)),
        ("March 15, 44 B.C.", Date(-44, 3, 15)),
        ("March 44 BC", Date(-44, 3)),
        ("10,000 BCE", Date(-10000)),
        ("10 000 BC", Date(-10000)),
        ("29 February", Date(None, 2, 29)),
        ("1942-03-07", Date(1942, 3, 7)),
        ("1942-03", Date(1942, 3)),
        ("12/2015", Date(2015, 12)),
        ("13/4/1942", Date(1942, 4, 13)),
        ("4/13/1942", Date(1942, 4, 13)),
        ("4.4.1942", Date(1942, 4, 4)),
        ("3/4/1942", Date(1942)),
        ("21/04/16", Date(None, 4, 21)),
        ("14:35", Time(14, 35)),
        ("1:02:03", Time(1, 2, 3)),
        ("2:35 pm", Time(14, 35)),
        ("12:10 a.m.", Time(0, 10)),
        ("12 PM", Time(12)),
        ("8.10pm", Time(20, 10)),
        ("seven thirty pm", Time(19, 30)),
        ("7 o’clock in the evening", Time(19)),
        ("half past eight", Time(8, 30)),
        ("a quarter to one", Time(12, 45)),
        ("ten minutes to midnight", Time(23, 50)),
        ("noon", Time(12)),
    ],
)
def test_whole_phrase_is_one_tag(text: str, value: Value) -> None:
    assert [(each.text, each.value) for each in tag(text)] == [(text, value)]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("March 3–5, 1942", [Date(1942, 3, 3), Date(1942, 3, 5)]),
        ("6 and 13 December 1971", [Date(1971, 12, 6), Date(1971, 12, 13)]),
        ("3 March to 5 April 1942", [Date(1942, 3, 3), Date(1942, 4, 5)]),
        ("December 30 – January 2, 1942", [Date(1941, 12, 30), Date(1942, 1, 2)]),
        ("between August and November 1914", [Date(1914, 8), Date(1914, 11)]),
        ("500-400 BC", [Date(-500), Date(-400)]),
        ("AD 79–81", [Date(79), Date(81)]),
        ("On March 3, 400 ships left", [Date(None, 3, 3), 400]),
        ("On March 3 400 ships left", [Date(None, 3, 3), 400]),
        ("On 3 March, 1500 men left", [Date(None, 3, 3), 1500]),
        ("On 3 March 1942 troops left", [Date(1942, 3, 3)]),
        ("on March 3 and 20 ships left", [Date(None, 3, 3), 20]),
        ("In March 15 people died", [15]),
        ("In May, 2,000 left", [2000]),
        ("up in March 5%", [5]),
        ("5 may be enough", [5]),
        ("they march 1000 miles", [1000]),
        ("in March", []),
        ("Q1 May", []),
        ("on 4/22.", [Date(None, 4, 22)]),
        ("1942-03-07T10:30", [Date(1942, 3, 7), Time(10, 30)]),
        ("2-4 pm", [Time(14), Time(16)]),
        ("from 11:30 to 1 pm", [Time(11, 30), Time(13)]),
        ("that evening at 7:30", [Time(19, 30)]),
        ("that evening at 19:30", [Time(19, 30)]),
        ("at 0600 hours", [Time(6)]),
        ("killed 8 in the morning", [8]),
        ("from 5 minutes to 10", [5, 10]),
        ("odds of 3:1", [3, 1]),
        ("with 2:35 remaining", [Duration(seconds=155)]),
        ("with 45:30 to play", [Duration(seconds=2730)]),
        ("with :08 left", [Duration(seconds=8)]),
        ("at 7:50 of the third period", [Duration(seconds=470), 3]),
        ("the 2:35 pm left late", [Time(14, 35)]),
    ],
)
def test_values_in_prose(text: str, values: list[Value]) -> None:
    assert [each.value for each in tag(text)] == values


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("31 February 1942", [31, 1942]),
        ("February 29, 1900", [29, 1900]),
        ("April 31", [31]),
        ("2/29/2019", [2, 29, 2019]),
        ("1942-13-07", [1942, 13, 7]),
        ("0 BC", [0]),
        ("25:61", [25, 61]),
        ("12:30:75", [12, 30, 75]),
        ("14:35 am", [14, 35]),
    ],
)
def test_impossible_dates_and_times_are_bare_numbers(text: str, numbers: list[int]) -> None:
    assert [each.value for each in tag(text)] == numbers
