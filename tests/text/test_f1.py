import json
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nspdsl.errors import InputError
from nspdsl.questions.answers import Answer
from nspdsl.text.f1 import _best_pairing, best_score, score

CASES = (Path(__file__).parents[1] / "cases" / "drop_scores.jsonl").read_text(encoding="utf-8").splitlines()
NO_DATE = {"day": "", "month": "", "year": ""}


@pytest.mark.parametrize("case", [json.loads(line) for line in CASES], ids=str)
def test_scores_are_the_official_scorers(case):
    assert score(case["predicted"], case["gold"]) == (case["em"], case["f1"])


@given(st.integers(1, 5), st.integers(1, 5), st.randoms())
def test_spans_are_paired_as_well_as_by_trying_every_order(height, width, rng):
    gains = [[rng.randint(0, 6) / 6 for _ in range(width)] for _ in range(height)]
    sums = (
        sum(gains[row][column] for row, column in enumerate(order[:height]) if column < width)
        for order in permutations(range(max(height, width)))
    )
    assert _best_pairing(gains) == pytest.approx(max(sums))


def test_any_validated_answer_counts():
    assert best_score(["Feely"], [["Jay Feely"], ["Feely"], ["Brown"]]) == (1, 1)
    assert best_score([], [["Feely"]]) == (0, 0)


@pytest.mark.parametrize(
    ("given", "spans", "kind", "number"),
    [
        (29, ("29",), "number", 29),
        (" 1,250 ", ("1,250",), "number", 1250),
        ("3 285", ("3285",), "number", 3285),
        ("3\u202f285 people", ("3285 people",), "number", 3285),
        ("37,5", ("37.5",), "number", 37.5),
        ("-0,125", ("-0.125",), "number", -0.125),
        ("€37,50", ("€37.50",), "number", 37.5),
        ("1.234,5", ("1234.5",), "number", 1234.5),
        ("1990,1991", ("1990,1991",), "span", None),
        (["37,5 %", float("nan"), "Nan"], ("37.5 %", "Nan"), "spans", None),
        ("two apples", ("two apples",), "number", 2),
        ("second", ("second",), "span", None),
        ("3 March 1942", ("3 March 1942",), "date", None),
        (["Feely", "", "Brown"], ("Feely", "Brown"), "spans", None),
        ({"number": "0", "date": NO_DATE, "spans": []}, ("0",), "number", 0),
        ({"number": "", "date": NO_DATE, "spans": ["928"]}, ("928",), "span", 928),
        ({"number": "", "date": NO_DATE | {"month": "May", "year": "1942"}}, ("May 1942",), "date", None),
    ],
)
def test_answers_are_read_from_each_form(given, spans, kind, number):
    answer = Answer.read(given)
    assert (answer.spans, answer.type, answer.number) == (spans, kind, number)


def test_a_blank_answer_is_none_and_a_strange_one_an_error():
    assert Answer.read({"number": "", "date": NO_DATE, "spans": []}) is Answer.read(" ") is None
    for missing in float("nan"), float("inf"), "NaN", "nan", "#DIV/0!", {"number": float("nan")}:
        assert Answer.read(missing) is None
    for strange in True, [["a"]], {"text": "a"}:
        with pytest.raises(InputError, match="answer"):
            Answer.read(strange)


@pytest.mark.parametrize(
    ("given", "step"),
    [
        ("2.50", "0.01"),
        ("1,250", 1),
        ("4.1 million", 100_000),
        (1e-05, "0.00001"),
        ("1/2", 0),
        ("0", 1),
        ("0.00", "0.01"),
        (".5", "0.1"),
        ("3 285", 1),
        ("1.234.567", 1),
        ("37,50", "0.01"),
        ("2½", 0),
        ("2 dozen", 1),
    ],
)
def test_a_number_is_as_precise_as_its_last_digit(given, step):
    assert Answer.read(given).step == Fraction(step)
