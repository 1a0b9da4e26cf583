import pytest

import nspdsl
from nspdsl.features.v1.focus import QuestionFocus
from nspdsl.features.v1.spans import WORD_FEATURES, span_features
from nspdsl.features.v1.terms import TermIndex, stems
from nspdsl.features.v1.words import words_of

GAME = (
    "In the first quarter, Ward kicked a 23-yard field goal to make it 3-0, while Cole threw a 61-yard "
    "touchdown pass to Diaz. In the second quarter, Ito missed a 55-yard field goal. Ward closed the first "
    "half with a 41-yard and a 30-yard field goal. In the third quarter, Roy ran 8 yards for a touchdown "
    "from the 8-yard line. Ito kicked a field goal from 47 yards out."
)


def picked(passage, question):
    reading = TermIndex(nspdsl.prepare(passage=passage, question=question))
    return [term.value for term in QuestionFocus(reading).picked]


@pytest.mark.parametrize(
    ("question", "yards"),
    [
        ("Who kicked the longest field goal?", [47]),
        ("Who kicked the second shortest field goal?", [30]),
        ("Who scored the last touchdown?", [8]),
        ("Who scored the first points?", [23]),
        ("How many field goals did Ward kick?", [23, 41, 30]),
        ("How many field goals were kicked in the first quarter?", [23]),
        ("How many field goals were between 25 and 45 yards?", [41, 30]),
        ("Which touchdowns were longer than 10 yards?", [61]),
        ("How many touchdown passes were there?", [61]),
        ("How many rushing touchdowns were there?", [8]),
    ],
)
def test_a_question_picks_out_its_plays(question, yards):
    assert picked(GAME, question) == yards


def test_a_question_picks_out_shares_by_a_bound():
    assert picked("12.5% were Irish, 4% Danish and 31% German.", "Which groups were over 10%?") == [12.5, 31]


def test_one_pass_and_several_have_the_same_stem():
    assert stems("pass") == stems("passes") == stems("threw")


@pytest.mark.parametrize("passage", [GAME, "?!", "No figures here."])
def test_every_word_has_its_hints(passage):
    hints = span_features(nspdsl.prepare(passage=passage, question="Who kicked the most, Ward or Ito?"))
    assert (len(hints.passage), len(hints.question)) == (len(words_of(passage)), 8)
    assert all(
        len(row) == WORD_FEATURES and max(map(abs, row)) <= 1 for row in hints.passage + hints.question
    )
