import pytest

from nspdsl.questions.answers import Answer


@pytest.mark.parametrize(
    ("text", "number"), [("12 cubic metres", 12), ("60 miles per hour", 60), ("12 Angry Old Men", None)]
)
def test_a_gold_answer_with_a_unit_of_several_words_is_a_number(text, number):
    assert Answer.read(text).number == number
