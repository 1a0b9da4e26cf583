"""Our int8 layers beside torchao's, in BART's own encoder."""

from copy import deepcopy
from functools import partial

import torch
from torchao.quantization import Int8DynamicActivationInt8WeightConfig, quantize_
from transformers import AutoModel

from nspdsl.cli.heap import keep_freed_memory
from nspdsl.neural.runtime.precision import quantize_for_inference
from nspdsl.neural.runtime.pretrained import Pretrained
from nspdsl.settings import DecoderSettings

from .inputs import of_length
from .timing import race


@torch.no_grad()
def measure(rounds: int) -> None:
    keep_freed_memory()
    base = Pretrained(DecoderSettings().base_model)
    tokenizer, exact = base.tokenizer(), base.model(AutoModel, base.config()).encoder

    def encode(encoder: torch.nn.Module, text: str, _round: object = None) -> torch.Tensor:
        return encoder(tokenizer(text, return_tensors="pt").input_ids).last_hidden_state

    ours, theirs = deepcopy(exact), deepcopy(exact)
    quantize_for_inference(ours, "int8", torch.device("cpu"), partial(encode, ours))
    # Not compiled, which would slow each start and need a C++ compiler.
    quantize_(theirs, Int8DynamicActivationInt8WeightConfig())
    encoders = {"nspdsl, int8": ours, "torchao, int8": theirs, "torch, fp32": exact}
    for length in 50, 350:
        text = of_length(length, 1, lambda text: len(tokenizer.tokenize(text)))[0][0].passage
        *rounded, states = (encode(encoder, text) for encoder in encoders.values())
        errors = " and ".join(f"{(each - states).norm() / states.norm():.1%}" for each in rounded)
        sides = {name: partial(encode, encoder, text) for name, encoder in encoders.items()}
        race(f"{states.shape[1]} tokens (the encodings are off by {errors})", sides, rounds)
