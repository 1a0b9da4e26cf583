from collections import Counter

from nspdsl.rules import prove
from nspdsl.rules.examples import RuleExample
from nspdsl.rules.excerpts import excerpts

SENTENCES = [
    *(f"{name} is {quality}." for name in ("Al", "Bo", "Cy") for quality in ("old", "calm", "tall")),
    "Al is red.",
    "Red, calm things are big.",
    "If something is big and not shy then it likes Bo.",
    "Shy things are not tall.",
]
ROWS = [RuleExample(" ".join(SENTENCES), claim) for claim in ("Al likes Bo.", "Al is red.", "Bo is big.")]


def test_an_excerpt_is_a_part_of_its_context_with_labels_of_its_own():
    rows = list(excerpts(ROWS, 40))
    for row in rows:
        assert row.context == " ".join(each for each in SENTENCES if each in row.context) != ROWS[0].context
        conclusion = prove(row.context, row.claim)
        assert (row.label, row.depth) == (conclusion.label, conclusion.depth) and row.depth
    assert {row.label for row in rows if row.claim == "Al likes Bo."} == {True, False}


def test_an_excerpt_has_as_many_failures_as_proofs_or_one_apart():
    for seed in range(40):
        outcomes = Counter(prove(row.context, row.claim).is_proved for row in excerpts(ROWS, 1, seed))
        assert abs(outcomes[True] - outcomes[False]) <= 1 and outcomes.total() <= 6


def test_a_negation_does_not_say_whether_there_is_a_proof():
    kinds = Counter((prove(r.context, r.claim).is_proved, "not" in r.claim) for r in excerpts(ROWS, 200))
    for is_proved in True, False:
        assert 0.8 < kinds[is_proved, True] / kinds[is_proved, False] < 1.25


def test_the_seed_decides_the_excerpts():
    assert list(excerpts(ROWS, 5, 1)) == list(excerpts(ROWS, 5, 1)) != list(excerpts(ROWS, 5, 2))


def test_a_cut_that_contradicts_itself_is_left_out():
    context = "Al is red\nAl is not sad\nRed things are big\nIf something is not red then it is sad"
    rows = list(excerpts([RuleExample(context, "Al is big")], 20))
    assert rows and all("Al is red." in row.context for row in rows)
