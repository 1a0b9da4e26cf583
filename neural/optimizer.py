"""Muon for matrices and Adam for the rest, as one optimiser with one state."""

from __future__ import annotations

from collections.abc import Iterable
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


class Muon(torch.optim.Optimizer):
    """torch's own Muon takes only matrices, and works in bf16, which many processors only emulate."""

    def __init__(self, weights: Iterable[torch.Tensor], weight_decay: float) -> None:
        super().__init__(weights, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is not None:
                    update = self._update(self.state[weight], weight.grad)
                    weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update, alpha=group["lr"])

    def _update(self, state: dict[str, torch.Tensor], gradient: torch.Tensor) -> torch.Tensor:
        momentum = state.setdefault("momentum", gradient.clone()).lerp_(gradient, 1 - _MOMENTUM)
        if gradient.dim() == 2:
            return _orthogonal(gradient.lerp(momentum, _MOMENTUM)).mul_(
                _UPDATE_SIZE * max(gradient.shape) ** 0.5
            )
        squares = state.setdefault("squares", gradient.square()).lerp_(gradient.square(), 1 - _SQUARE_MEMORY)
        return momentum / (squares.sqrt() + _EPSILON)


def _orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    linear, cubic, quintic = _POLYNOMIAL
    matrix = matrix / (matrix.norm() + _EPSILON)
    for _ in range(_ROUNDS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear
        )
    return matrix
