import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import nspdsl
from nspdsl.claims.cases import split_cases
from nspdsl.evidence.pieces import SENTENCE_TOKENS
from nspdsl.text.gaps import GAP
from nspdsl.text.words import sentences

FILLER = " ".join(f"Ferry {number} left the quay on time with its usual load." for number in range(100, 160))


def cases(premise, hypothesis):
    return split_cases(
        nspdsl.prepare(premise=premise, hypothesis=hypothesis), 280, lambda text: len(text.split())
    )


@pytest.mark.parametrize(
    "parts",
    [
        ["Mr. Li paid Rs. 500 on Jan. 3.", "J. K. Rao paid $2.50!", '"Why?" he asked.', "40 came."],
        ["U.S. sales rose approx. 5 p.c. in May.", "It was 30°C.", "They left\nat once."],
        ["Acme Inc. CEO Al left at 5 p.m. Monday.", "He is in the U.S.", "The rest stayed.", "he came back."],
        ["Totals:", "He has 5", "She has 7", "- 5 cats", "- 3 dogs"],
    ],
)
def test_sentences(parts):
    text = "\n".join(parts) if parts[0] == "Totals:" else " ".join(parts)
    assert [text[start:end] for start, end in sentences(text)] == parts


def test_a_short_premise_is_read_whole():
    [case] = cases("Rain fell. Sam had 98 pennies.\nHe spent 93.", "He has 5.")
    assert (
        case.questions[0].local.text == f"Rain fell. Sam had 98@N1 pennies.\nHe spent 93@N2.\nHe has {GAP}."
    )


@pytest.mark.parametrize("template", ["{0} {1}", "{1} {0}", "{1} {0} {1}"])
def test_a_long_premise_yields_the_sentences_that_bear_on_the_claim(template):
    premise = template.format("Sam had 98 pennies. He spent 93.", FILLER)
    [case] = cases(premise, "Sam has 5 pennies now.")
    [question] = case.questions
    assert any("Sam had 98 pennies. He spent 93." in premise[slice(*span)] for span in case.evidence)
    assert len(question.local.sources[0]) < 300
    for local in question.local.tags:
        whole = question.tags[local.symbol]
        assert premise[whole.start : whole.end] == question.local.sources[0][local.start : local.end]


def test_a_few_figures_are_all_read_however_far_apart():
    [case] = cases(
        f"Sam had 98 pennies. {'The sun shone on the bay. ' * 60} Later he spent 93.", "Sam has 5."
    )
    assert list(case.questions[0].local.bindings.values()) == [98, 93]


def test_the_evidence_does_not_depend_on_the_claimed_figure():
    found = [cases(FILLER, f"The usual load was {figure} crates.")[0].evidence for figure in (101, 158)]
    assert found[0] == found[1]


def test_a_claim_that_opens_with_a_pronoun_follows_the_last_ones_subject():
    _, second = cases(f"{FILLER} Zelda got 3 and won 5.", "Zelda was lucky. She has 8.")
    passage, question = second.questions[0].local.sources
    assert "Zelda got 3" in passage and question == f"Zelda was lucky. She has {GAP}."


@pytest.mark.parametrize(
    ("claim", "questions"),
    [
        ("Sales rose 11% to $412.6 million.", ["Sales rose ?% to $412.6 million.", "Sales rose 11% to $?."]),
        ("- **Staff:** 85 people [2].", ["Staff: ? people."]),
        ("It has 900 seats (Source 2).", ["It has ? seats."]),
        ("Profit doubled in 2023.", ["Profit changed ? times in 2023.", "Profit doubled in ? (year)."]),
        (
            "A third of them left on 3 May.",
            ["? (fraction) of them left on 3 May.", "A third of them left on ? (date)."],
        ),
        ("One of the 12 ships sank.", ["One of the ? ships sank."]),
        ("| | 2023 |\n|---|---|\n| Sales | 40 |", ["Sales in 2023 was ?."]),
    ],
)
def test_each_figure_is_hidden_in_a_question_of_its_own(claim, questions):
    asked = [gap.question for case in cases("Rain.", claim) for gap in case.gaps]
    assert asked == [question.replace("?", GAP) for question in questions]


def test_the_subject_brings_none_of_its_own_figures():
    _, second = cases("Zelda got 3 and won 5.", "Zelda won 6 games. She has 8.")
    assert second.gaps and second.questions[0].local.sources[1] == f"Zelda won. She has {GAP}."


def test_a_run_on_claim_is_cut_into_windows_and_no_figure_is_lost():
    hypothesis = FILLER.replace(". F", " and f")
    found = cases("Boats left.", hypothesis)
    assert len(found) > 1
    assert all(len(case.text.split()) <= SENTENCE_TOKENS for case in found)
    assert [gap.figure.value for case in found for gap in case.gaps] == list(range(100, 160))


@given(st.lists(st.sampled_from(["He", "ran", "5", "3 May.", "2020", ".", "\n\n", " ", "$", "!"])))
def test_every_figure_of_the_hypothesis_is_in_a_claim(words):
    hypothesis = " ".join(words)
    assume(hypothesis.strip())
    assert [gap.figure for case in cases("Rain.", hypothesis) for gap in case.gaps] == nspdsl.tag(hypothesis)


def test_headings_rules_and_a_lists_numbering_claim_nothing():
    found = cases("Rain.", "## Results for 2023\n\n1. He has 5 pens.\n\n---\n\n2. She has 7.")
    assert [[gap.figure.value for gap in case.gaps] for case in found] == [[5], [7]]


@pytest.mark.parametrize(("premise", "hypothesis", "name"), [(" ", "5", "premise"), ("5", "", "hypothesis")])
def test_an_empty_text_is_refused(premise, hypothesis, name):
    with pytest.raises(nspdsl.InputError, match=f"the {name} is empty"):
        cases(premise, hypothesis)


@pytest.mark.parametrize(("pronoun", "subject"), [("They", "loaves were unsold."), ("It", "")])
def test_only_a_plural_pronoun_leans_on_a_claim_that_opens_with_a_count(pronoun, subject):
    assert cases("Rain.", f"45 loaves were unsold. {pronoun} took $85.")[1].subject == subject
