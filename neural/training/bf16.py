"""A leaner training step in bf16 on a processor. The loss stays the same but for rounding."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from ..runtime.adapters import block_layers


@contextmanager
def lean_bf16(model: torch.nn.Module) -> Iterator[None]:
    """Within it, the model runs only under autocast. It comes out with its frozen weights as they were."""
    backend: Any = torch.backends.cuda
    with ExitStack() as undo:
        # The fused kernel's backward pass is slower than plain products. The switch isn't CUDA's alone.
        undo.enter_context(sdpa_kernel(SDPBackend.MATH))
        undo.callback(
            backend.allow_fp16_bf16_reduction_math_sdp, backend.fp16_bf16_reduction_math_sdp_allowed()
        )
        backend.allow_fp16_bf16_reduction_math_sdp(True)
        # Autocast would round each frozen weight again at every use.
        for layer in block_layers(model).values():
            if not layer.weight.requires_grad:
                undo.callback(setattr, layer, "weight", layer.weight)
                layer.weight = torch.nn.Parameter(layer.weight.bfloat16(), requires_grad=False)
        for module in model.modules():
            if hasattr(module, "lora_A"):
                module.forward = partial(_adapted, module)
                undo.callback(delattr, module, "forward")
        yield


def _adapted(layer: Any, inputs: torch.Tensor) -> torch.Tensor:
    """PEFT's own pass goes through fp32, and over the output three more times."""
    rows = inputs.bfloat16().flatten(0, -2)
    down, up = layer.lora_A.default(rows), layer.lora_B.default.weight.bfloat16()
    outputs: torch.Tensor = layer.base_layer(rows).addmm_(down, up.T, alpha=layer.scaling["default"])
    return outputs.view(*inputs.shape[:-1], -1)
