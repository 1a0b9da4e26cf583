"""Muon for matrices and Adam for the rest, as one optimiser with one state."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import torch

_MOMENTUM = 0.9
_SQUARE_MEMORY = 0.98
_EPSILON = 1e-8
# Each round of this polynomial takes a matrix's singular values nearer to 1 (Jordan et al., 2024).
_POLYNOMIAL = 3.4445, -4.7750, 2.0315
_ROUNDS = 5
# The root mean square of Adam's usual update, so that one learning rate serves both.
_UPDATE_SIZE = 0.2
_MOST_STACKED = 2**20


class Muon(torch.optim.Optimizer):
    """torch's own Muon takes only matrices, and works in bf16, which many processors only emulate."""

    def __init__(self, weights: Iterable[torch.Tensor], weight_decay: float) -> None:
        super().__init__(weights, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weights in _stacks([weight for weight in group["params"] if weight.grad is not None]):
                updates = self._matrix_updates(weights) if weights[0].dim() == 2 else map(self._adam, weights)
                torch._foreach_mul_(weights, 1 - group["lr"] * group["weight_decay"])
                torch._foreach_sub_(weights, list(updates), alpha=group["lr"])

    def _momentum(self, weight: Any) -> torch.Tensor:
        state = self.state[weight]
        if "momentum" not in state:
            state["momentum"] = weight.grad.clone()
        momentum: torch.Tensor = state["momentum"].lerp_(weight.grad, 1 - _MOMENTUM)
        return momentum

    def _matrix_updates(self, weights: list[Any]) -> Iterable[torch.Tensor]:
        momenta = torch.stack([self._momentum(weight) for weight in weights])
        ahead = torch.stack([weight.grad for weight in weights]).lerp_(momenta, _MOMENTUM)
        return _orthogonal(ahead).mul_(_UPDATE_SIZE * max(weights[0].shape) ** 0.5).contiguous()

    def _adam(self, weight: Any) -> torch.Tensor:
        square = weight.grad.square()
        squares: torch.Tensor = self.state[weight].setdefault("squares", square)
        return self._momentum(weight) / (squares.lerp_(square, 1 - _SQUARE_MEMORY).sqrt() + _EPSILON)


def _stacks(weights: list[torch.Tensor]) -> Iterator[list[torch.Tensor]]:
    """Weights of one shape take their step together: a GPU would spend its time starting small products."""
    alike = defaultdict(list)
    for weight in weights:
        alike[weight.shape].append(weight)
    for shape, each in alike.items():
        size = max(_MOST_STACKED // shape.numel(), 1)
        yield from (each[at : at + size] for at in range(0, len(each), size))


def _orthogonal(matrices: torch.Tensor) -> torch.Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    linear, cubic, quintic = _POLYNOMIAL
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + _EPSILON)
    for _ in range(_ROUNDS):
        gram = matrices @ matrices.mT
        matrices = (
            gram.baddbmm(gram, gram, beta=cubic, alpha=quintic).bmm(matrices).add_(matrices, alpha=linear)
        )
    return matrices
