import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import nspdsl
from nspdsl.claims.cases import split_cases
from nspdsl.evidence.pieces import SENTENCE_TOKENS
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
    [case] = cases("  Rain fell. Sam had 98 pennies.\nHe spent 93. ", "He has 5.")
    assert case.excerpt.local.text == "Rain fell. Sam had 98@M1 pennies.\nHe spent 93@M2.\nHe has 5@N1."


@pytest.mark.parametrize("template", ["{0} {1}", "{1} {0}", "{1} {0} {1}"])
def test_a_long_premise_yields_the_sentences_that_bear_on_the_claim(template):
    premise = template.format("Sam had 98 pennies. He spent 93.", FILLER)
    [case] = cases(premise, "Sam has 5 pennies now.")
    assert "Sam had 98 pennies. He spent 93." in premise[slice(*case.excerpt.evidence[0])]
    assert len(case.excerpt.local.text) < 300
    for local in case.excerpt.local.tags[:-1]:
        whole = case.excerpt.tags[local.symbol]
        assert premise[whole.start : whole.end] == case.excerpt.local.sources[0][local.start : local.end]


def test_a_few_figures_are_all_read_however_far_apart():
    [case] = cases(
        f"Sam had 98 pennies. {'The sun shone on the bay. ' * 40} Later he spent 93.", "Sam has 5."
    )
    assert list(case.excerpt.local.bindings.values()) == [98, 93, 5]


def test_a_claim_that_opens_with_a_pronoun_follows_the_last_ones_subject():
    _, second = cases(f"{FILLER} Zelda got 3 and won 5.", "Zelda was lucky. She has 8.")
    assert "Zelda got 3" in second.excerpt.local.sources[0]


def test_a_run_on_claim_is_cut_into_windows_and_no_figure_is_lost():
    hypothesis = FILLER.replace(". F", " and f")
    found = cases("Boats left.", hypothesis)
    assert len(found) > 1
    assert all(len(case.excerpt.local.sources[1].split()) <= SENTENCE_TOKENS for case in found)
    assert [tag.value for case in found for tag in case.excerpt.tags.values()] == list(range(100, 160))


@given(st.lists(st.sampled_from(["He", "ran", "5", "3 May.", "2020", ".", "\n\n", " ", "$", "!"])))
def test_every_figure_of_the_hypothesis_is_in_a_claim(words):
    hypothesis = " ".join(words)
    assume(hypothesis.strip())
    covered = [tag for case in cases("Rain.", hypothesis) for tag in case.excerpt.tags.values()]
    assert covered == nspdsl.tag(hypothesis)


def test_a_lists_numbering_claims_nothing():
    found = cases("Rain.", "1. He has 5 pens.\n\n---\n\n2. She has 7.")
    assert [case.excerpt.local.text for case in found] == ["Rain.\nHe has 5@N1 pens.", "Rain.\nShe has 7@N1."]


@pytest.mark.parametrize(("premise", "hypothesis", "name"), [(" ", "5", "premise"), ("5", "", "hypothesis")])
def test_an_empty_text_is_refused(premise, hypothesis, name):
    with pytest.raises(nspdsl.InputError, match=f"the {name} is empty"):
        cases(premise, hypothesis)
