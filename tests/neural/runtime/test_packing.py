import torch
import transformers

from nspdsl.neural.runtime.packing import encode


def test_many_questions_on_a_passage_are_encoded_as_each_is_alone():
    torch.manual_seed(0)
    sizes = {"encoder_layers": 2, "decoder_layers": 1, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16}
    config = transformers.BartConfig(vocab_size=50, d_model=32, init_std=0.3, **sizes)
    encoder = transformers.BartModel(config).eval().get_encoder()
    passages = [torch.randint(50, (size,)).tolist() for size in (40, 9)]
    inputs = [(passage, torch.randint(50, (5 + at,)).tolist()) for passage in passages for at in range(20)]
    together = encode(encoder, inputs)
    for one, rows in zip(inputs, together.rows, strict=True):
        assert torch.allclose(
            together.states[rows[: sum(map(len, one))]], encode(encoder, [one]).states, atol=1e-4
        )
