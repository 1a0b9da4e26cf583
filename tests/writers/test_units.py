"""Units in the answers and labels of both tasks."""

import pytest

from nspdsl.claims.pipeline import ClaimPipeline
from nspdsl.data.qa import QaExample
from nspdsl.evaluation.qa import QaEvaluation
from nspdsl.questions.answers import Answer
from nspdsl.questions.pipeline import QuestionPipeline
from nspdsl.search import annotate
from nspdsl.writers import Draft, Drafts


class Writing:
    max_tokens, count_tokens = 500, len

    def __init__(self, program):
        self.drafts = Drafts(0.0, (Draft(program),))

    def write(self, inputs):
        return [self.drafts] * len(inputs)


@pytest.mark.parametrize(
    ("passage", "question", "program", "answer", "value", "unit"),
    [
        ("$20.1m, then $32.7m.", "What was the rise?", "diff(N2,N1)", "$12.6 million", 12_600_000, "USD"),
        ("$12,600,001 and $2.", "What is the sum?", "add(N1,N2)", "$12,600,003", 12_600_003, "USD"),
        (
            "$3.6m, then $4.1m.",
            "How many million dollars more?",
            "diff(N2,N1)",
            "$0.5 million",
            500_000,
            "USD",
        ),
        ("3.6 million, then 4.1 million.", "How many million more?", "diff(N2,N1)", "0.5", 500_000, None),
        ("£5 and £10.50.", "What is the balance?", "diff(N1,N2)", "-£5.50", -5.5, "GBP"),
        ("250, then 271.", "What was the growth?", "growth(N2,N1)", "8.4%", 8.4, "percent"),
        ("40%, then 45%.", "How many percentage points?", "diff(N2,N1)", "5", 5, "percent"),
        ("It takes 21 days.", "How long is that?", 'convert(N1,"weeks")', "3 weeks", 3, "week"),
        ("53 yards and 24 yards.", "How many yards longer?", "diff(N1,N2)", "29", 29, "yard"),
        ("53 yards and 24 yards.", "How much longer?", "diff(N1,N2)", "29 yards", 29, "yard"),
        ("5 km and 800 m.", "How many km in all?", "add(N1,N2)", "5.8 km", 5.8, "kilometre"),
        ("It is 5 km.", "How many metres?", "N1", "5 km", 5, "kilometre"),
        ("8 pages a day for 5 days.", "What is the total?", "mul(N1,N2)", "40", 40, "day"),
        ("In 1990 he was 25 years old.", "When was he born?", "diff(N1,N2)", "1965", 1965, "year"),
        ("It is 4 metres by 5.", "What is its area?", "mul(N1,N2)", "20", 20, "metre"),
        ("$100, at 5 a ticket.", "How many tickets?", "div(N1,N2)", "20", 20, "USD"),
        ("12 hours over 4 days.", "How many hours a day?", "per(N1,N2)", "3 hours", 3, "hour"),
        ("12 hours of 4 days.", "What share is that?", "div(N1,N2)", "0.125", 0.125, None),
    ],
)
def test_an_answer_is_written_as_a_person_would(passage, question, program, answer, value, unit):
    result = QuestionPipeline(Writing(program)).predict(passage, question).to_json()
    assert (result["answer"], result["value"], result["unit"]) == ([answer], value, unit)


def test_benchmarks_see_the_bare_number():
    example = QaExample("$20.1m, then $32.7m.", "What was the rise?", Answer.read("12600000"))
    evaluation = QaEvaluation(QuestionPipeline(Writing("diff(N2,N1)")), [example])
    assert (evaluation.scores()["em"], evaluation.predictions()) == (100, {"1": "12600000"})


def test_the_search_finds_a_rate():
    example = QaExample("She studied 12 hours over 4 days.", "How many hours per day?", Answer.read("3"))
    assert annotate(example).programs[0] == 'div(N1,div(N2,convert(1,"days")))'


@pytest.mark.parametrize(
    ("premise", "claim", "quantity", "label"),
    [
        ("It is 5 km.", "It is 3.1 miles.", "N1", "entailment"),
        ("It is 5 km.", "It is 3.4 miles.", "N1", "contradiction"),
        ("It is over 5 km and then 800 m.", "It is 5,500 m.", "add(N1,N2)", "contradiction"),
        ("She worked 24 hours in four days.", "She averaged six hours.", "per(N1,N2)", "entailment"),
        ("She worked 24 hours in four days.", "She averaged five hours.", "per(N1,N2)", "contradiction"),
        ("It is 4 metres by 5.", "It covers 20 square metres.", "mul(N1,N2)", "entailment"),
        ("It burns 14 an hour for 3 hours.", "It burns 42 litres.", "mul(N1,N2)", "entailment"),
        ("There are 3 bags of 5 kg.", "They make 15 litres.", "mul(N1,N2)", "neutral"),
    ],
)
def test_a_claim_is_checked_in_its_own_unit(premise, claim, quantity, label):
    assert ClaimPipeline(Writing(quantity)).predict(premise, claim).label == label


def test_a_clash_names_both_units():
    [claim] = ClaimPipeline(Writing("N1")).predict("It cost $5.", "It cost €5.").claims
    assert (claim.label, claim.reason) == (
        "neutral",
        'the source doesn\'t settle "€5": the units differ: USD and EUR',
    )
