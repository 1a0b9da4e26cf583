import copy

import pytest

import nspdsl
from nspdsl.language import NullWord, check, parse
from nspdsl.neural import TransformersWriter
from nspdsl.values import type_of

SAM = "Sam had 98 pennies and spent 93."


@pytest.fixture(scope="module")
def folder(family, model, tokenizer, tmp_path_factory):
    folder, model = tmp_path_factory.mktemp(family), copy.deepcopy(model)
    if family == "chat":
        model.config.max_position_embeddings = 4096
    model.generation_config.no_repeat_ngram_size = 1
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def writer(folder):
    return TransformersWriter(folder, device="cpu")


def written(drafts):
    return (
        (drafts.drafts[0].program, drafts.drafts[0].probability)
        if drafts.drafts
        else ("NULL", drafts.null_probability)
    )


def test_any_architecture_writes_valid_programs(writer):
    inputs = [
        nspdsl.prepare(passage=SAM, question=each)
        for each in ("Of 98, ___ left.", "True or false: He has some.")
    ]
    for drafts, wanted in zip(writer.write(inputs), (tuple(nspdsl.Type), ["boolean"]), strict=True):
        program, probability = written(drafts)
        tree = parse(program)
        assert isinstance(tree, NullWord) or check(tree, dict.fromkeys(["N1", "N2"], type_of(1))) in wanted
        assert 0 <= probability < 1


def test_a_long_passage_is_cut_to_what_the_model_reads(writer):
    from nspdsl.questions.pipeline import QuestionPipeline

    passage = " ".join(f"Lot {n} sold for ${n}.50." for n in range(600))
    [(start, end), *_] = QuestionPipeline(writer).predict(passage, "What did lot 5 sell for?").evidence
    assert 0 < end - start < len(passage) / 2
    with pytest.raises(nspdsl.WriterError, match="the writer reads"):
        writer.write([nspdsl.prepare(passage=passage, question="Which?")])


@pytest.mark.parametrize("family", ["chat"], indirect=True)
def test_the_cached_instructions_change_nothing(writer):
    inputs, uncached = (
        [nspdsl.prepare(passage=SAM, question=each) for each in ("Who?", "What?")],
        copy.copy(writer),
    )
    uncached._instructions = [], None
    for ours, plain in zip(
        map(written, writer.write(inputs)), map(written, uncached.write(inputs)), strict=True
    ):
        assert ours == (plain[0], pytest.approx(plain[1], rel=0.1, abs=0))
    assert writer.usage["cached_tokens"] > 2000
