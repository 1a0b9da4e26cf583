from fractions import Fraction

import pytest

import nspdsl
from nspdsl import Date, Duration, Null, Time, Type
from nspdsl.language import ProgramError, check, parse
from nspdsl.printing import format_value


def printed(program: str, *values: object) -> str:
    return format_value(nspdsl.run(program, {f"N{index}": value for index, value in enumerate(values, 1)}))


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("div(1,8)", "0.125"),
        ("div(2,3)", "0.666666666667"),
        ("div(-1,30000000)", "-0.0000000333333333333"),
        ("div(1000000000000000,3)", "333333333333000"),
        ("avg(1,2)", "1.5"),
        ("abs(-0.5)", "0.5"),
        ('count(1=1,kv("a",1),"b")', "3"),
        ("countif(1=2)", "0"),
        ("1=1.0000009", "true"),
        ("1=1.000001", "false"),
        ("0=0.0000000001", "false"),
        ("0.001=0.0010000009", "true"),
        ("1<1.0000009", "false"),
        ("1>=1.0000009", "true"),
        ("1<1.000001", "true"),
        ('"a"="a"', "true"),
        ('"a"!="A"', "true"),
        ("(1=2)=(3=4)", "true"),
        ("1=1|div(1,0)=1", "NULL"),
        ("approx(12.35,12)", "true"),
        ("approx(12.5,13)", "true"),
        ("approx(12.5,12)", "false"),
        ("approx(-12.5,-13)", "true"),
        ("approx(-12,12)", "false"),
        ("approx(110,100)", "true"),
        ("approx(110.1,100)", "false"),
        ("approx(0,0)", "true"),
        ("rounds(22,20)", "false"),
        ("rounds(19.5,20)", "true"),
        ("not(1=2)", "true"),
        ("not(div(1,0)=2)", "NULL"),
        ("approx(0.1249,0.12)", "true"),
        ("approx(0.34,div(1,3))", "true"),
        ("approx(0.4,div(1,3))", "false"),
        ("approx(1010,div(3001,3))", "false"),
        ('argmax(kv("a",2),kv("b",2))', "NULL"),
        ('argmax(kv("a",2),kv("a",2),kv("b",1))', "a"),
        ("year(1942)", "1942"),
        ("year(0)", "NULL"),
        ("year(1942.5)", "NULL"),
        ('year("800")', "800"),
        ('year("500 BC")', "-500"),
        ('year("In 1942, 40 ships left")', "1942"),
        ('year("1941 or 1942")', "NULL"),
        ('year("40 ships")', "NULL"),
        ('month("March")', "3"),
        ('month("22-23 February")', "2"),
        ('day("22-23 February")', "NULL"),
        ('hour("at 2:35 pm on 3 March 1942")', "14"),
        ('second("14:35")', "NULL"),
        ('second("2:35 remaining")', "155"),
    ],
)
def test_program(program: str, expected: str) -> None:
    assert printed(program) == expected


@pytest.mark.parametrize(
    ("program", "first", "second", "expected"),
    [
        ("day(diff(N1,N2))", Date(1939, 9, 1), Date(1945, 5, 8), "-2076"),
        ("year(diff(N1,N2))", Date(1939, 9, 1), Date(1945, 5, 8), "-5"),
        ("year(abs(diff(N1,N2)))", Date(1939, 9, 1), Date(1945, 5, 8), "5"),
        ("year(diff(N1,N2))", Date(2001, 3, 2), Date(2000, 3, 3), "0"),
        ("day(diff(N1,N2))", Date(1, 1, 1), Date(-1, 12, 31), "1"),
        ("year(diff(N1,N2))", Date(14, 8, 19), Date(-63, 9, 23), "75"),
        ("day(diff(N1,N2))", Date(1900, 3, 1), Date(1900, 2, 28), "1"),
        ("day(diff(N1,N2))", Date(None, 3, 1), Date(None, 2, 28), "NULL"),
        ("month(diff(N1,N2))", Date(None, 5, 1), Date(None, 2, 1), "3"),
        ("day(diff(N1,N2))", Date(None, 3, 1), Date(None, 2, 29), "1"),
        ("diff(N1,N2)", Date(None, 3, 28), Date(None, 1, 31), "1 month"),
        ("diff(N1,N2)", Date(1945), Date(1939, 9), "6 years"),
        ("month(diff(N1,N2))", Date(1945), Date(1939), "NULL"),
        ("diff(N1,N2)", Date(1945, 5, 8), Date(None, 5, 1), "NULL"),
        ("N1<N2", Date(1945, 5), Date(1945, 6, 8), "true"),
        ("N1<N2", Date(1945, 5), Date(1945, 5, 8), "NULL"),
        ("N1!=N2", Date(1945, 5), Date(1945, 5, 8), "NULL"),
        ("N1=N2", Date(1945, 5), Date(1945, 5), "true"),
        ("min(N1,N2)", Date(-44, 3, 15), Date(79, 8, 24), "15 March 44 BC"),
        ("max(N1,N2)", Date(-44, 3, 15), Date(79, 8, 24), "24 August AD 79"),
        ("diff(N1,N2)", Time(13, 10), Time(14, 35), "-1 hour 25 minutes"),
        ("hour(diff(N1,N2))", Time(13, 10), Time(14, 35), "-1"),
        ("year(diff(N1,N2))", Time(14, 35), Time(13, 10), "0"),
        ("max(N1,N2)", Time(9, 5), Time(9, 5, 1), "09:05:01"),
        ("diff(N1,N2)", Duration(seconds=155), Duration(seconds=155), "0 seconds"),
        ("max(N1,N2)", Duration(seconds=155), Duration(months=2), "2 months"),
        ("N1<N2", Duration(seconds=30 * 86_400), Duration(months=1), "NULL"),
        ('argmin(kv("a",N1),kv("b",N2))', Date(1942, 5), 1941, "NULL"),
    ],
)
def test_dates_times_and_durations(program: str, first: object, second: object, expected: str) -> None:
    assert printed(program, first, second) == expected


def test_a_clear_winner_is_found_among_dates_that_cannot_all_be_ordered() -> None:
    dates = (Date(1945, 5), Date(1945, 5, 8), Date(1950))
    assert printed("max(N1,N2,N3)", *dates) == printed("max(N3,N2,N1)", *dates) == "1950"
    assert printed("min(N1,N2,N3)", *dates) == "NULL"


def test_whole_results_are_ints() -> None:
    assert [type(nspdsl.run(source)) for source in ("div(6,3)", "add(0.5,0.5)", "2.0")] == [int] * 3
    assert nspdsl.run("div(1,3)") == Fraction(1, 3)


@pytest.mark.parametrize(
    ("program", "position", "words"),
    [
        ("add(1,dif(N7,2))", 6, "did you mean diff?"),
        ("sum(1)", 0, "did you mean add?"),
        ("zzz(1)", 0, "the functions are add, diff"),
        ("abs(1,2)", 0, "abs takes 1 argument, but got 2"),
        ("add(1,N7)", 6, "N7 is unbound"),
        ("diff(N1,1=1)", 8, "diff expects a number, a date or a duration as argument 2, but got a boolean"),
        ("diff(N1,2)", 0, "2 has no unit of time"),
        ("2<N1", 2, "< expects a number on its right, but N1 is a date"),
        ("add(1,div(1,0))", 6, "division by zero"),
        ('add(div(1,0),"x")', 13, "expects a number"),
        ("add(1,day(N1))", 6, "the day of May 1942 is unknown"),
        (" NULL", 1, "no program applies"),
    ],
)
def test_null_has_a_reason_and_a_position(program: str, position: int, words: str) -> None:
    null = nspdsl.run(program, {"N1": Date(1942, 5)})
    assert isinstance(null, Null)
    assert (bool(null), str(null), null.position) == (False, "NULL", position)
    assert words in null.reason


def test_check_needs_types_only() -> None:
    assert check(parse("diff(N1,N2)"), {"N1": Type.TIME, "N2": Type.TIME}) is Type.DURATION
    for source in ("NULL", "N3", 'kv("a",1)', "add(N1)"):
        with pytest.raises(ProgramError):
            check(parse(source), {"N1": Type.TIME})
