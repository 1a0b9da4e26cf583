from fractions import Fraction

import pytest

import nspdsl
from nspdsl.evidence.excerpts import excerpt_of
from nspdsl.questions.execution import program_candidate, run_question_drafts
from nspdsl.questions.formatting import answer_text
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
    ("passage", "question", "written", "answer"),
    [
        ("It ended in 1945.", "When did the war that resulted in thousands of deaths end?", "N1", "1945"),
        ("Sales (in thousands) were 5,200 and 3,100.", "Total sales in thousands?", "add(N1,N2)", "8300"),
        ("It went from $3.6m to $4.1m.", "How many million dollars did it rise?", "diff(N2,N1)", "0.5"),
        ("It had 45 thousand and 20 thousand.", "How many thousand more?", "div(diff(N1,N2),1000)", "25"),
        ("It went from 4,000,000 to 5,000,000.", "What did sales (in millions) grow?", "growth(N2,N1)", "25"),
        ("It was 5, then 12.", "How many more were there?", "diff(N1,N2)", "-7"),
        ("It began in 1490 and ended on 3 June 1503.", "How many years?", "diff(year(N2),year(N1))", "13"),
        ("It ran from 12 April to 3 June.", "How many days?", "day(diff(N2,N1))", "52"),
        ("Ann ran 5 km. Bob ran 800 m.", "Farther?", 'argmax(kv("Ann",N1),kv("Bob",N2))', "Ann"),
        ("Ann took 2 hours, Bob 95 minutes.", "Quicker?", 'argmin(kv("Ann",N1),kv("Bob",N2))', "Bob"),
        ("Ann came on 3 June 1503, Bob in 1490.", "First?", 'argmin(kv("Ann",N1),kv("Bob",N2))', "Bob"),
        ("Ann came on 3 June 1503, Bob on 12 April.", "First?", 'argmin(kv("Ann",N1),kv("Bob",N2))', "Bob"),
        ("Nights are 22:00 to 06:30.", "How many hours?", 'convert(diff(N2,N1),"hours")', "8.5"),
        ("Down at 21:40, and up at 06:10.", "How many minutes?", 'convert(diff(N2,N1),"minutes")', "510"),
        ("It leaves at 22:30, and lands at 01:15.", "How long?", "diff(N2,N1)", "165"),
        ("It shuts at 22:00, and opens at 06:30.", "Open hours?", 'convert(diff(N1,N2),"hours")', "15.5"),
        ("It moved from 09:00 to 07:00.", "How many hours later?", 'convert(diff(N2,N1),"hours")', "-2"),
        ("The races are 5 km and 800 m.", "Metres of the longer?", 'convert(N1,"metres")', "5000"),
        ("It took 2h 30min.", "How many minutes?", 'convert(N1,"minutes")', "150"),
        ("It took 3 minutes, 24.5 seconds.", "How many seconds?", 'convert(N1,"seconds")', "204.5"),
        ("It fell from 3min to 24sec.", "Seconds at first?", 'convert(N1,"seconds")', "180"),
        ("It lasted 3 min 24 sec.", "How many seconds?", 'convert(N1,"seconds")', "204"),
        ("It took 2 hours and 30 minutes.", "How many minutes?", 'convert(N1,"minutes")', "150"),
        ("It took 2 hours and 30 minutes.", "How many minutes?", 'add(convert(N1,"minutes"),N2)', "150"),
        ("Work is 2 hours, and 30 minutes are rest.", "Minutes of work?", 'convert(N1,"minutes")', "120"),
        ("It was 5, then 12.", "Did it rise?", "N2>N1", "yes"),
    ],
)
def test_the_answer_is_the_programs_value_in_the_scale_asked_for(passage, question, written, answer):
    texts = nspdsl.prepare(passage=passage, question=question)
    assert chosen(texts, Drafts(0.0, (Draft(written),))).answer == (answer,)


@pytest.mark.parametrize(
    ("written", "program", "answer"),
    [
        ("add(column(N1))", "add(N1,N3,N5)", "60"),
        ("argmax(named(column(N2)))", 'argmax(kv("North",N2),kv("South",N4),kv("East",N6))', "South"),
        ("add(column(add(N1,N2)))", "NULL", None),
    ],
)
def test_short_forms_for_tables_are_spelled_out(written, program, answer):
    table = "Shop,Pens,Hats\nNorth,10,4\nSouth,20,9\nEast,30,7\nTotal,60,20"
    found = chosen(nspdsl.prepare(passage=table, question="?"), Drafts(0.0, (Draft(written),)))
    assert (found.program, found.answer) == (program, (answer,) if answer else ())


def chosen(texts, drafts):
    excerpt = excerpt_of(texts, 500, len)
    return program_candidate(excerpt, run_question_drafts(excerpt, drafts))


def test_a_chosen_option_is_found_as_a_whole_word():
    texts = nspdsl.prepare(passage="Anne got 3 and Ann 5.", question="Anne or Ann?")
    drafts = Drafts(0.0, (Draft('argmax(kv("Anne",N1),kv("Ann",N2))'),))
    assert chosen(texts, drafts).offsets == (("question", 8, 11),)


def test_a_choice_between_currencies_is_doubted():
    texts = nspdsl.prepare(passage="Ann got $500, Bob ¥900 and Cy $40.", question="Who got more?")
    programs = ('argmax(kv("Ann",N1),kv("Bob",N2))', 0.6), ('argmax(kv("Ann",N1),kv("Cy",N3))', 0.2)
    drafts = Drafts(0.0, tuple(Draft(program, p) for program, p in programs))
    assert chosen(texts, drafts).answer == ("Ann",)


@pytest.mark.parametrize(
    ("text", "kept"),
    [("Emma”", "Emma"), ('"Emma', "Emma"), ("“Emma”", "“Emma”"), ("the “A”", "the “A”"), ('"', '"')],
)
def test_a_slice_has_no_half_of_a_pair_of_quotes(text, kept):
    assert text[slice(*without_stray_quotes(text, 0, len(text)))] == kept


def candidate(*drafts):
    return chosen(prepared("How many?"), Drafts(0.0, tuple(Draft(program, p) for program, p in drafts)))


def test_the_best_program_that_is_not_null_answers_and_equal_answers_pool():
    found = candidate(
        ("div(N4,diff(N5,N5))", 0.4), ("add(N4,N5)", 0.25), ("diff(N4,N5)", 0.2), ("sub(N4,N5)", 0.15)
    )
    assert (found.answer, found.program, found.confidence) == (
        ("2000000",),
        "diff(N4,N5)",
        pytest.approx(0.35),
    )


def test_a_draft_that_uses_one_figure_twice_gives_way():
    assert candidate(("diff(N4,N4)", 0.6), ("diff(N4,N5)", 0.2)).program == "diff(N4,N5)"


def test_a_program_that_takes_nothing_from_the_text_is_no_answer():
    found = candidate(("7", 0.5), ("add(1,2)", 0.3))
    assert (found.answer, found.program) == ((), "NULL")


@pytest.mark.parametrize(
    ("program", "invalid"), [("div(N4,0)", False), ("add(N4", True), ("add(N2)", True), ("N9", True)]
)
def test_a_null_that_depends_on_values_is_not_invalid(program, invalid):
    votes = run_question_drafts(excerpt_of(prepared("?"), 500, len), Drafts(0.0, (Draft(program),)))
    assert (votes.pools, votes.drafts, votes.invalid) == ((), 1, invalid)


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


@pytest.mark.parametrize(
    ("written", "weight"),
    [("diff(diff(N1,N2),N2)", 0.08), ("diff(add(N1,N2),N2)", 0.08), ("add(add(N1,N2),N1)", 0.8)],
)
def test_a_draft_that_takes_a_figure_away_again_counts_a_tenth(written, weight):
    excerpt = excerpt_of(nspdsl.prepare(passage="It baked 120, and sold 45.", question="How many?"), 100, len)
    [pool] = run_question_drafts(excerpt, Drafts(0.0, (Draft(written, 0.8),))).pools
    assert pool.weight == pytest.approx(weight)
