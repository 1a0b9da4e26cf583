import json
from contextlib import nullcontext

import pytest
import torch

import nspdsl
from nspdsl.neural import QuestionAnswerer, train_qa
from nspdsl.neural.models.decoder import ProgramDecoder
from nspdsl.neural.models.rule_classifier import RuleClassifier
from nspdsl.neural.training.lean import in_int8, int8_products, lean_bf16
from nspdsl.settings import DecoderSettings, RuleClassifierSettings

needs_avx2 = pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="int8 needs AVX2")


@pytest.fixture(params=["decoder", "classifier"])
def model_and_batch(request, tiny_config):
    torch.manual_seed(0)
    base = tiny_config[request.param]["base_model"]
    if request.param == "decoder":
        model = ProgramDecoder(DecoderSettings(base), nspdsl.Language().signatures, False)
        # Long enough for a line each.
        passages = [f"Ann had {count} pens and lost 4. " * 12 for count in (9, 12, 30)]
        batch = [
            model.example(nspdsl.prepare(passage=each, question="How many are left?"), ["diff(N1,N2)"])
            for each in passages
        ]
        batch = model.collate(batch)
    else:
        model = RuleClassifier(RuleClassifierSettings(base))
        batch = model.rows("Bob is red.", ["Bob is red.", "Bob is big."], [True, False])
        batch += model.rows("Al is big. Big things are red.", ["Al is red."], [True])
    for name, weight in model.named_parameters():
        if "lora_B" in name:
            weight.detach().normal_(std=0.05)
    return model, batch


def gradient(model, batch, in_bf16):
    model.zero_grad()
    with lean_bf16(model) if in_bf16 else nullcontext():
        with torch.autocast("cpu", torch.bfloat16, enabled=in_bf16):
            loss = model(batch).sum()
        loss.backward()
    return torch.cat([each.grad.flatten() for each in model.parameters() if each.grad is not None])


def test_the_gradient_is_that_of_fp32_but_for_rounding(model_and_batch):
    exact, rounded = (gradient(*model_and_batch, in_bf16) for in_bf16 in (False, True))
    assert 0 < (rounded - exact).norm() < 0.1 * exact.norm()


def test_the_model_comes_out_as_it_went_in(model_and_batch):
    before = gradient(*model_and_batch, False)
    gradient(*model_and_batch, True)
    assert gradient(*model_and_batch, False).equal(before)
    assert not torch.backends.cuda.fp16_bf16_reduction_math_sdp_allowed()


@needs_avx2
def test_in_int8_the_gradient_is_that_of_fp32_but_for_rounding_and_the_model_is_left_as_it_was(wide_bart):
    model = ProgramDecoder(DecoderSettings(wide_bart), nspdsl.Language().signatures, False)
    batch = [
        model.example(nspdsl.prepare(passage=f"Ann had {had} pens, and lost 4.", question=asked), [program])
        for had in (9, 12)
        for asked, program in (("How many are left?", "diff(N1,N2)"), ("How many did she lose?", "N2"))
    ]
    sample, batch = model.collate(batch[:1]), model.collate(batch)
    exact = gradient(model, batch, False)
    with in_int8(model, int8_products(model, sample)):
        rounded = gradient(model, batch, False)
    assert 0 < (rounded - exact).norm() < 0.1 * exact.norm()
    assert gradient(model, batch, False).equal(exact)


@needs_avx2
def test_a_decoder_learns_in_int8(wide_bart, tiny_config, tmp_path):
    passage, answers = "Ann had 9 pens, and lost 4.", {"How many are left?": "5", "How many were lost?": "4"}
    rows = [{"passage": passage, "question": asked, "answer": answer} for asked, answer in answers.items()]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    config = {
        "mixed_precision": "int8",
        "decoder": {"base_model": wide_bart, "epochs": 40, "learning_rate": 0.005},
        "predictors": {"base_model": tiny_config["classifier"]["base_model"], "epochs": 0},
        "gate": {"held_out": 0},
    }
    train_qa([tmp_path / "rows.jsonl"], tmp_path / "qa", config=config, device="cpu")
    answerer = QuestionAnswerer.from_pretrained(tmp_path / "qa", device="cpu")
    programs = [answerer.predict(passage, asked).candidates[-1].program for asked in answers]
    assert programs == ["diff(N1,N2)", "N2"]
