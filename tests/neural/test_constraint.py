import random

import pytest
import torch
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import nspdsl
from nspdsl import Number, Type
from nspdsl.language import Literal, check, parse, walk
from nspdsl.neural import ProgramConstraint
from nspdsl.testing import programs
from nspdsl.values import type_of

INPUTS = [
    nspdsl.prepare(
        passage='On 3 March 1942 at 2:35 pm "Zoë" ran 53 yards 🏈 with 1:05 left.', question="Or 24?"
    ),
    nspdsl.prepare(premise="Sam had 98 pennies </s> and spent 93.", hypothesis="He has 5."),
    nspdsl.prepare(passage="No figures."),
    nspdsl.prepare(passage=" ".join(str(number) + "," for number in range(11, 25))),
]

UNIT_NAMES = {name for signature in nspdsl.Language().signatures for name in signature.last_names}


def assert_valid(source, prepared, result_type=None, language=None):
    tree = parse(source)
    if source.strip() != "NULL":
        found = check(tree, {name: type_of(value) for name, value in prepared.bindings.items()}, language)
        assert result_type in (None, found)
    for node in walk(tree):
        if isinstance(node, Literal) and isinstance(node.value, str):
            assert node.value in UNIT_NAMES or any(node.value in text for text in prepared.sources)


def decode(tokenizer, ids):
    return tokenizer.decode(ids, skip_special_tokens=True, clean_up_tokenization_spaces=False)


def generate(tokenizer, model, inputs, constraint, **options):
    batch = tokenizer([each.text for each in inputs], padding=True, return_tensors="pt")
    torch.manual_seed(0)
    output = model.generate(**batch, logits_processor=[constraint], **options)
    return output[:, 1 if model.config.is_encoder_decoder else batch.input_ids.shape[1] :]


def allowed_after(constraint, tokenizer, prefix):
    scores = constraint(torch.tensor([[7, *prefix]]), torch.zeros(1, len(tokenizer)))
    return scores[0].isfinite()


def label_ids(tokenizer, source):
    ids = tokenizer(source).input_ids
    return ids if ids[-1] == tokenizer.eos_token_id else [*ids, tokenizer.eos_token_id]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"do_sample": True, "num_return_sequences": 2},
        {"num_beams": 3, "num_return_sequences": 3},
        {"num_beams": 3, "do_sample": True},
        {"num_beams": 2, "no_repeat_ngram_size": 1},
    ],
    ids=["greedy", "sampling", "beams", "beam sampling", "starved"],
)
def test_generate_writes_each_row_a_program_over_its_own_input(tokenizer, model, options):
    constraint = ProgramConstraint(tokenizer, INPUTS, max_new_tokens=14, result_type="boolean")
    output = generate(tokenizer, model, INPUTS, constraint, max_new_tokens=14, **options)
    for index, ids in enumerate(output):
        assert tokenizer.eos_token_id in ids
        assert_valid(decode(tokenizer, ids), INPUTS[index * len(INPUTS) // len(output)], Type.BOOLEAN)


def test_beams_outnumbering_the_programs_give_no_invalid_one(bart):
    constraint = ProgramConstraint(bart[0], INPUTS[2:3], max_new_tokens=3, result_type="boolean")
    output = generate(*bart, INPUTS[2:3], constraint, max_new_tokens=3, num_beams=4, num_return_sequences=4)
    assert {decode(bart[0], ids).strip() for ids in output} == {"NULL"}


def test_one_constraint_serves_calls_with_other_prompts(tokenizer, model):
    constraint = ProgramConstraint(tokenizer, INPUTS[1:2], max_new_tokens=10)
    longer = nspdsl.prepare(passage=f"{INPUTS[2].text} Program: ")
    for prompt in INPUTS[1], INPUTS[0], INPUTS[2], INPUTS[2], longer:
        [ids] = generate(tokenizer, model, [prompt], constraint, max_new_tokens=10)
        assert_valid(decode(tokenizer, ids), INPUTS[1])


@pytest.mark.parametrize("options", [{}, {"num_beams": 2}], ids=["greedy", "beams"])
@pytest.mark.parametrize("family", ["gpt2"], scope="session")
def test_a_prompt_that_goes_on_from_the_last_one_gets_a_program_of_its_own(tokenizer, model, options):
    def written(prompt, constraint=None):
        constraint = constraint or ProgramConstraint(tokenizer, INPUTS[1], max_new_tokens=6)
        ids = model.generate(
            torch.tensor([prompt]), logits_processor=[constraint], max_new_tokens=6, **options
        )
        return ids[0, len(prompt) :].tolist()

    first, reused = tokenizer("Program").input_ids, ProgramConstraint(tokenizer, INPUTS[1], max_new_tokens=6)
    answer = written(first)
    endings = [tokenizer(text).input_ids for text in (":", " ", "(")]
    endings += [answer[:length] for length in range(1, len(answer) + 1)]
    for ending in [*endings, answer[:-1] + endings[0]]:
        assert written(first, reused) == answer
        again = written(first + ending, reused)
        assert again == written(first + ending)
        assert_valid(decode(tokenizer, again), INPUTS[1])


def test_a_callers_own_loop_can_begin_again_with_one_more_token(bart):
    constraint = ProgramConstraint(bart[0], INPUTS[1])
    ids = bart[0]("add(M1,M2)", add_special_tokens=False).input_ids
    masks = [allowed_after(constraint, bart[0], ids[:length]) for length in range(len(ids) + 1)]
    assert not masks[0].equal(masks[1])
    assert allowed_after(constraint, bart[0], ids[:1]).equal(masks[0])


@pytest.mark.parametrize("family", ["gpt2"], scope="session")
def test_guesses_that_are_taken_back_change_no_program(tokenizer, model):
    constraint = ProgramConstraint(tokenizer, INPUTS[1], max_new_tokens=12)
    assistant = type(model)(model.config).eval()
    plain, assisted = (
        generate(tokenizer, model, INPUTS[1:2], constraint, max_new_tokens=12, **options).tolist()
        for options in ({}, {"assistant_model": assistant})
    )
    assert plain == assisted


def test_it_works_in_deterministic_mode(bart):
    constraint, labels = ProgramConstraint(bart[0], INPUTS[1]), torch.tensor([label_ids(bart[0], "M1")])
    expected = allowed_after(constraint, bart[0], [])
    torch.use_deterministic_algorithms(True)
    try:
        assert allowed_after(constraint, bart[0], []).equal(expected)
        assert constraint.loss(torch.zeros(*labels.shape, len(bart[0])), labels, "none").shape == labels.shape
    finally:
        torch.use_deterministic_algorithms(False)


def test_any_of_several_end_tokens_ends_a_program(tokenizer):
    newline = tokenizer("a\n;", add_special_tokens=False).input_ids[-1]
    ends = [tokenizer.eos_token_id, newline]
    constraint = ProgramConstraint(tokenizer, INPUTS[1:2], eos_token_id=ends)
    ids = tokenizer("add(M1,M2)", add_special_tokens=False).input_ids
    masks = [allowed_after(constraint, tokenizer, ids[:length]) for length in range(len(ids) + 1)]
    assert [bool(mask[ends].any()) for mask in masks] == [False] * len(ids) + [True]
    assert masks[-1][ends].all()
    assert allowed_after(constraint, tokenizer, [*ids, newline]).nonzero()[:, 0].tolist() == sorted(ends)


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.sampled_from(INPUTS), st.integers(5, 24))
def test_every_random_walk_ends_in_a_valid_program(tokenizer, seed, prepared, budget):
    rng, ids = random.Random(seed), []
    constraint = ProgramConstraint(tokenizer, [prepared], max_new_tokens=budget)
    while tokenizer.eos_token_id not in ids:
        choices = allowed_after(constraint, tokenizer, ids).nonzero()[:, 0].tolist()
        # Drawn evenly, nearly every token would be digits.
        tokens = tokenizer.convert_ids_to_tokens(choices)
        others = [id_ for id_, token in zip(choices, tokens, strict=True) if not token[-1].isdigit()]
        ids.append(rng.choice(others if others and rng.random() < 0.85 else choices))
    assert len(ids) <= budget
    assert_valid(decode(tokenizer, ids), prepared)


@settings(max_examples=40)
@given(programs(bindings=INPUTS[0].bindings, texts=INPUTS[0].sources, max_depth=3))
def test_every_canonical_program_is_admitted_in_exactly_its_own_length(tokenizer, example):
    ids = label_ids(tokenizer, example.source)
    assume(decode(tokenizer, ids) == example.source)
    constraint = ProgramConstraint(
        tokenizer, INPUTS[:1], max_new_tokens=len(ids), result_type=example.result_type
    )
    for length, token in enumerate(ids):
        assert allowed_after(constraint, tokenizer, ids[:length])[token]


def test_a_random_bart_writes_a_thousand_valid_programs(bart):
    tokenizer, model = bart
    torch.manual_seed(0)
    # Greedy search over noisy scores is sampling without a draw over the whole vocabulary at each step.
    noise = 8 * torch.randn(200, len(tokenizer))
    # Left alone, the thousands of digit tokens would crowd out the calls.
    noise[:, [id_ for token, id_ in tokenizer.get_vocab().items() if token.isdigit() and len(token) > 1]] -= (
        25
    )

    def shake(_, scores):
        return scores + noise[torch.randint(len(noise), (len(scores),))]

    inputs, sources = INPUTS * 10, []
    batch = tokenizer([each.text for each in inputs], padding=True, return_tensors="pt")
    constraint = ProgramConstraint(tokenizer, inputs, max_new_tokens=14, allow_null=False)
    for _ in range(25):
        output = model.generate(**batch, logits_processor=[shake, constraint], max_new_tokens=14)
        sources += [decode(tokenizer, ids) for ids in output]
    for source, prepared in zip(sources, inputs * 25, strict=True):
        assert_valid(source, prepared)
    assert len(sources) == 1000
    assert len({source for source in sources if "(" in source}) > 300


def test_a_function_of_ones_own_is_admitted(bart):
    language = nspdsl.Language()

    @language.function
    def margin(profit: Number, sales: Number) -> Number:
        return profit / sales

    labels = torch.tensor([label_ids(bart[0], "margin(M1,M2)")])
    assert ProgramConstraint(bart[0], INPUTS[1], language=language).mask(labels, len(bart[0])).any()
    with pytest.raises(nspdsl.InputError, match="doesn't allow token 1 of label row 0"):
        ProgramConstraint(bart[0], INPUTS[1]).mask(labels, len(bart[0]))


def test_the_loss_is_normalised_over_the_tokens_that_generation_allows(tokenizer):
    rows = [label_ids(tokenizer, source) for source in ("diff(N3,Q1)", "M1")]
    labels = torch.tensor([[-100, *row, *[-100] * (len(rows[0]) - len(row))] for row in rows])
    logits = torch.zeros(*labels.shape, len(tokenizer), requires_grad=True)
    expected = []
    for prepared, row in zip(INPUTS, rows, strict=False):
        single = ProgramConstraint(tokenizer, [prepared])
        expected += [allowed_after(single, tokenizer, row[:length]).sum().log() for length in range(len(row))]
    constraint = ProgramConstraint(tokenizer, INPUTS[:2])
    loss = constraint.loss(logits, labels)
    assert loss.item() == pytest.approx(torch.stack(expected).mean().item(), rel=1e-5)
    loss.backward()
    assert logits.grad.isfinite().all()
    assert not logits.grad[~constraint.mask(labels, len(tokenizer))].any()


def test_wrong_calls_name_their_cause(bart):
    tokenizer, _ = bart
    with pytest.raises(nspdsl.InputError, match="no program fits in max_new_tokens=2"):
        ProgramConstraint(tokenizer, INPUTS, max_new_tokens=2)
    with pytest.raises(nspdsl.InputError, match="prepare"):
        ProgramConstraint(tokenizer, ["raw text"])
    with pytest.raises(nspdsl.InputError, match="3 rows, but the constraint was given 4 inputs"):
        ProgramConstraint(tokenizer, INPUTS)(
            torch.zeros(3, 1, dtype=torch.long), torch.zeros(3, len(tokenizer))
        )


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_scores_stay_on_their_device(bart):
    scores = ProgramConstraint(bart[0], INPUTS[1])(
        torch.tensor([[2]]).cuda(), torch.zeros(1, len(bart[0])).cuda()
    )
    assert scores.is_cuda
    assert 0 < scores.isfinite().sum() < len(bart[0])
