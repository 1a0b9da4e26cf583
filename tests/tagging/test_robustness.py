"""What holds for any text, and the limits."""

import json
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nspdsl.errors import LimitError
from nspdsl.limits import MAX_DIGITS, MAX_TEXT_CHARACTERS
from nspdsl.tagging import prepare, read_value, tag
from nspdsl.values import Date, Time, is_on_calendar

VOCABULARY = (
    "0 1 3 05 12 29 31 45 500 000 1942 ٣ ½ ² - − – . , / : % $ £ ^ + @N1 &#160; e x k m bn st s İ ß "
    "a and to of the at in on past point minus between over or more half quarter one two twenty second "
    "FY Q h ( ) ± MEUR kg ratio tonight "
    "third thirds hundred million dozen May Feb march BC AD pm noon night left yard km dollars Rs next year"
)
PIECES = st.tuples(st.sampled_from(VOCABULARY.split()), st.sampled_from(["", " ", " ", "\n", "\u00a0"]))
NUMERIC_TEXTS = st.lists(PIECES.map("".join), max_size=14).map("".join)


def check_tags(text: str) -> None:
    tags = tag(text)
    assert [each.symbol for each in tags] == [f"N{number}" for number in range(1, len(tags) + 1)]
    assert all(earlier.end <= later.start for earlier, later in pairwise(tags))
    for each in tags:
        assert each.text == text[each.start : each.end] == each.text.strip() != ""
        assert not isinstance(each.value, Date) or is_on_calendar(each.value)
        assert not isinstance(each.value, Time) or (each.value.hour < 24 and each.value.minute < 60)
        json.dumps(each.to_json(), allow_nan=False)
    read_value(text)


@settings(derandomize=True, deadline=None, max_examples=600)
@given(NUMERIC_TEXTS | st.text())
def test_tags_are_ordered_disjoint_slices(text: str) -> None:
    with suppress(LimitError):  # "1e1942"
        check_tags(text)


@pytest.mark.parametrize(
    "piece",
    [
        "1 ",
        "11,",
        "1.",
        "1-",
        "1/",
        "1:",
        "100 ",
        "million ",
        "one hundred and ",
        "\n ",
        "a\u0301",
        "a1-",
        "1h",
        "$(1)",
    ],
)
def test_long_repeats(piece: str) -> None:
    check_tags(piece * 1500)


def test_text_limit() -> None:
    assert tag(" " * (MAX_TEXT_CHARACTERS - 1) + "7")[0].value == 7
    with pytest.raises(LimitError, match="1,000,000"):
        prepare(passage=" " * (MAX_TEXT_CHARACTERS + 1))


def test_longest_number() -> None:
    assert read_value("9" * MAX_DIGITS) == 10**MAX_DIGITS - 1


@pytest.mark.parametrize(
    "text",
    [
        "9" * (MAX_DIGITS + 1),
        "9" * 100_000,
        "0." + "1" * 5000,
        "1" + ",000" * 400,
        "9" * MAX_DIGITS + " million",
        "1e1000",
        "1e-999999999",
        "1e" + "9" * 5000,
        "9^999999999",
    ],
    ids=lambda text: f"{text[:12]}, {len(text)} long",
)
def test_digit_limit(text: str) -> None:
    for function in (tag, read_value):
        with pytest.raises(LimitError, match="1,000 digits"):
            function(text)
