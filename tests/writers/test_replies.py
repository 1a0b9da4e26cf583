import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nspdsl
from nspdsl.questions.pipeline import QuestionPipeline
from nspdsl.testing import programs
from nspdsl.writers import prompt
from nspdsl.writers.replies import Reply, fault_of, program_in

DIARY = nspdsl.prepare(passage='Note: Al is 5, and ran `6` km to *Leith*.\nIt is "far".', question="How far?")


@pytest.mark.parametrize(
    "reply",
    [
        " {}\n",
        "`{}`",
        "```{}```",
        "```python\n{}\n```",
        "First N1, then N2.\n\n{}",
        "He had N1. The program is {}.",
        "**Program:** `{}`",
        "Not this:\n```\nN1\n```\nbut this:\n```\n{}\n```",
        "```\nN1\n```\nNo, wait.\n{}",
        "```\n{}\n```\nSo the answer is 5.",
        "```\n{}\n```\nHere `N1` is what he had.",
        "<think>\n```\nN1\n```\n</think>\n\n{}",
        "<reasoning>sum</reasoning>\n{}",
        "Steps:\n1. sum\n---\n{}",
        "First Leeds, then Oslo,\n{}",
        "~~~\n{}\n~~~",
        "<answer>{}</answer>",
        "The text says little. {}",
        "Final answer: $\\boxed{{{}}}$",
        "```\n{}\n```\nwhere the cost is:\nN5",
        "The template opened my thoughts: N2</think>{}",
    ],
)
@pytest.mark.parametrize("program", ["diff(N1, N2)", 'argmax(kv("a: b",N1),\n  kv("it is c",N2))', "NULL"])
def test_the_program_is_found(reply, program):
    assert program_in(reply.format(program)) == program


def test_a_fenced_quote_or_one_after_a_fence_is_found():
    assert program_in('```\n"Leith"\n```') == program_in('```\nN1\n```\nNo:\n"Leith"') == '"Leith"'


@pytest.mark.parametrize(
    "reply",
    [
        "So it is N1 minus N2",
        "N1 * N2",
        "N1:N2",
        "diff(N1,N2), where the rest is N2",
        "<think>It may be\nN1",
        "add(N1,\nN2",
    ],
)
def test_no_piece_of_something_else_passes_for_the_program(reply):
    assert fault_of(program_in(reply), DIARY, None, nspdsl.Language())


@given(programs(bindings=DIARY.bindings, texts=DIARY.sources))
def test_any_program_is_understood_alone_or_after_reasoning(example):
    assert program_in(example.source) == program_in(f"Let me see: N1.\n{example.source}") == example.source


@given(st.text('`*:"\n(),N12 <>/think\ud800', max_size=40))
def test_no_reply_raises(text):
    fault_of(program := program_in(text), DIARY, None, nspdsl.Language())
    assert Reply(text).probability(program) is None


def test_the_probability_is_that_of_the_programs_own_tokens():
    tokens = [(b"N1", -5.0), (b" so", -5.0), (b"\nN", -0.25), (b"1", -0.5), (b"\n", -5.0)]
    assert Reply("N1 so\nN1\n", tokens).probability("N1") == pytest.approx(math.exp(-0.75))


def test_the_prompts_examples_give_their_answers():
    values = []
    for passage, solved in prompt.EXAMPLES.items():
        for question, program in solved.items():
            prepared = nspdsl.prepare(passage=passage, question=question)
            scope, wanted = prompt.in_scope(prepared), prompt.result_type(prepared)
            assert fault_of(program, scope, wanted, nspdsl.Language()) is None
            values.append(nspdsl.printing.format_value(nspdsl.run(program, scope))[:10])
    assert values == [
        *("48000000", "-11.353711", "24.8166259", "2024", "1", "Juice, Jam", "the Leith ", "NULL"),
        *("-2600000", "4", "3.02955665", "NULL", "false", "5", "3", "109", "38", "20 June 19"),
    ]


@pytest.mark.parametrize("lead", ["Therefore, ", "Revenue minus costs gives "])
def test_a_call_may_end_a_sentence(lead):
    assert program_in(f"{lead}diff(N1,N5).") == "diff(N1,N5)"


@pytest.mark.parametrize("quote", ["the firm's Leith plant", "the firm’s Leith\\nplant"])
def test_a_quote_may_differ_in_its_blanks_and_apostrophes(quote):
    pipeline = QuestionPipeline(nspdsl.ChatWriter(lambda _: f'"{quote}"'))
    assert pipeline.predict("It shut the firm’s Leith\nplant.", "What?").answer == (
        "the firm’s Leith\nplant",
    )


@pytest.mark.parametrize(
    "reply", ["mul(pow(N1,0),1000000)", "add(countif(N1<0),1000000)", 'mul(count("It"),1000000)']
)
def test_a_dictated_power_of_ten_is_no_answer(reply):
    assert not QuestionPipeline(nspdsl.ChatWriter(lambda _: reply)).predict("It was 40.", "What?").answer
