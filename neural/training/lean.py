"""Leaner training steps, in bf16 or in a processor's int8. The loss stays the same but for rounding."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from ..runtime.adapters import block_layers
from ..runtime.precision import int8_layers, int8_transposed, rounded_layers

_Forward = Callable[[torch.Tensor], torch.Tensor]


@contextmanager
def lean_bf16(model: torch.nn.Module) -> Iterator[None]:
    """Within it, the model runs only under autocast. It comes out with its frozen weights as they were."""
    backend: Any = torch.backends.cuda
    with ExitStack() as undo:
        if next(model.parameters()).is_cpu:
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
        _replace(_adapters(model, torch.bfloat16), undo)
        yield


def int8_products(model: torch.nn.Module, sample: object) -> dict[torch.nn.Module, _Forward]:
    """For each frozen layer, a pass that multiplies in int8 both forward and back."""
    frozen = {name: each for name, each in block_layers(model).items() if not each.weight.requires_grad}
    model.eval()
    rounded = dict(int8_layers(dict(rounded_layers(frozen, partial(model, sample)))))
    model.train()
    return {
        frozen[name]: partial(_Product.apply, layer, int8_transposed(frozen[name]))
        for name, layer in rounded.items()
    }


@contextmanager
def in_int8(model: torch.nn.Module, products: Mapping[torch.nn.Module, _Forward]) -> Iterator[None]:
    with ExitStack() as undo:
        _replace({**products, **_adapters(model, torch.float32)}, undo)
        yield


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, layer: _Forward, transposed: _Forward, inputs: torch.Tensor) -> torch.Tensor:
        ctx.transposed = transposed
        return layer(inputs)

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> Any:
        return None, None, ctx.transposed(gradients[0].contiguous())


def _replace(passes: Mapping[torch.nn.Module, _Forward], undo: ExitStack) -> None:
    for module, forward in passes.items():
        module.forward = forward
        undo.callback(delattr, module, "forward")


def _adapters(model: torch.nn.Module, dtype: torch.dtype) -> dict[torch.nn.Module, _Forward]:
    return {each: partial(_adapted, each, dtype) for each in model.modules() if hasattr(each, "lora_A")}


def _adapted(layer: Any, dtype: torch.dtype, inputs: torch.Tensor) -> torch.Tensor:
    """PEFT's own pass goes through fp32, and over the output three more times."""
    rows = inputs.to(dtype).flatten(0, -2)
    down, up = layer.lora_A.default(rows), layer.lora_B.default.weight.to(dtype)
    outputs: torch.Tensor = layer.base_layer(rows).addmm_(down, up.T, alpha=layer.scaling["default"])
    return outputs.view(*inputs.shape[:-1], -1)
