from copy import deepcopy
from dataclasses import replace
from functools import partial

import pytest
import torch
import transformers

import nspdsl
from nspdsl.errors import InputError
from nspdsl.neural.models.decoder import ProgramDecoder
from nspdsl.neural.runtime.adapters import merge_adapter, trained_weights
from nspdsl.neural.runtime.packing import Decoding, encode
from nspdsl.neural.runtime.precision import choose_precision, quantize_for_inference
from nspdsl.neural.writers.reference import generate_programs
from nspdsl.settings import DecoderSettings

CPU = torch.device("cpu")
needs_int8 = pytest.mark.skipif(choose_precision("auto", CPU) != "int8", reason="needs an x86 processor")
PASSAGES = "Ann had 12 pens and lost 5.", "On 3 May 1942, 7 of the 9 ships left. " * 15, "No figures."


def decoder_for(config, features_version=2, **options):
    settings = DecoderSettings(config["decoder"]["base_model"], max_program_tokens=14, beams=1)
    torch.manual_seed(0)
    return ProgramDecoder(settings, nspdsl.Language().signatures, True, features_version, **options).eval()


def inputs():
    questions = "How many are left?", "There are ___ of the 2."
    return [nspdsl.prepare(passage=passage, question=asked) for passage in PASSAGES for asked in questions]


@pytest.mark.parametrize("features_version", [None, 1, 2])
def test_the_fast_path_writes_the_programs_of_generate_under_the_constraint(tiny_config, features_version):
    decoder, asked = decoder_for(tiny_config, features_version), inputs()
    expected = generate_programs(decoder, asked)
    assert len(set(expected)) > 1
    for batch_size in 1, len(asked):
        batches = [asked[at : at + batch_size] for at in range(0, len(asked), batch_size)]
        assert [each.drafts[0].program for batch in batches for each in decoder.write(batch)] == expected


def test_an_adapter_folded_in_gives_the_loss_that_it_gave_in_training(tiny_config):
    trained, folded = decoder_for(tiny_config), decoder_for(tiny_config, for_training=False)
    examples = trained.collate([trained.example(inputs()[0], ["diff(N1,N2)"])])
    before = trained(examples).item()
    for weight in trained_weights(trained).values():
        weight.normal_(std=0.1)
    merge_adapter(folded, trained_weights(trained), trained.settings)
    assert folded(examples).item() == pytest.approx(trained(examples).item(), rel=1e-4) != before
    with pytest.raises(InputError, match="don't fit"):
        merge_adapter(folded, trained_weights(trained), replace(trained.settings, rank=4))


@pytest.mark.parametrize("family", ["bart", "mbart", "pegasus", "marian"])
def test_packed_layers_give_the_states_of_the_models_own(family):
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
    stacks = {f"{stack}_{name}": size for stack in ("encoder", "decoder") for name, size in sizes.items()}
    config = transformers.AutoConfig.for_model(
        family, d_model=16, vocab_size=50, decoder_vocab_size=50, pad_token_id=1, init_std=0.3, **stacks
    )
    model, read, written = (
        transformers.AutoModel.from_config(config).eval(),
        [5, 9, 7, 2],
        torch.tensor([2, 8, 6]),
    )
    expected = model(torch.tensor([read]), decoder_input_ids=written[None]).last_hidden_state[0]
    decoding = Decoding(model.decoder, encode(model.encoder, [((), [3] * 600), ((), [4, 4]), ((), read)]))
    states = decoding.feed(model.decoder.embed_tokens(written), torch.ones(3, 3).tril().bool(), [2] * 3)
    assert torch.allclose(states, expected, atol=1e-4)


@needs_int8
@pytest.mark.parametrize(("precision", "least", "most"), [("int8", 1e-4, 0.03), ("fp32", 0, 1e-5)])
def test_frozen_layers_stay_near_the_exact_ones_whatever_the_batch(precision, least, most):
    torch.manual_seed(0)
    config = transformers.RobertaConfig(
        vocab_size=50, hidden_size=256, num_hidden_layers=1, num_attention_heads=4, intermediate_size=512
    )
    model, ids = transformers.RobertaModel(config).eval().requires_grad_(False), torch.randint(3, 50, (3, 20))
    # One feature far larger than the rest, as trained models have.
    model.embeddings.LayerNorm.bias[0] = 30
    exact = model(ids[1:]).last_hidden_state
    quantize_for_inference(model, precision, CPU, lambda *_: model(ids[:1]))
    together, alone = model(ids[1:]).last_hidden_state, model(ids[2:]).last_hidden_state
    assert not any(isinstance(each, torch.nn.Linear) for each in model.encoder.modules())
    assert least <= (together - exact).norm() / (exact - exact.mean((0, 1))).norm() < most
    assert torch.allclose(together[1:], alone, atol=1e-3)


def test_an_unknown_precision_is_refused():
    with pytest.raises(InputError, match="the choices are auto, int8, bf16, fp32"):
        choose_precision("fp8", CPU)


@pytest.mark.parametrize("precision", ["auto", "fp32"])
def test_weights_in_half_precision_compute_as_their_fp32_copies_do(precision):
    torch.manual_seed(0)
    config = transformers.RobertaConfig(
        vocab_size=10_000, hidden_size=256, num_hidden_layers=1, num_attention_heads=4, intermediate_size=512
    )
    half, ids = transformers.RobertaModel(config).half(), torch.randint(3, 10_000, (2, 20))
    states = []
    for model in deepcopy(half).float(), half:
        quantize_for_inference(
            model, choose_precision(precision, CPU), CPU, partial(lambda own, *_: own(ids[:1]), model)
        )
        with torch.no_grad():
            states.append(model(ids[1:]).last_hidden_state)
    assert torch.equal(*states)
