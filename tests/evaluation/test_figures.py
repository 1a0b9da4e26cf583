import pytest

from nspdsl.data.qa import QaExample
from nspdsl.evaluation.answers import score_of
from nspdsl.questions.answers import Answer
from nspdsl.questions.response import AnswerExpert, Candidate


def f1(given, gold, scoring="either"):
    example = QaExample("A passage.", "A question?", Answer.read(gold), scoring=scoring)
    return score_of(Candidate(AnswerExpert.PASSAGE_SPAN, (given,), 1.0, ()), example)[1]


@pytest.mark.parametrize(
    ("given", "gold", "expected"),
    [
        ("155 minutes", "2 hours 35 minutes", 1),
        ("150 minutes", "2 hours 35 minutes", 0),
        ("four", "4", 1),
        ("64.008 metres", "about 64 m", 1),
        ("64.6 metres", "about 64 m", 0),
        ("$117,600", "$117,600 a year", 1),
        ("14th June 2046", "14 June 2046", 1),
        ("21 July 2025", "July 17, 2025", 0),
        ("Q3 2025", "Q2 2025", 0.5),
        ("Route 7", "Gate 7", 0.5),
        ("up to $6,000", "up to $6,500", 0),
    ],
)
def test_a_date_or_a_measure_is_scored_by_its_value(given, gold, expected):
    assert f1(given, gold) == expected


def test_drops_own_rows_keep_their_official_score():
    assert (f1("four", "4", "text"), f1("21 July 2025", "17 July 2025", "text")) == (0, 0.67)


@pytest.mark.parametrize(
    ("given", "gold"),
    [("over 500", "under 500"), ("$5 a week", "$5 a month"), ("before 4 May 2020", "after 4 May 2020")],
)
def test_the_same_figure_in_other_words_is_not_the_same_answer(given, gold):
    assert f1(given, gold) < 1
