from fractions import Fraction

import pytest

import nspdsl
from nspdsl.evidence.excerpts import excerpt_of
from nspdsl.language import parse, unparse
from nspdsl.questions.execution import program_candidate, run_question_drafts
from nspdsl.questions.formatting import answer_text
from nspdsl.questions.repairs.programs import repaired, training_form
from nspdsl.search.qa_supervision import occurrences
from nspdsl.text.words import without_stray_quotes
from nspdsl.writers import Draft, Drafts

PASSAGE = (
    "It began in 1490 and ended on 3 June 1503, after a siege from 12 April. "
    "Then 14 million stayed and 12 million left, on 20 June."
)


def prepared(question):
    return nspdsl.prepare(passage=PASSAGE, question=question)


@pytest.mark.parametrize(
    ("question", "written", "shown", "value"),
    [
        ("How many years?", "diff(year(N2),year(N1))", "diff(year(N2),N1)", 13),
        ("How many years?", "diff(year(N1),year(N2))", "diff(year(N2),N1)", 13),
        ("How many more stayed?", "diff(N5,N4)", "diff(N4,N5)", 2_000_000),
        ("What was the change?", "diff(N5,N4)", "diff(N5,N4)", -2_000_000),
        ("How many more millions stayed?", "diff(N4,N5)", "div(diff(N4,N5),1000000)", 2),
        ("How many months?", "month(diff(N2,N3))", "diff(month(N2),month(N3))", 2),
        ("How many days?", "day(diff(N2,N6))", "diff(day(N6),day(N2))", 17),
        ("How many days?", "day(diff(N2,N3))", "diff(add(day(N2),61),day(N3))", 52),
        ("Which?", 'argmin(kv("a",N2),kv("b",N1))', 'argmin(kv("a",year(N2)),kv("b",N1))', "b"),
        ("Which?", 'argmin(kv("a",N2),kv("b",N3))', 'argmin(kv("a",month(N2)),kv("b",month(N3)))', "b"),
        ("Which?", 'argmax(kv("a",N2),kv("b",N6))', 'argmax(kv("a",day(N2)),kv("b",day(N6)))', "b"),
    ],
)
def test_what_the_decoder_cannot_see_is_settled_afterwards(question, written, shown, value):
    assert unparse(repaired(parse(written), prepared(question))) == shown
    assert nspdsl.run(shown, prepared(question)) == value


@pytest.mark.parametrize(
    ("passage", "question", "written", "value"),
    [
        ("It ended in 1945.", "When did the war that resulted in thousands of deaths end?", "N1", 1945),
        (
            "Sales (in thousands) were 5,200 and 3,100.",
            "What were total sales in thousands?",
            "add(N1,N2)",
            8300,
        ),
        (
            "It went from $3.6m to $4.1m.",
            "How many million dollars did it rise?",
            "diff(N2,N1)",
            Fraction(1, 2),
        ),
        ("It had 800,000, then 300,000.", "How many million were lost?", "diff(N1,N2)", Fraction(1, 2)),
        ("It had 45 thousand and 20 thousand.", "How many thousand more?", "div(diff(N1,N2),1000)", 25),
        ("It began on 20 December 1941 and ended on 5 January.", "How many days?", "day(diff(N2,N1))", 16),
        ("It began on 20 November and ended on 5 March 1944.", "How many days?", "day(diff(N2,N1))", 106),
        (
            "It began on 20 November 1941 and ended on 5 February.",
            "How many months?",
            "month(diff(N2,N1))",
            3,
        ),
        (
            "It began on 5 January 1941 and ended on 20 December.",
            "How many months?",
            "month(diff(N2,N1))",
            11,
        ),
        ("A on 20 December 1941, b on 5 January.", "First?", 'argmin(kv("A",N1),kv("b",N2))', "A"),
        ("It began on 15 November and ended on 10 March.", "How many days?", "day(diff(N2,N1))", 115),
        ("It began on 15 November and ended on 10 March.", "How many days?", "day(diff(N1,N2))", 115),
        ("It ran from 20 August 2020 to 5 March.", "How many days?", "day(diff(N2,N1))", 197),
        ("It ran from 1 December to 1 April.", "How many months?", "month(diff(N2,N1))", 4),
        (
            "It ends on 5 November. It was signed on 10 February 2021.",
            "How many days?",
            "day(diff(N1,N2))",
            268,
        ),
        ("A on 10 November. B had opened on 2 March.", "First?", 'argmin(kv("A",N1),kv("B",N2))', "B"),
        ("It rose in 753 BC and fell in AD 476.", "How many years?", "diff(year(N1),year(N2))", 1228),
        ("It rose in 753 BC and fell in 1453.", "How many years?", "diff(year(N2),year(N1))", 2205),
        ("It rose in 753 BC and fell in 509 BC.", "How many years?", "diff(year(N2),year(N1))", 244),
        ("Ann ran 5 km. Bob ran 800 m.", "Farther?", 'argmax(kv("Ann",N1),kv("Bob",N2))', "Ann"),
        ("Ann ran 5 miles. Bob ran 8 km.", "Farther?", 'argmax(kv("Ann",N1),kv("Bob",N2))', "Ann"),
        ("Ann took 2 hours, Bob 95 minutes.", "Quicker?", 'argmin(kv("Ann",N1),kv("Bob",N2))', "Bob"),
        ("“Dune” sold 12 and “Emma” 9.", "Fewer?", 'argmin(kv("Dune”",N1),kv("Emma”",N2))', "Emma"),
        ("It sells in millions: 2,500,000 and 1,500,000.", "How many million?", "add(N1,N2)", 4),
        (
            "It went from 4,000,000 to 5,000,000.",
            "By what percent did sales (in millions) grow?",
            "mul(div(diff(N2,N1),N1),100)",
            25,
        ),
        ("Ann had $50, spent $80 and got $10.", "How much has she?", "add(diff(N1,N2),N3)", -20),
        ("It left at 10:30 pm and came at 1:15 am.", "How many minutes?", "minute(diff(N2,N1))", 165),
        ("It was 5 degrees and fell by 12.", "How many degrees is it?", "diff(N1,N2)", -7),
        ("It was 5, then 12.", "How much higher was profit?", "diff(N1,N2)", 7),
        ("It fell from 50 to 40.", "By what percent did it fall?", "mul(div(diff(N2,N1),N1),100)", 20),
    ],
)
def test_settling_keeps_to_what_the_texts_mean(passage, question, written, value):
    texts = nspdsl.prepare(passage=passage, question=question)
    assert nspdsl.run(unparse(repaired(parse(written), texts)), texts) == value


def chosen(texts, drafts):
    excerpt = excerpt_of(texts, 500, len)
    return program_candidate(excerpt, run_question_drafts(excerpt, drafts))


def test_a_chosen_option_is_found_as_a_whole_word():
    texts = nspdsl.prepare(passage="Anne got 3 and Ann 5.", question="Anne or Ann?")
    drafts = Drafts(0.0, (Draft(('argmax(kv("Anne",N1),kv("Ann",N2))',), 1.0),))
    assert chosen(texts, drafts).offsets == (("question", 8, 11),)


def test_a_gap_in_years_is_learned_in_one_form():
    assert unparse(training_form(parse("sub(year(N2),N1)"), prepared("?"))) == "diff(year(N2),year(N1))"
    assert unparse(training_form(parse("diff(N4,N5)"), prepared("?"))) == "diff(N4,N5)"


def test_a_scale_is_left_out_of_what_is_learned():
    assert (
        unparse(training_form(parse("div(add(N4,N5),1000000)"), prepared("How many million?")))
        == "add(N4,N5)"
    )


def test_a_choice_between_currencies_is_doubted():
    texts = nspdsl.prepare(passage="Ann got $500, Bob ¥900 and Cy $40.", question="Who got more?")
    programs = ('argmax(kv("Ann",N1),kv("Bob",N2))', 0.6), ('argmax(kv("Ann",N1),kv("Cy",N3))', 0.2)
    drafts = Drafts(0.0, tuple(Draft((program,), p) for program, p in programs))
    assert chosen(texts, drafts).answer == ("Ann",)


@pytest.mark.parametrize(
    ("text", "kept"),
    [("Emma”", "Emma"), ('"Emma', "Emma"), ("“Emma”", "“Emma”"), ("the “A”", "the “A”"), ('"', '"')],
)
def test_a_slice_has_no_half_of_a_pair_of_quotes(text, kept):
    assert text[slice(*without_stray_quotes(text, 0, len(text)))] == kept


def candidate(*drafts):
    return chosen(prepared("How many?"), Drafts(0.0, tuple(Draft((program,), p) for program, p in drafts)))


def test_the_best_program_that_is_not_null_answers_and_equal_answers_pool():
    found = candidate(
        ("div(N4,diff(N5,N5))", 0.4), ("add(N4,N5)", 0.25), ("diff(N4,N5)", 0.2), ("diff(N5,N4)", 0.15)
    )
    assert (found.answer, found.program, found.confidence) == (
        ("2000000",),
        "diff(N4,N5)",
        pytest.approx(0.35),
    )


def test_a_draft_that_uses_one_figure_twice_gives_way():
    assert candidate(("diff(N4,N4)", 0.6), ("diff(N4,N5)", 0.2)).program == "diff(N4,N5)"


def test_a_program_that_takes_nothing_from_the_text_is_no_answer():
    found = candidate(("7", 0.5), ("add(1,2)", 0.3), ('"siege"', 0.2))
    assert (found.answer, found.program) == ((), "NULL")


@pytest.mark.parametrize(
    ("program", "invalid"), [("div(N4,0)", False), ("add(N4", True), ("add(N2)", True), ("N9", True)]
)
def test_a_null_that_depends_on_values_is_not_invalid(program, invalid):
    votes = run_question_drafts(excerpt_of(prepared("?"), 500, len), Drafts(0.0, (Draft((program,)),)))
    assert (votes.votes, votes.drafts, votes.invalid) == ((), 1, invalid)


@pytest.mark.parametrize(
    ("value", "question", "text"),
    [
        (Fraction(2, 3), "How much?", "0.67"),
        (Fraction(1, 8), "How much?", "0.125"),
        (Fraction(2, 3), "How much, to three decimal places?", "0.667"),
        (Fraction(1, 4), "How much (1 d.p.)?", "0.3"),
        (Fraction(5, 2), "How many, to the nearest whole number?", "3"),
        (Fraction(-5, 2), "Round to the nearest dollar.", "-3"),
        (1250, "How many, rounded to the nearest hundred?", "1300"),
        (Fraction(5, 2), "How far is the nearest town?", "2.5"),
        (Fraction(5, 2), "How many miles is it to the nearest town?", "2.5"),
        (7, "How many miles is it to the nearest 24-hour pharmacy?", "7"),
        (Fraction(5, 2), "How far is the nearest one to Diss?", "2.5"),
        (Fraction(5, 2), "Round it to the nearest one.", "3"),
        (1250, "How many, to the nearest one hundred?", "1300"),
        (Fraction(1, 30000), "What share?", "0.000033"),
        (Fraction("3.456"), "How much, to the nearest 10 cents?", "3.5"),
        (Fraction("1.2"), "How many, in millions, to the nearest million?", "1"),
        (Fraction("123.456"), "How far is the nearest million-dollar home?", "123.456"),
        (Fraction("123.456"), "How much to the nearest 10th?", "123.5"),
        (Fraction("123.456"), "How much to the nearest $100?", "100"),
        (Fraction("123.456"), "How much? Round to 2 places.", "123.46"),
        (1_264_000, "How many, to the nearest ten thousand?", "1260000"),
        (True, "Is it?", "yes"),
    ],
)
def test_an_answer_has_the_precision_that_the_question_asks_for(value, question, text):
    assert answer_text(value, question) == text


def test_an_answer_occurs_only_as_whole_words_and_numbers():
    text = "A 24-yard kick, 124 yards, 24.5 more, 1,24 and a 24 Yard run"
    assert [text[start:end] for start, end in occurrences("24-yard", text)] == ["24-yard", "24 Yard"]
    assert len(occurrences("24", text)) == 2
