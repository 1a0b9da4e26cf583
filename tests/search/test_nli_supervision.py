import pytest

import nspdsl
from nspdsl.claims.labels import Label
from nspdsl.data.nli import NliExample
from nspdsl.data.splits import split_folds
from nspdsl.evaluation.accuracy import hits
from nspdsl.language import parse, unparse
from nspdsl.language.rewriting import negate, normalise
from nspdsl.search.nli_supervision import supervise_claims

E, N, C = Label


def programs(*examples):
    return [(row.question, row.programs) for row in supervise_claims(examples).rows]


def test_programs_are_found_for_an_entailed_row_and_its_refuted_twin():
    premise = "Ann had 20 pens and 3 cups. She lost 6 pens."
    assert programs(
        NliExample(premise, "She has 15 pens.", C),
        NliExample(premise, "She has 14 pens.", E),
        NliExample(premise, "She has 9 cups.", C),
        NliExample(premise, "She has 9 hats.", N),
    ) == [("She has ___ pens.", ("diff(N1,N3)",))] * 2 + [("She has ___ hats.", ())]


def test_an_ambiguous_row_teaches_nothing():
    assert programs(NliExample("2 boxes hold 2 each.", "They hold 4.", E)) == []


def test_a_supplied_program_fills_the_gap_and_saved_tags_win():
    tags = [
        {"symbol": "M7", "start": 0, "end": 4, "value": 2},
        {"symbol": "N1", "start": 0, "end": 1, "value": 2},
    ]
    assert programs(NliExample("Both came.", "2 came.", E, "M7 = N1", tags=tags)) == [("___ came.", ("N7",))]


@pytest.mark.parametrize(
    ("program", "fault"),
    [("M1>N1", "give contradiction, not entailment"), ("M9=N1", "unbound"), ("M1=", "NULL")],
)
def test_a_program_that_misses_its_label_is_reported(program, fault):
    supervision = supervise_claims([NliExample("5 came.", "5 came.", E, program)])
    assert supervision.rows == []
    assert fault in supervision.mismatches[0]


@pytest.mark.parametrize("source", ["M1<N1", "M1>=N1|M1=2&N1!=3", "approx(M1,N1)"])
@pytest.mark.parametrize("value", [1, 2, 3])
def test_negation(source, value):
    bindings = {"M1": value, "N1": 2}
    assert nspdsl.run(unparse(negate(parse(source))), bindings) is not nspdsl.run(source, bindings)


def test_equal_computations_get_one_spelling():
    assert unparse(normalise(parse("sub(add(add(M10,M2),M1),mul(2,M3))"))) == "diff(add(M1,M2,M10),mul(M3,2))"


def test_only_a_two_way_set_merges_contradiction_into_neutral():
    assert hits([C, C, N], [N, E, N], two_way=True) == [True, False, True]
    assert hits([N, C], [C, N], two_way=False) == [False, False]


PREMISES = [
    "Joan picked 43 apples and gave 27 to Melanie",
    "Joan picked 43.0 apples from the orchard, and 27.0 of them went bad overnight",
    "A train covers 300 miles in 5 hours",
    "Tickets cost $8 and 40 were sold",
]
TWINS = [NliExample(premise, claim, E) for premise in PREMISES for claim in ("right", "wrong")]


@pytest.mark.parametrize("grouped", [False, True])
def test_folds_test_every_row_once_and_never_train_on_it(grouped):
    folds = list(split_folds(TWINS, 4, grouped=grouped, seed=0))
    assert sorted(TWINS.index(each) for _, test in folds for each in test) == list(range(8))
    assert not any(set(training) & set(test) for training, test in folds)


def test_grouped_folds_keep_twins_and_rewordings_out_of_training():
    for training, test in split_folds(TWINS, 4, grouped=True, seed=0):
        [premise] = {each.premise for each in test}
        held_out = PREMISES[:2] if premise in PREMISES[:2] else [premise]
        assert {each.premise for each in training} == set(PREMISES) - set(held_out)
