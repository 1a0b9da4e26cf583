"""Quantizes and packs a trained model for the fastest arithmetic that the device has."""

import weakref
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial

import torch

from nspdsl.errors import InputError

from .adapters import block_layers
from .pretrained import has_fast_bf16
from .process import without_replanning

PRECISIONS = "auto", "int8", "bf16", "fp32"

# In a narrower layer, the work around the product costs more than any kernel saves.
_LEAST_WIDTH = 256
# Without VNNI, pairs of 8-bit products are summed in 16 bits, which 7-bit weights can't overflow.
_WEIGHT_LEVELS = 63
# Adding this to a float leaves its nearest whole number in the lowest byte.
_ROUNDING = 1.5 * 2**23
_LOWEST_ACTIVATION = -0.3
_SMOOTHING = 0.3
_TINY = 1e-8
_USUAL_ROWS = 64
_LEAST_VOCABULARY = 10_000
_SAMPLE = (
    "On 3 May 1942, the mill in Leeds had 1,250 workers, and 12.5% of them left. Ann paid $40 for six boxes.",
    "How many more workers stayed than left, if 17 came back?",
)


def choose_precision(name: str, device: torch.device) -> str:
    """For "auto": int8 on an x86 processor, bf16 on a GPU that has it, and else fp32."""
    if name not in PRECISIONS:
        raise InputError(f"unknown precision {name!r}: the choices are {', '.join(PRECISIONS)}")
    if name == "auto":
        return "int8" if _has_packed_kernels(device) else "bf16" if has_fast_bf16(device) else "fp32"
    if name == "int8" and not _has_packed_kernels(device):
        raise InputError("int8 needs an x86 processor with AVX2: choose auto instead")
    return name


@contextmanager
def computing_in(precision: str, device: torch.device) -> Iterator[None]:
    rounding = torch.autocast(device.type, torch.bfloat16) if precision == "bf16" else nullcontext()
    with rounding, without_replanning(device):
        yield


def quantize_for_inference(
    layers: torch.nn.Module, precision: str, device: torch.device, calibrate: Callable[[str, str], object]
) -> None:
    """Move the model, and swap its blocks' wide linear layers for faster ones that can't be trained.

    `calibrate` runs the model on two texts, to show which of each layer's inputs are large. Weights may
    come in half precision, and then are never all in fp32 at once.
    """
    layers.eval()
    if precision == "bf16" or not _has_packed_kernels(device):
        layers.to(device, torch.float32)
        return
    _widen(layers, {*_wide(block_layers(layers)).values()})
    if precision == "int8":
        for name, faster in int8_layers(block_layers(layers), partial(calibrate, *_SAMPLE)):
            layers.set_submodule(name, faster)
    wide = _wide(block_layers(layers))
    while wide:
        name, layer = wide.popitem()
        layers.set_submodule(name, _PackedLinear(layer))
    # One weight that still lies in the mapped file keeps all that was read of it in memory.
    for weight in layers.parameters():
        weight.data = weight.data.clone() if weight.dtype is torch.float32 else weight.data


def _widen(model: torch.nn.Module, replaced: Collection[torch.nn.Module]) -> None:
    """To fp32, but for the layers that will be replaced, and the vocabulary, of which few rows are read."""
    for module in model.modules():
        if isinstance(module, torch.nn.Embedding) and module.num_embeddings >= _LEAST_VOCABULARY:
            module.register_forward_hook(lambda _module, _ids, vectors: vectors.float())
        elif module not in replaced:
            for weight in module.parameters(recurse=False):
                weight.data = weight.data.float()


def int8_layers(
    layers: dict[str, torch.nn.Linear], calibrate: Callable[[], object]
) -> Iterator[tuple[str, torch.nn.Module]]:
    """For each wide layer that `calibrate` runs. They come one by one, so that the old ones can be freed."""
    layers = _wide(layers)
    seen = _inputs_of(layers, calibrate) if layers else {}
    # Layers that read one tensor, as a query, a key and a value do, round it once.
    rounders: dict[int, _Rounder] = {}
    for name, sample in seen.items():
        layer = layers.pop(name)
        if id(sample) not in rounders:
            rounders[id(sample)] = _Rounder(sample, layer.in_features > layer.out_features)
        yield name, _Int8Linear(layer.weight.detach().float(), _bias_of(layer), rounders[id(sample)])


def int8_transposed(layer: torch.nn.Linear) -> torch.nn.Module:
    """Takes the gradient of the layer's outputs to that of its inputs."""
    even = torch.tensor([[1.0], [-1.0]]).expand(2, layer.out_features)
    weight = layer.weight.detach().T.contiguous()
    return _Int8Linear(weight, torch.zeros(layer.in_features), _Rounder(even, False))


def _wide(layers: dict[str, torch.nn.Linear]) -> dict[str, torch.nn.Linear]:
    return {name: layer for name, layer in layers.items() if layer.in_features >= _LEAST_WIDTH}


class _PackedLinear(torch.nn.Module):
    """The weights are laid out for the kernel once, and not in every product."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach().float(), _USUAL_ROWS)
        self._bias = _bias_of(layer)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        outputs: torch.Tensor = torch.ops.mkldnn._linear_pointwise.default(
            inputs.float(), self._weight, self._bias, "none", [], ""
        )
        return outputs


class _Rounder:
    """Rounds each token on a scale of its own, so that no answer depends on the rest of its batch.

    A few of a transformer's features are twenty times the rest, and would leave them a handful of levels. So
    the weights take over each feature's mean and part of its size (Xiao et al., 2023). What follows the
    activation is too sparse for a sample to size, but has a floor, so it needs no negative levels.
    """

    def __init__(self, sample: torch.Tensor, is_wide: bool) -> None:
        sample = sample.flatten(0, -2)
        self.mean = sample.mean(0)
        self._has_floor = is_wide and sample.min().item() > _LOWEST_ACTIVATION
        if self._has_floor:
            self.centre = torch.full_like(self.mean, sample.min().item())
            self.size, self.zero, self.levels = torch.ones_like(self.mean), 0, 255
        else:
            spread = (sample - self.mean).abs().amax(0)
            self.size = spread.clamp(min=spread.median().item() + _TINY) ** _SMOOTHING
            self.centre, self.zero, self.levels = self.mean, 128, 127
        self._shift, self._scale = -self.centre / self.size, 1 / self.size
        self._rounding = torch.full_like(self.mean, _ROUNDING + self.zero)
        self._last: tuple[Callable[[], object], tuple[torch.Tensor, ...]] = lambda: None, ()

    def __call__(self, inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """The bytes, and for each token the value of the top level."""
        source, rounded = self._last
        if source() is not inputs:
            even = torch.addcmul(self._shift, inputs, self._scale)
            top = (even.relu_() if self._has_floor else even.abs()).amax(-1, keepdim=True)
            torch.addcdiv(self._rounding, even, top, value=self.levels, out=even)
            rounded = even.view(torch.int32).to(torch.uint8), top
            self._last = weakref.ref(inputs), rounded
        return rounded


class _Int8Linear(torch.nn.Module):
    def __init__(self, exact: torch.Tensor, bias: torch.Tensor, rounder: _Rounder) -> None:
        super().__init__()
        weight = exact * rounder.size
        steps = torch.maximum(weight.amax(1), -weight.amin(1)).clamp_(min=_TINY) / _WEIGHT_LEVELS
        weight.div_(steps[:, None]).round_()
        # The average token comes out as it did before the weights were rounded.
        usual = steps * (weight @ ((rounder.mean - rounder.centre) / rounder.size))
        self._bias, self._rounder = bias + exact @ rounder.mean - usual, rounder
        packed = torch.ops.onednn.qlinear_prepack(weight.to(torch.int8), None)
        weights = packed, steps, torch.zeros(len(steps), dtype=torch.long), None
        self._arguments: tuple[object, ...]
        self._arguments = 1 / rounder.levels, rounder.zero, *weights, 1.0, 0, torch.float32, "none", [], ""

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        levels, top = self._rounder(inputs)
        products: torch.Tensor = torch.ops.onednn.qlinear_pointwise.default(levels, *self._arguments)
        return torch.addcmul(self._bias, products, top, out=products)


def _inputs_of(
    layers: dict[str, torch.nn.Linear], calibrate: Callable[[], object]
) -> dict[str, torch.Tensor]:
    seen: dict[str, torch.Tensor] = {}

    def noting(name: str, inputs: torch.Tensor) -> torch.Tensor:
        seen[name], layer = inputs, layers[name]
        return torch.nn.functional.linear(inputs, layer.weight.float(), _bias_of(layer))

    for name, layer in layers.items():
        vars(layer)["forward"] = partial(noting, name)
    with torch.no_grad():
        calibrate()
    for layer in layers.values():
        del layer.forward
    return seen


def _bias_of(layer: torch.nn.Linear) -> torch.Tensor:
    return (
        torch.zeros(layer.out_features)
        if layer.bias is None
        else layer.bias.detach().to(torch.float32, copy=True)
    )


def _has_packed_kernels(device: torch.device) -> bool:
    is_x86 = bool(torch.cpu.get_capabilities().get("avx2"))
    return device.type == "cpu" and is_x86 and torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]
