from contextlib import nullcontext

import pytest
import torch

import nspdsl
from nspdsl.neural.models.decoder import ProgramDecoder
from nspdsl.neural.models.rule_classifier import RuleClassifier
from nspdsl.neural.training.bf16 import lean_bf16
from nspdsl.settings import DecoderSettings, RuleClassifierSettings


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
