import pytest

from nspdsl.evidence.ranking import search_terms
from nspdsl.features.v1.terms import stems
from nspdsl.features.v2.layout import full_stem


@pytest.mark.parametrize(
    ("short", "full"), [("Sep", "September"), ("Sept", "September"), ("Thurs", "Thursday")]
)
def test_an_abbreviated_month_or_day_is_the_same_word(short, full):
    assert search_terms(short) == search_terms(full) != search_terms("August")
    assert list(map(full_stem, stems(short))) == stems(full)
