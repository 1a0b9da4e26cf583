"""Both tasks over a writer that is no neural model."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nspdsl
from nspdsl.claims.pipeline import ClaimPipeline
from nspdsl.data.qa import QaExample
from nspdsl.evaluation.qa import QaEvaluation
from nspdsl.questions.answers import Answer
from nspdsl.questions.pipeline import QuestionPipeline
from nspdsl.testing import programs
from nspdsl.writers import Draft, Drafts

SAM = "Sam had 98 pennies and spent 93."
DIARY = "On 3 May 1942 at 9:30, Al ran 5 km for $20. By 7 June he had run over 800 m in half the time."


class Writer:
    max_tokens = 500

    def __init__(self, *drafts):
        self.drafts = Drafts(0.0, tuple(Draft(each, 1 / len(drafts)) for each in drafts))

    def count_tokens(self, text):
        return len(text.split())

    def write(self, inputs):
        return [self.drafts for _ in inputs]


def test_a_question_is_answered():
    response = QuestionPipeline(Writer("diff(N1,N2)")).predict(SAM, "How many are left?")
    assert (response.answer, response.program, response.score) == (("5",), "diff(N1,N2)", 1.0)
    assert "diff(N1,N2)" in response.to_html()


@pytest.mark.parametrize(
    ("question", "program", "reason"),
    [
        ("What were sales in 2019?", "N3", "the document has nothing for 2019"),
        ("How did sales change from FY22 to 2024?", "diff(N3,N4)", "the document has nothing for 2022"),
        ("What were sales in 2024?", "N3", None),
        ("How many years is it from the first column to 2030?", "diff(Q1,N1)", None),
    ],
)
def test_a_year_that_the_table_lacks_gets_no_answer(question, program, reason):
    table = "| | 2024 | 2023 |\n|---|---|---|\n| Sales | 50 | 40 |"
    response = QuestionPipeline(Writer(program)).predict(table, question)
    assert (response.reason, bool(response.answer), response.guess.program) == (reason, not reason, program)


def test_a_claim_is_checked():
    pipeline = ClaimPipeline(Writer("diff(N1,N2)"))
    verdicts = pipeline.predict_batch([(SAM, "He has 5."), (SAM, "He has 6.")])
    assert [verdict.label for verdict in verdicts] == ["entailment", "contradiction"]


def test_neither_task_needs_torch():
    script = f"""
import runpy, sys
sys.modules["torch"] = None
tests = runpy.run_path({__file__!r})
tests["test_a_question_is_answered"](), tests["test_a_claim_is_checked"]()
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_invalid_drafts_are_dropped_and_eval_counts_them():
    bad = "diff(N1", 'add(N1,"Sam")', "N9", "nope(N1)", "", "N1 N2", "(" * 5000
    example = QaExample(SAM, "How many are left?", Answer.read("5"))
    scores = QaEvaluation(QuestionPipeline(Writer(*bad, "NULL", "diff(N1,N2)")), [example]).scores()
    assert (scores["f1"], scores["programs"], scores["invalid_programs"]) == (100, 9, 7)


@pytest.mark.parametrize("draft", ["N1=", "N9", "M1", 'add(N1,"Sam")'])
def test_a_claim_with_only_an_invalid_draft_is_neutral(draft):
    pipeline = ClaimPipeline(Writer(draft))
    [claim] = pipeline.read(pipeline.cases(nspdsl.prepare(premise=SAM, hypothesis="He has 5.")))
    assert claim.figures[0].votes.invalid == 1
    assert pipeline.predict(SAM, "He has 5.").label == "neutral"


@given(st.data())
def test_no_draft_raises(data):
    question, claim = "How many days more than 4 June?", "He ran about 6 km, or 10%, on 3 May."
    asked = nspdsl.prepare(passage=DIARY, question=question)
    source = data.draw(programs(bindings=asked.bindings, texts=asked.sources)).source
    response = QuestionPipeline(Writer(source, source[:-1])).predict(DIARY, question)
    assert bool(response.guess.answer) == (response.guess.program != "NULL")
    assert ClaimPipeline(Writer(source)).predict(DIARY, claim).claims[0].e_program


@pytest.mark.parametrize(
    ("passage", "question", "program", "is_answered"),
    [
        ("The fee is €400.", "What is the fee in dollars?", "N1", False),
        ("The fee is €400, and tax €20.", "What do they come to in pounds?", "add(N1,N2)", False),
        ("The fee is €400.", "What is the fee in euros?", "N1", True),
        ("Apples cost $3 per pound.", "How much does a pound cost?", "N1", True),
        ("The euro traded at $1.08.", "How much is the euro worth?", "N1", True),
        ("The fee in Beijing is ¥400.", "What is the fee in yuan?", "N1", True),
        ("The fee is $400.", "What is the fee in AUD?", "N1", True),
        ("The fee is A$400.", "What is the fee in dollars?", "N1", True),
        ("The fee is €400, and the rate 1.1.", "What is the fee in dollars?", "mul(N1,N2)", True),
        ("The $5 plan is €4 here.", "What is the $5 plan here?", "N2", True),
    ],
)
def test_an_amount_in_another_currency_is_no_answer(passage, question, program, is_answered):
    response = QuestionPipeline(Writer(program)).predict(passage, question)
    assert response.reason == (None if is_answered else "the document gives it in EUR")
