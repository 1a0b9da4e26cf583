import datetime
import subprocess
import sys
from fractions import Fraction
from itertools import permutations

import pytest

import nspdsl
from nspdsl import Date, Language, Null, Number
from nspdsl.language import units
from nspdsl.language.spelled import UNIT_NAMES, read_quantity, read_unit
from nspdsl.printing import format_quantity, format_value
from nspdsl.tagging.units import _SYMBOLS, _UNITS, is_currency

TAGGED = sorted({*_UNITS.values(), *_SYMBOLS.values()})
# Their sizes differ from place to place, or nothing else measures the same.
OPAQUE = {
    "ton", "barrel", "cup", "tablespoon", "teaspoon", "fluid ounce", "calorie", "horsepower",
    "beat per minute", "revolution per minute", "decibel", "lumen", "lux", "ohm", "newton metre",
    "kilonewton", "mile per gallon", "milliequivalent", "millisievert",
}  # fmt: skip


def explained(program, *values):
    return nspdsl.compile(program).explain({f"N{number}": value for number, value in enumerate(values, 1)})


@pytest.mark.parametrize(
    ("program", "values", "value", "unit"),
    [
        ("add(N1,N2,N3)", (2, "5 km", "800 m"), "7.8", "kilometre"),
        ("abs(diff(N1,N2))", ("50 cents", "€2"), "150", "cent"),
        ("add(N1,N2)", ("£5", "50p"), "5.5", "GBP"),
        ("add(N1,N2)", ("5 pounds", "£3"), "8", "GBP"),
        ("add(N1,N2)", ("5 pounds", "8 ounces"), "5.5", "pound"),
        ("add(N1,N2)", ("5 francs", "CHF 3"), "8", "CHF"),
        ("add(N1,N2)", ("0.5 points", "25 basis points"), "0.75", "point"),
        ("diff(N1,N2)", ("2 gallons", "4 pints"), "1.5", "gallon"),
        ("diff(N1,N2)", ("30 degrees", "20 °C"), "10", "degree Celsius"),
        ("diff(N1,N2)", ("30 °C", "68 °F"), "10", "degree Celsius"),
        ("diff(N1,N2)=N3", ("30 °C", "20 °C", "18 °F"), "true", None),
        ("add(N1,diff(N2,N3))", ("20 °C", "59 °F", "50 °F"), "25", "degree Celsius"),
        ('convert(diff(N1,N2),"°F")', ("30 °C", "20 °C"), "18", "degree Fahrenheit"),
        ('convert(N1,"°F")', ("-40 °C",), "-40", "degree Fahrenheit"),
        ('convert(N1,"acres")', ("1 square mile",), "640", "acre"),
        ('convert(N1,"$")', ("250 cents",), "2.5", "USD"),
        ('convert(N1,"%")', ("35 basis points",), "0.35", "percent"),
        ('convert(N1,"pounds")', ("£3",), "3", "GBP"),
        ('convert(diff(N1,N2),"years")', ("May 2025", "November 2023"), "1.5", "year"),
        ("approx(N1,N2)", ("5 km", "3.1 miles"), "true", None),
        ('argmax(kv("a",N1),kv("b",N2))', ("800 m", "5 km"), "b", None),
        ("round(N1,1)", ("-2.25 kg",), "-2.3", "kilogram"),
        ("growth(N1,N2)", ("1.5 kg", "500 g"), "200", "percent"),
        ("count(N1,N2)", ("$5", "€3"), "2", None),
        ("mul(N1,N2)", ("5 km", 1000), "5000", "kilometre"),
        ("mul(N1,mul(60,60))", ("2 hours",), "7200", None),
        ("div(N1,1000)", ("800 m",), "0.8", None),
        ("mul(N1,365)", ("2 years",), "730", None),
        ("mul(N1,1.61)", ("10 miles",), "16.1", None),
        ("add(mul(N1,1.8),32)=N2", ("100 °C", "212 °F"), "true", None),
        ("mul(N1,div(N2,100))", ("$200", "5%"), "10", "USD"),
        ("mul(div(N1,N2),100)", ("20 tonnes", 80), "25", None),
        ("div(N1,N2)", (120, "4 hours"), "30", None),
        ("div(N1,N2)", ("$11", "€10"), "1.1", None),
        ("mul(div(N1,N2),N3)", ("$550", "44 hours", "6 hours"), "75", None),
        ("add(N1,N2)", ("2 hours", "30 minutes"), "2.5", "hour"),
        ("N1=N2", ("21 days", "3 weeks"), "true", None),
        ("add(N1,N2)", (datetime.date(2025, 3, 3), "30 days"), "2 April 2025", None),
        ("add(N1,N2)", ("2 weeks", "25 December 2025"), "8 January 2026", None),
        ("add(N1,N2,N3)", ("29 February 2024", "1.5 years", "48 hours"), "31 August 2025", None),
        ("add(N1,N2)", ("20 December", "16 days"), "5 January", None),
        ("add(N1,N2)", (Date(1990), "2 decades"), "2010", None),
        ("diff(N1,N2)", (Date(1, 1, 1), "1 day"), "31 December 1 BC", None),
        ("add(N1,N2)", ("1 March 2000", "146097 days"), "1 March 2400", None),
        ("diff(N1,N2)", ("00:10", "90 seconds"), "00:08:30", None),
        ("pow(N1,div(2,3))", (Fraction(-8, 27),), "0.444444444444", None),
        ("pow(2,0.5)", (), "1.4142135623731", None),
        ("pow(2,-3)", (), "0.125", None),
        ("pow(add(1,div(1,N1)),N1)", (10**500,), "2.71828182845905", None),
        ("pow(-1,N1)", (10**500 + 1,), "-1", None),
        ("round(1.5,N1)", (10**500,), "1.5", None),
        ("round(1.5,N1)", (-(10**500),), "0", None),
    ],
)
def test_value_and_unit(program, values, value, unit):
    explanation = explained(program, *values)
    assert (format_value(explanation.value), explanation.unit) == (value, unit)
    called = nspdsl.run(program, {f"N{number}": each for number, each in enumerate(values, 1)})
    assert (called, type(called)) == (explanation.value, type(explanation.value))


@pytest.mark.parametrize(
    ("program", "values", "reason"),
    [
        ("N1=N2", ("5 tons", "5 tonnes"), "ton and tonne"),
        ("N1>N2", ("1 gallon", "4 litres"), "gallon and litre"),
        ("N1=N2", ("1 year", "52 weeks"), "year and week"),
        ("N1=N2", ("50p", "50 cents"), "penny and cent"),
        ("add(N1,N2,N3)", ("50 cents", "$5", "€3"), "USD and EUR"),
        ("add(N1,N2,N3)", ("2 pounds", "£5", "3 kg"), "GBP and kilogram"),
        ("percent(N1,N2)", ("$5", "£20"), "USD and GBP"),
        ("add(N1,N2)", ("20 °C", "9 °F"), "a temperature or a change"),
        ('convert(N1,"days")', ("2 months",), "in days is unknown"),
        ('convert(N1,"months")', (datetime.timedelta(61),), "in months is unknown"),
        ('convert(N1,"million dollars")', ("$5",), "no known unit"),
        ("add(N1,N2)", ("3 March 2025", "5 km"), "5 km is no length of time"),
        ("add(N1,N2)", ("3 March 2025", "1.5 months"), "no whole number of months"),
        ("add(N1,N2)", ("3 March 2025", "36 hours"), "time of day"),
        ("add(N1,N2)", ("20 February", "10 days"), "the year of 20 February is unknown"),
        ("add(N1,N2)", (Date(1990), "6 months"), "the month of 1990 is unknown"),
        ("add(N1,N2)", ("14:05", "1 month"), "in seconds is unknown"),
        ("round(1,0.5)", (), "whole number"),
        ("pow(0,-1)", (), "division by zero"),
        ("pow(0.5,N1)", (10**900,), "1,000 digits"),
        ("pow(10,1000)", (), "1,000 digits"),
    ],
)
def test_nothing_is_guessed(program, values, reason):
    assert reason in explained(program, *values).value.reason


def test_each_step_has_its_unit_and_a_plain_value():
    prepared = nspdsl.prepare(passage="He ran 5 km.", question="And with 800 m more?")
    steps = nspdsl.compile("add(N1,Q1)").explain(prepared).steps
    assert [(step.value, step.unit) for step in steps] == [
        (5, "kilometre"),
        (800, "metre"),
        (Fraction(29, 5), "kilometre"),
    ]


@pytest.mark.parametrize(
    "name", ["convert", "growth", "percent", "round", "pow", "largest", "smallest", "list"]
)
def test_a_users_function_wins_and_gets_plain_numbers(name):
    language = Language()

    @language.function(name=name)
    def own(one: Number, other: Number | str) -> Number:
        return one + (other if isinstance(other, Fraction) else 0)

    assert nspdsl.run(f"{name}(N1,N2)", {"N1": "5 km", "N2": "800 m"}, language=language) == 805
    assert nspdsl.run(f'{name}(N1,"m")', {"N1": "5 km"}, language=language) == 5


def test_a_users_sum_of_dates_wins():
    language = Language()

    @language.function(name="add")
    def years_later(start: Date, years: Number) -> Date:
        return Date(start.year + int(years))

    assert nspdsl.run("add(N1,2)", {"N1": Date(1990)}, language=language) == Date(1992)


@pytest.mark.parametrize("unit", TAGGED)
def test_each_unit_of_the_tagger_converts_or_is_meant_not_to(unit):
    partners = [other for other in TAGGED if other != unit and units.units_agree(unit, other)]
    assert not partners if unit in OPAQUE else partners or is_currency(unit)
    for other in partners:
        assert units.converted(units.converted(7, unit, other), other, unit) == 7
    assert read_unit(unit) == unit
    for amount in 1, Fraction(-5, 2), 12_600_000:
        assert read_quantity(format_quantity(amount, unit)) == (amount, unit)


def test_a_small_factor_is_known_without_pint():
    for unit, other in permutations(TAGGED, 2):
        if units.units_agree(unit, other) and (factor := units.converted(1, unit, other, True)) != 1:
            assert units.is_conversion_factor(unit, Fraction(factor)), (unit, other)


def test_a_decoder_is_offered_only_units_that_convert():
    assert not [name for name in UNIT_NAMES if isinstance(nspdsl.run(f'convert(1,"{name}")'), Null)]


def test_pint_is_loaded_only_when_two_units_differ():
    script = """
import sys, nspdsl
bound = {"N1": "5 km", "N2": "3 km", "N3": "3 March 2025", "N4": "30 days", "N5": "800 m"}
for program in "div(add(N1,mul(N2,3)),2)", "add(N3,N4)", "N1=N4", "N1>N5":
    nspdsl.run(program, bound)
    print("pint" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["False", "False", "False", "True"]
