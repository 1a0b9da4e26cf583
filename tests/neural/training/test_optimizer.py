import pytest
import torch

from nspdsl.neural.training.optimizer import Muon

SHAPES = [(4, 12), (12, 4), (4, 12), (7,), (4, 12), (7,), (5, 5)]


def stepped(weights, gradients):
    weights = [torch.nn.Parameter(each.clone()) for each in weights]
    optimizer = Muon(weights, weight_decay=0.1)
    optimizer.param_groups[0]["lr"] = 0.1
    for step in gradients:
        for weight, gradient in zip(weights, step, strict=True):
            weight.grad = gradient.clone()
        optimizer.step()
    return [each.detach() for each in weights]


def test_a_weights_step_does_not_depend_on_the_others():
    torch.manual_seed(0)
    weights, *gradients = (
        [torch.randn(shape) * 3**index for index, shape in enumerate(SHAPES)] for _ in range(4)
    )
    for index, together in enumerate(stepped(weights, gradients)):
        (alone,) = stepped([weights[index]], [[step[index]] for step in gradients])
        torch.testing.assert_close(together, alone)


@pytest.mark.parametrize("shape", [(4, 36), (36, 4)])
def test_a_matrix_moves_against_its_gradient_about_as_far_in_every_direction(shape):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    gradient = left * torch.tensor([20, 5, 2, 1]) @ right
    (moved,) = stepped([torch.zeros(shape)], [[gradient]])
    assert (left.T @ moved @ right.T).diag().tolist() == pytest.approx([-0.1 * 0.2 * 6] * 4, rel=0.35)
