import pytest

import nspdsl
from nspdsl.claims.cases import split_cases
from nspdsl.claims.decision import classifier_input, decide_claim
from nspdsl.claims.execution import execute_draft
from nspdsl.claims.labels import Label, label_from
from nspdsl.claims.verdict import Policy, Verdict
from nspdsl.language import parse, unparse
from nspdsl.language.rewriting import negate

SAM = "Sam had 98 pennies and spent 93 of them."


def cases(premise, hypothesis):
    return split_cases(
        nspdsl.prepare(premise=premise, hypothesis=hypothesis), 280, lambda text: len(text.split())
    )


def finding(premise, hypothesis, e_program, c_program=None):
    [case] = cases(premise, hypothesis)
    return execute_draft(case, e_program, c_program or unparse(negate(parse(e_program))), 0.9)


def answer(entailment, neutral, contradiction):
    return dict(zip(Label, (entailment, neutral, contradiction), strict=True))


@pytest.mark.parametrize(
    ("entailed", "contradicted", "label"),
    [
        (True, True, None),
        (True, False, "entailment"),
        (False, True, "contradiction"),
        (False, False, "neutral"),
        (True, nspdsl.run("NULL"), None),
        (1, 0, None),
    ],
)
def test_the_papers_table_3(entailed, contradicted, label):
    assert label_from(entailed, contradicted) == label


def test_arithmetic_settles_a_claim_without_the_classifier():
    found = finding(SAM, "He has 5 pennies now.", "diff(M1,M2)=N1")
    assert classifier_input(found, Policy.PROGRAMS_FIRST) is None
    assert Verdict.of([decide_claim(found, None, 1)]).to_json() | {"claims": None} == {
        "label": "entailment",
        "expert": "program",
        "score": 0.9,
        "e_program": "diff(M1,M2)=N1",
        "c_program": "diff(M1,M2)!=N1",
        "bindings": {"M1": 98, "M2": 93, "N1": 5},
        "unchecked": [],
        "claims": None,
    }


@pytest.mark.parametrize(
    ("e_program", "c_program", "reason"),
    [
        ("NULL", "NULL", "no program applies"),
        ("diff(M1,M2)=N1", "NULL", "no program applies"),
        ("div(M1,0)=N1", None, "division by zero"),
        ("M1>N1", "M2>N1", "both programs are true"),
        ("N1=5", None, "nothing from the premise"),
    ],
)
def test_the_classifier_answers_for_null_and_invalid_programs(e_program, c_program, reason):
    found = finding(SAM, "He has 5 pennies now.", e_program, c_program)
    assert classifier_input(found, Policy.PROGRAMS_FIRST) == (SAM, "He has 5 pennies now.")
    claim = decide_claim(found, answer(0.1, 0.2, 0.7), 1)
    assert (claim.label, claim.expert, claim.score) == ("contradiction", "classifier", pytest.approx(0.7))
    assert reason in claim.reason


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label", "unchecked"),
    [
        (SAM, "He has 5 pennies and 7 dimes.", None, ["7"]),
        (SAM, "He has 6 pennies and 7 dimes.", "contradiction", ["7"]),
        ("He had $98 and spent $93.", "He has $5, down from €98.", None, ["€98"]),
        (SAM, "He has 5 of his 98 pennies.", "entailment", ["98"]),
        (f"{SAM} That was on 3 May 2020.", "He had 5 pennies in 2020.", "entailment", ["2020"]),
        (f"{SAM} That was on 3 May 2020.", "He had 5 pennies in May 2020.", "entailment", ["May 2020"]),
        (f"{SAM} That was in May 2020.", "He had 5 pennies on 3 May 2020.", None, ["3 May 2020"]),
    ],
)
def test_programs_entail_no_figure_that_is_unchecked_and_new(premise, hypothesis, label, unchecked):
    found = finding(premise, hypothesis, "diff(M1,M2)=N1")
    assert found.label == label
    assert [tag.text for tag in found.unchecked] == unchecked


@pytest.mark.parametrize(
    ("premise", "hypothesis", "program", "label"),
    [
        ("It cost $5.", "It cost €5.", "M1=N1", "neutral"),
        ("It cost $5.", "It cost 6 pounds.", "M1=N1", "neutral"),
        ("It cost $5.", "It cost five dollars.", "M1=N1", "entailment"),
        ("It cost £5.", "It cost five pounds.", "M1=N1", "entailment"),
        ("She paid $5 and €3.", "She paid $8.", "add(M1,M2)=N1", "neutral"),
        ("She bought 4 at $5.", "She paid £20.", "mul(M1,M2)=N1", "neutral"),
        ("She had $20 and spent $5.", "She has about C$15.", "approx(diff(M1,M2),N1)", "neutral"),
        ("She bought 4 pounds at $5.", "She paid $20.", "mul(M1,M2)=N1", "entailment"),
        ("She changed €10 at $1.10.", "She got $11.", "mul(M1,M2)=N1", "entailment"),
        ("She saves $5 of her $20.", "She saves 25%.", "mul(div(M1,M2),100)=N1", "entailment"),
        ("It rose from $20 to $25.", "It rose 25%.", "mul(div(diff(M2,M1),M1),100)=N1", "entailment"),
        ("It rose from 40% to 45%.", "It rose 5 points.", "diff(M2,M1)=N1", "entailment"),
        ("He ran 5 km and 3 km.", "He ran 8 miles.", "add(M1,M2)=N1", "contradiction"),
        ("It took 36 months.", "It took three years.", "M1=N1", "entailment"),
        ("It took 30 days.", "It took 1 month.", "M1=N1", "neutral"),
        ("She worked 3 hours at $20.", "She earned €60.", "mul(M1,M2)=N1", "neutral"),
        ("3 pens at $2 and 4 at €5.", "He spent €26.", "add(mul(M1,M2),mul(M3,M4))=N1", "neutral"),
        ("3 pens at $2.", "He spent 6 cents.", "mul(M1,M2)=N1", "contradiction"),
        ("3 pens at 2 pounds.", "He spent $6.", "mul(M1,M2)=N1", "neutral"),
        ("3 pens at 50 cents.", "He spent $1.50.", "div(mul(M1,M2),100)=N1", "entailment"),
        ("He took 10% off $50.", "He saved £5.", "div(mul(M1,M2),100)=N1", "neutral"),
        ("It weighs 3 pounds.", "It weighs 48 ounces.", "mul(M1,16)=N1", "entailment"),
        ("It is 5 cents.", "It is 5 centimetres.", "M1=N1", "neutral"),
        ("He ran 2 hours.", "He ran 120 minutes.", "mul(M1,60)=N1", "entailment"),
    ],
)
def test_programs_equate_no_amounts_in_different_units(premise, hypothesis, program, label):
    assert finding(premise, hypothesis, program).label == label


def test_a_bare_comparison_stands_only_if_the_words_around_it_follow():
    found = finding("At least 350 fans came.", "More than 300 officers came.", "M1>N1", "1=0")
    assert classifier_input(found, Policy.PROGRAMS_FIRST) == (
        "At least 350 fans came.",
        "At least 350 officers came.",
    )
    assert decide_claim(found, answer(0.9, 0.1, 0), 1).label == "entailment"
    assert decide_claim(found, answer(0.2, 0.7, 0.1), 1).label == "neutral"
    refuted = finding("350 fans came.", "400 officers came.", "M1=N1")
    assert decide_claim(refuted, answer(0.1, 0.1, 0.8), 1).label == "neutral"


def test_the_odds_for_neutral_apply_only_to_a_new_figure():
    said = answer(0.1, 0.1, 0.8)
    assert decide_claim(finding(SAM, "Sam is 12.", "NULL", "NULL"), said, 16).label == "neutral"
    assert decide_claim(finding(SAM, "Sam spent nothing.", "NULL", "NULL"), said, 16).label == "contradiction"
    assert (
        decide_claim(finding(SAM, "Sam is 7.", "NULL", "NULL"), answer(0.4, 0.3, 0.3), 16).label
        == "entailment"
    )
    assert (
        decide_claim(finding(SAM, "Sam is 12.", "NULL", "NULL"), answer(0.4, 0.1, 0.5), 4).label
        == "contradiction"
    )


@pytest.mark.parametrize(
    ("e_program", "c_program"),
    [("diff(M1,M2)=N1|N2=M1", None), ("diff(M1,M2)=N1", "N2=M1"), ("div(N1,0)=N2", None)],
)
def test_a_figure_is_checked_only_by_a_condition_that_held(e_program, c_program):
    found = finding(SAM, "He has 5 pennies and 7 dimes.", e_program, c_program)
    assert found.label is None
    assert found.unchecked[-1].text == "7"


@pytest.mark.parametrize(
    ("hypothesis", "program", "reworded"),
    [
        ("It holds exactly 400 people.", "M1=N1", "It holds 350 people."),
        ("It holds no more than 400.", "M1<=N1", "It holds 350."),
        ("It holds $350.", "M1=N1", "It holds $350."),
        ("It doesn't hold 400.", "M1!=N1", None),
        ("It holds between 300 and 400.", "M1>=N1&M1<=N2", None),
    ],
)
def test_rewording_keeps_the_assertion(hypothesis, program, reworded):
    assert finding("It holds 350 people.", hypothesis, program).rewording == reworded


def test_programs_refute_nothing_from_a_part_of_the_figures():
    premise = " ".join(f"A store sold {number} bikes." for number in range(100, 160))
    found = finding(premise, "The stores sold 7,770 bikes.", "add(M1,M2,M3)=N1")
    assert (found.label, found.reason) == ("neutral", "more figures bear on the claim than could be read")


@pytest.mark.parametrize(
    ("second", "programs", "label", "deciding"),
    [
        ("He had 191 in all.", ("add(M1,M2)=N1", "add(M1,M2)!=N1"), "entailment", "diff(M1,M2)=N1"),
        ("He had 190 in all.", ("add(M1,M2)=N1", "add(M1,M2)!=N1"), "contradiction", "add(M1,M2)=N2"),
        ("He is 9.", ("NULL", "NULL"), "neutral", "NULL"),
    ],
)
def test_each_sentence_is_a_claim_in_the_whole_inputs_symbols(second, programs, label, deciding):
    hypothesis = f"He has 5 pennies now.  {second}"
    first_case, second_case = cases(SAM, hypothesis)
    findings = (
        execute_draft(first_case, "diff(M1,M2)=N1", "diff(M1,M2)!=N1", 0.8),
        execute_draft(second_case, *programs, 0.9),
    )
    verdict = Verdict.of([decide_claim(each, None, 1) for each in findings])
    assert (verdict.label, verdict.e_program) == (label, deciding)
    assert [hypothesis[claim.start : claim.end] for claim in verdict.claims] == [
        "He has 5 pennies now.",
        second,
    ]
