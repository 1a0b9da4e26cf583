import json

from typer.testing import CliRunner

import nspdsl
from nspdsl.cli.commands import app
from nspdsl.search.annotation import gives
from nspdsl.synthesis import generate_qa
from nspdsl.synthesis.passages import bundled_passages, examples_of, read_question

PASSAGE = (
    "The army had 900 horsemen and 4,000 archers. In 1410, the king crossed the river. "
    "The old town was burned in 1422. Its people were 60% Danish, 25% Swedish."
)


def test_questions_about_a_passage_have_true_answers():
    examples = [each for seed in range(40) for each in generate_qa([PASSAGE], bundled=False, seed=seed)]
    answers = {each.question: each.answer.spans[0] for each in examples}
    assert answers["How many more archers than horsemen were there?"] == "3100"
    assert answers["How many percent were not Danish?"] == "40"
    assert {answer for question, answer in answers.items() if "years" in question} == {"12"}
    assert {answer for question, answer in answers.items() if "later" in question} == {
        "the old town was burned"
    }


def test_a_reference_names_a_tag_by_its_words():
    example = read_question(
        "A 3-yard run, a 3-yard pass and 30 more.", "= add([3#2],[30],[q:5]) | And with 5 on top?"
    )
    assert (example.programs, example.answer.spans) == (("add(N2,N3,Q1)",), ("38",))


def test_bundled_questions_still_fit_the_tagger():
    passages = bundled_passages()
    examples = [example for lines in passages[::8] for example in examples_of(lines)]
    assert len(passages) > 500 and len(examples) > 500
    assert not [each for each in examples if each.answer.spans[0].startswith("-")]


def test_word_problems_keep_their_answers_among_distractors_and_can_be_excluded(tmp_path):
    header = "Numbers,Equation,Answer,Body,Ques_Statement\n"
    things = "pens", "cats", "hats", "figs", "cups", "maps", "keys", "rugs"
    lines = [
        f"{50 + n}.0 {3 + n}.0,- number0 number1,47.0,Box number0 {thing} .,Lose number1 ?\n"
        for n, thing in enumerate(things)
    ]
    (tmp_path / "mawps.csv").write_text(header + "".join(lines))
    examples = list(generate_qa(mawps=tmp_path / "mawps.csv", bundled=False, seed=1))
    assert len(examples) == 8 and any(each.passage.count(".") == 2 for each in examples)
    assert all(gives(nspdsl.run(each.programs[0], each.prepare()), each.answer) for each in examples)
    (tmp_path / "test.jsonl").write_text(json.dumps({"passage": "Box 50 pens."}))
    command = [
        "generate",
        "qa",
        "--no-bundled",
        "--mawps",
        str(tmp_path / "mawps.csv"),
        "--exclude",
        str(tmp_path / "test.jsonl"),
    ]
    printed = CliRunner().invoke(app, command).stdout
    assert len(printed.splitlines()) == 7 and "pens" not in printed


def test_passages_that_give_no_question_get_a_message():
    command = ["generate", "qa", "--no-bundled", "--passages", "-"]
    result = CliRunner().invoke(app, command, input='{"passage": "It rained."}')
    assert (result.exit_code, result.stdout) == (0, "") and "No questions" in result.stderr
