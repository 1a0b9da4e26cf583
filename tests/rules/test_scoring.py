import pytest

from nspdsl import InputError
from nspdsl.rules.examples import RuleExample
from nspdsl.rules.scoring import RulesEvaluation, claim_only

CONTEXT = "Al is red. Red things are big."


def test_accuracy_is_split_by_depth_and_label():
    examples = [RuleExample(CONTEXT, f"Al is {claim}.") for claim in ("red", "big", "not big")]
    scores = RulesEvaluation(examples, lambda pairs: [0.9] * len(pairs)).scores()
    assert (scores["accuracy"], scores["prover"]) == (66.67, 100)
    deep = scores["by_depth"]["1"]
    assert [part["accuracy"] for part in (deep, *deep["by_label"].values())] == [50, 100, 0]


def test_text_outside_the_grammar_needs_a_label_and_counts_against_the_prover():
    assert (
        RulesEvaluation([RuleExample("When he runs, Al is rather red.", "Al is red.", True)]).scores()[
            "prover"
        ]
        == 0
    )
    with pytest.raises(InputError, match="has no label"):
        RulesEvaluation([RuleExample("When he runs, Al is rather red.", "Al is red.")])


def test_the_baseline_finds_a_shortcut_in_the_claims_but_never_in_a_rows_own_label():
    rows = [
        RuleExample(str(number), f"Al is {word}red.", not word)
        for number in range(10)
        for word in ("", "not ")
    ]
    assert claim_only(rows) == [row.label for row in rows]
    unique = [RuleExample(str(number // 2), f"word{number}", number % 2 == 0) for number in range(20)]
    assert len(set(claim_only(unique))) == 1


def test_the_baseline_takes_contexts_that_differ_in_blanks_for_one():
    rows = [
        RuleExample("Al is red." + " " * number, f"word{number % 2}", number % 2 == 0) for number in range(8)
    ]
    assert len(set(claim_only(rows))) == 1
