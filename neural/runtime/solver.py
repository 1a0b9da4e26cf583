"""Fits a few weights outright, on all their rows at once."""

from collections.abc import Callable, Sequence

import torch


def minimize(loss: Callable[[], torch.Tensor], weights: Sequence[torch.Tensor], steps: int) -> None:
    solver = torch.optim.LBFGS(weights, max_iter=steps, line_search_fn="strong_wolfe")

    def with_gradients() -> torch.Tensor:
        solver.zero_grad()
        total = loss()
        torch.autograd.backward(total)
        return total

    solver.step(with_gradients)  # type: ignore[no-untyped-call]
