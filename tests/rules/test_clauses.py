import re

import pytest

from nspdsl.rules import GrammarError
from nspdsl.rules.clauses import Clauses


def labelled(text, clauses):
    text = " ".join(text.split())
    return [(re.match(r"\w+", text[each.at :])[0], " ".join(sorted(each.subjects))) for each in clauses]


def of_context(context):
    return labelled(context, Clauses(context).of_context())


def test_a_condition_has_whom_it_is_proved_of_and_a_conclusion_whom_its_rule_fires_for():
    context = (
        "Al is red. Bo is red. Bo is cold. Cy is big. If someone is red and not cold then they are big. "
        "Big people like Bo. If Bo does not like Bo then Al chases Cy."
    )
    assert of_context(context) == [
        *[("red", "al"), ("red", "bo"), ("cold", "bo"), ("big", "cy")],
        *[("red", "al bo"), ("cold", "bo"), ("big", "al")],
        *[("Big", "al cy"), ("like", "al cy")],
        *[("like", ""), ("chases", "al")],
    ]


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        ("Al is not red. Al is big. Big things are not old.", "red: big:al Big:al old:"),
        ("Al is old. If Al is not red then Al is red.", "old:al red: red:"),
        ("Al is red. Red things are big and can fly.", "red:al Red:al big:al fly:al"),
        ("If Al is big then Al is red. Al is red.", "big: red: red:al"),
        ("- Al  is red\n- Red things are big", "red:al Red:al big:al"),
        ("Al is a man. All men are mortal. Al is old.", "man:al old:al"),
        ("Al is a horse. Bo is a puppy. All horses like Bo.", "horse:al puppy:bo horses:al like:al"),
        ("Al is afraid of the dark. Bo can run to the park.", "afraid:al run:bo"),
    ],
)
def test_the_clauses_of_each_form(context, expected):
    assert " ".join(f"{word}:{subjects}" for word, subjects in of_context(context)) == expected


def test_a_word_of_a_name_is_not_taken_for_the_clause():
    assert [each.at for each in Clauses("The red cat is red.").of_context()] == [15]


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Al is big?", [("big", "al")]),
        ("Al is  not big.", [("big", "al")]),
        ("Bo is big.", [("big", "")]),
        ("Red things are big.", []),
        ("Perhaps, who knows!", []),
    ],
)
def test_a_claim_has_its_subject_if_its_property_is_proved(claim, expected):
    assert labelled(claim, Clauses("Al is red. Red things are big.").of_claim(claim)) == expected


def test_a_context_outside_the_grammar_is_an_error():
    with pytest.raises(GrammarError):
        Clauses("Perhaps, who knows!")
