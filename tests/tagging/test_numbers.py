"""Numbers in digits and words, and the look-alikes that are left alone."""

from fractions import Fraction

import pytest

from nspdsl.tagging import tag


def found(text: str) -> list[tuple[str, object]]:
    return [(each.text, each.value) for each in tag(text)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,234,567.89", "1234567.89"),
        ("12,34,567", "1234567"),
        ("1\u202f200\u00a0000", "1200000"),
        ("1.234.567", "1234567"),
        ("8,4%", "8.4"),
        (".5", "0.5"),
        ("６５", "65"),
        ("1.5e-3", "0.0015"),
        ("1.3×10⁶", "1300000"),
        ("6.2 x 10^-4", "0.00062"),
        ("2^10", "1024"),
        ("−5", "-5"),
        ("–5", "-5"),
        ("-$5", "-5"),
        ("$-5", "-5"),
        ("minus five", "-5"),
        ("$ 145.16", "145.16"),
        ("$5bn", "5e9"),
        ("£2.5m", "2.5e6"),
        ("10k", "10000"),
        ("Rs. 5 lakh", "500000"),
        ("4.1\nmillion", "4.1e6"),
        ("4.1&#160;million", "4.1e6"),
        ("Twenty-three", "23"),
        ("two hundred and two thousand", "202000"),
        ("one thousand, two hundred and six", "1206"),
        ("3 hundred and 21", "321"),
        ("nineteen eighty-four", "1984"),
        ("five point two five million", "5250000"),
        ("one hundred and first", "101"),
        ("twenty-second", "22"),
        ("1,000th", "1000"),
        ("1990s", "1990"),
        ("half", "1/2"),
        ("a third", "1/3"),
        ("two-thirds", "2/3"),
        ("three quarters", "3/4"),
        ("¾", "3/4"),
        ("1½", "3/2"),
        ("2-1/2", "5/2"),
        ("1/10,000", "1/10000"),
        ("two and a half million", "2.5e6"),
        ("a million and a half", "1.5e6"),
        ("a quarter of a million", "250000"),
        ("half a dozen", "6"),
    ],
)
def test_whole_phrase_is_one_number(text: str, value: str) -> None:
    assert found(text) == [(text, Fraction(value))]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("4 to 5 million", [4_000_000, 5_000_000]),
        ("$4-5bn", [4 * 10**9, 5 * 10**9]),
        ("between 2 and 3 million", [2_000_000, 3_000_000]),
        ("two or three hundred", [200, 300]),
        ("fell from 5 to 4 million", [5_000_000, 4_000_000]),
        ("from 500 to 2 million", [500, 2_000_000]),
        ("rose in 2010 to 3 million", [2010, 3_000_000]),
        ("rose 3% to 4.5 million", [3, 4_500_000]),
        ("rose by a third to 4 million", [Fraction(1, 3), 4_000_000]),
        ("five hundred to two thousand", [500, 2000]),
        ("the first one won", [1]),
        ("30C and 50c", [30, 50]),
        ("aged 18 and 5 million others", [18, 5_000_000]),
        ("between one hundred and twenty", [100, 20]),
        ("between a hundred and ten and two hundred", [110, 200]),
        ("two thousand and three thousand", [2000, 3000]),
        ("5 million two years ago", [5_000_000, 2]),
        ("a 10-5-1 record", [10, 5, 1]),
        ("won 21 - 14, then 7 -3", [21, 14, 7, 3]),
        ("won 21&#8211;14", [21, 14]),
        ("1941/42 and 1914–1918 and 1941-5", [1941, 1942, 1914, 1918, 1941, 1945]),
        ("1941 - 45 ships sank", [1941, 45]),
        ("10 litres, minus 4 litres", [10, 4]),
        ("from 3 to minus 4", [3, -4]),
        ("(-3, -4)", [-3, -4]),
        ("100 200 300 400 500 600", [100, 200, 300, 400, 500, 600]),
        ("3 100-yard games", [3, 100]),
        ("22,24,26", [22, 24, 26]),
        ("1\n200", [1, 200]),
        ("5\n\nMillion Dollar Baby", [5, 1_000_000]),
        ("open 24/7 since 9/11", [24, 7, 9, 11]),
        ("1/0", [1, 0]),
        ("the third quarter", [3]),
        ("a third goal", [3]),
        ("a third of them", [Fraction(1, 3)]),
        ("fell by a quarter.", [Fraction(1, 4)]),
        ("the first three quarters of 2019", [1, 3, 2019]),
        ("He has three quarters and 2 dimes", [3, 2]),
        ("two third-quarter goals", [2, 3]),
        ("twenty first-half points", [20, 1]),
        ("two second-half goals", [2, 2]),
        ("a thirty-second advert", [30]),
        ("a second goal", [2]),
        ("at one point two men left", [1, 2]),
        ("the one-yard line", [1]),
        ("one of them said that one man left", [1, 1]),
        ("six ships, of which one was lost", [6, 1]),
        ("The next year, and the following day", [1, 1]),
        ("5m people and a 5m wall", [5_000_000, 5]),
        ("2 m children ran the 800 m children's race", [2_000_000, 800]),
        ("300 K", [300]),
        ("a 4x4", [4, 4]),
        ("5@N1 and 6@N2 March", [5, 6]),
        ("It had 40.[12]", [40]),
    ],
)
def test_values_in_prose(text: str, values: list[object]) -> None:
    assert [each.value for each in tag(text)] == values


@pytest.mark.parametrize(
    "text",
    [
        "",
        "No one saw the one they wanted, and they blamed one another.",
        "One might keep one's head, or get a new one.",
        "twice as many, and double that",
        "hundreds of people, several thousand more, and a multi-million deal",
        "At first it moved a metre per second, and stopped a second later.",
        "At the half, his half-brother made a half-hearted try.",
        "The 49ers flew a B52 in 3D, with v1.2.3 and H2O.",
        "per km2",
        "See https://example.org/2019/05?q=30%25",
        "@N1 and @Q22",
        "next year",
    ],
)
def test_nothing_to_tag(text: str) -> None:
    assert found(text) == []


def test_whole_numbers_are_ints() -> None:
    assert [type(each.value) for each in tag("98.0, 4.1 million, 4/2, 0.5")] == [int, int, int, Fraction]


def test_prefix_and_json() -> None:
    assert [each.to_json() for each in tag("It cost about $2.50.", "Q")] == [
        {
            "symbol": "Q1",
            "text": "$2.50",
            "start": 14,
            "end": 19,
            "type": "number",
            "value": 2.5,
            "unit": "USD",
            "qualifier": "about",
            "row": None,
            "column": None,
            "period": None,
        }
    ]
