"""Spans, units and qualifiers."""

import pytest

from nspdsl.tagging import tag


@pytest.mark.parametrize(
    ("text", "span", "unit"),
    [
        ("a 53-yard kick", "53-yard", "yard"),
        ("a 24 - yard kick", "24 - yard", "yard"),
        ("a 54-yarder", "54-yarder", "yard"),
        ("a 45-year-old", "45-year", "year"),
        ("a 12-man team", "12", None),
        ("40 yards", "40", "yard"),
        ("30km", "30km", "kilometre"),
        ("30 kilometers", "30", "kilometre"),
        ("29 km²", "29", "square kilometre"),
        ("60 miles per hour", "60", "mile per hour"),
        ("−12.5 °C", "−12.5", "degree Celsius"),
        ("half an hour", "half", "hour"),
        ("1 second", "1", "second"),
        ("the next year", "next year", "year"),
        ("12.5%", "12.5%", "percent"),
        ("13 per cent", "13 per cent", "percent"),
        ("2 percentage points", "2 percentage points", "percent"),
        ("$2.5 billion", "$2.5 billion", "USD"),
        ("five dollars", "five", "USD"),
        ("C$5", "C$5", "CAD"),
        ("US $5", "US $5", "USD"),
        ("a $5 bill", "$5", "USD"),
        ("A $5 bill", "$5", "USD"),
        ("$5 CAD", "$5", "CAD"),
        ("5 Canadian dollars", "5", "CAD"),
        ("£5", "£5", "GBP"),
        ("5 €", "5 €", "EUR"),
        ("EUR 5m", "EUR 5m", "EUR"),
        ("Rs. 500", "Rs. 500", "INR"),
        ("Rs500", "Rs500", "INR"),
        ("5 pounds", "5", "pound"),
        ("5 pounds sterling", "5", "GBP"),
        ("5 cents", "5", "cent"),
        ("98.0 pennies", "98.0", None),
        ("the 2018 Cup", "2018", None),
        ("7 apples", "7", None),
    ],
)
def test_span_and_unit(text: str, span: str, unit: str | None) -> None:
    assert [(each.text, each.unit) for each in tag(text)] == [(span, unit)]


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("10-15%", ["percent", "percent"]),
        ("between 5 and 10 miles", ["mile", "mile"]),
        ("$4-5", ["USD", "USD"]),
        ("$4 to 5 million", ["USD", "USD"]),
        ("gave $4 to 5 people", ["USD", None]),
        ("under 18 and 13% over", [None, "percent"]),
        ("rose in 2010 to 15%", [None, "percent"]),
        ("in 2019 USD 5 million", [None, "USD"]),
        ("in 2019 $5", [None, "USD"]),
    ],
)
def test_units_of_neighbours(text: str, units: list[str | None]) -> None:
    assert [each.unit for each in tag(text)] == units


@pytest.mark.parametrize(
    ("text", "qualifier"),
    [
        ("roughly 300", "about"),
        ("Nearly $300", "about"),
        ("an estimated 300", "about"),
        ("~300", "about"),
        ("300 or so", "about"),
        ("300-odd", "about"),
        ("c. 500 BC", "about"),
        ("more than 300", "over"),
        ("just over half", "over"),
        ("fewer than 300", "under"),
        ("at least 300", "at least"),
        ("no fewer than 300", "at least"),
        ("300 yards or more", "at least"),
        ("65 years of age or older", "at least"),
        ("300+", "at least"),
        ("no more than 300", "up to"),
        ("at most 300", "up to"),
        ("300 or fewer", "up to"),
        ("300", None),
        ("they took over 300 shops", None),
        ("it adds up to 300", None),
        ("up to 3 March", None),
        ("over the next year", None),
        ("3 + 4", None),
        ("3 and over 4", None),
    ],
)
def test_qualifier(text: str, qualifier: str | None) -> None:
    assert tag(text)[0].qualifier == qualifier


def test_span_leaves_out_the_qualifier() -> None:
    assert [each.text for each in tag("more than 300, or 20 or more")] == ["300", "20"]
