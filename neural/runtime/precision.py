"""Quantizes and packs a trained model for the fastest arithmetic that the device has."""

import weakref
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import NamedTuple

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


class Rounded(NamedTuple):
    """A linear layer in int8. Each row's weights are `levels` of its step. `features` are its inputs'."""

    levels: torch.Tensor
    steps: torch.Tensor
    bias: torch.Tensor
    features: torch.Tensor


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
    layers: torch.nn.Module,
    precision: str,
    device: torch.device,
    calibrate: Callable[[str, str], object],
    known: Mapping[str, Rounded] | None = None,
) -> Mapping[str, Rounded]:
    """Move the model, and swap its blocks' wide linear layers for faster ones that can't be trained.

    `calibrate` runs the model on two texts, to show which of each layer's inputs are large. Weights may
    come in half precision, and then are never all in fp32 at once. Gives the layers that are now in int8.
    With those `known` from an earlier call, their exact weights aren't read.
    """
    layers.eval()
    if precision == "bf16" or not _has_packed_kernels(device):
        layers.to(device, torch.float32)
        return {}
    _widen(layers, {*_wide(block_layers(layers)).values()})
    rounded = dict(known or {})
    if precision == "int8" and not known:
        for name, each in rounded_layers(block_layers(layers), partial(calibrate, *_SAMPLE)):
            # The exact weights are freed at once.
            layers.set_submodule(name, torch.nn.Identity())
            rounded[name] = each
    wide = {name: layer for name, layer in _wide(block_layers(layers)).items() if name not in rounded}
    while wide:
        name, layer = wide.popitem()
        layers.set_submodule(name, _PackedLinear(layer))
    # One weight that still lies in the mapped file keeps all that was read of it in memory.
    for weight in () if known else layers.parameters():
        weight.data = weight.data.clone() if weight.dtype is torch.float32 else weight.data
    for name, faster in int8_layers(rounded):
        layers.set_submodule(name, faster)
    return rounded


def _widen(model: torch.nn.Module, replaced: Collection[torch.nn.Module]) -> None:
    """To fp32, but for the layers that will be replaced, and the vocabulary, of which few rows are read."""
    for module in model.modules():
        if isinstance(module, torch.nn.Embedding) and module.num_embeddings >= _LEAST_VOCABULARY:
            module.register_forward_hook(lambda _module, _ids, vectors: vectors.float())
        elif module not in replaced:
            for weight in module.parameters(recurse=False):
                weight.data = weight.data.float()


def rounded_layers(
    layers: dict[str, torch.nn.Linear], calibrate: Callable[[], object]
) -> Iterator[tuple[str, Rounded]]:
    """Each wide layer that `calibrate` runs. They come one by one, so that the old ones can be freed."""
    layers = _wide(layers)
    for name, sample in _inputs_of(layers, calibrate).items() if layers else ():
        layer = layers.pop(name)
        features = _features(sample, layer.in_features > layer.out_features)
        yield name, _rounded(layer.weight.detach().float(), _bias_of(layer), features)


def int8_layers(rounded: Mapping[str, Rounded]) -> Iterator[tuple[str, torch.nn.Module]]:
    # Layers that read one tensor, as a query, a key and a value do, round it once.
    rounders: dict[bytes, _Rounder] = {}
    for name, each in rounded.items():
        yield (
            name,
            _Int8Linear(each, rounders.setdefault(each.features.numpy().tobytes(), _Rounder(each.features))),
        )


def int8_transposed(layer: torch.nn.Linear) -> torch.nn.Module:
    """Takes the gradient of the layer's outputs to that of its inputs."""
    features = _features(torch.tensor([[1.0], [-1.0]]).expand(2, layer.out_features), False)
    weight = layer.weight.detach().T.contiguous()
    return _Int8Linear(_rounded(weight, torch.zeros(layer.in_features), features), _Rounder(features))


def _features(sample: torch.Tensor, is_wide: bool) -> torch.Tensor:
    """Each input's mean, its centre, its size, and its level at the centre."""
    sample = sample.flatten(0, -2)
    mean = sample.mean(0)
    if is_wide and (floor := sample.min().item()) > _LOWEST_ACTIVATION:
        return torch.stack([mean, *(torch.full_like(mean, each) for each in (floor, 1, 0))])
    spread = (sample - mean).abs().amax(0)
    size = spread.clamp(min=spread.median().item() + _TINY) ** _SMOOTHING
    return torch.stack([mean, mean, size, torch.full_like(mean, 128)])


def _rounded(exact: torch.Tensor, bias: torch.Tensor, features: torch.Tensor) -> Rounded:
    mean, centre, size, _ = features
    weight = exact * size
    steps = torch.maximum(weight.amax(1), -weight.amin(1)).clamp_(min=_TINY) / _WEIGHT_LEVELS
    weight.div_(steps[:, None]).round_()
    # The average token comes out as it did before the weights were rounded.
    usual = steps * (weight @ ((mean - centre) / size))
    return Rounded(weight.to(torch.int8), steps, bias + exact @ mean - usual, features)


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

    def __init__(self, features: torch.Tensor) -> None:
        _, centre, size, zero = features
        self.zero = int(zero[0])
        self._has_floor, self.levels = not self.zero, 255 - self.zero
        self._shift, self._scale, self._rounding = -centre / size, 1 / size, _ROUNDING + zero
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
    def __init__(self, rounded: Rounded, rounder: _Rounder) -> None:
        super().__init__()
        # Copies, which let go of a mapped file.
        self._bias, steps, self._rounder = rounded.bias.clone(), rounded.steps.clone(), rounder
        packed = torch.ops.onednn.qlinear_prepack(rounded.levels, None)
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
