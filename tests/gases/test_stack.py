"""The hand-derived gradients against autograd, and the equations against hand-worked values."""

import math

import pytest
import torch

from txlib.gases import stack
from txlib.gases.stack import Backpropagation, Layer, Objective

SHAPES = {
    "autoencoder": ([3, 10, 3], ["sigmoid", "tanh"]),
    "squared": ([3, 10, 3, 11, 3, 5], ["sigmoid", "tanh", "sigmoid", "tanh", "sigmoid"]),
    "cross-entropy": ([3, 10, 3, 11, 3, 5], ["sigmoid", "tanh", "sigmoid", "tanh", "softmax"]),
}


def draw(seed):
    return torch.Generator().manual_seed(seed)


def problem(shape, networks=2, cases=17):
    sizes, activations = SHAPES[shape]
    layers = stack.initial(sizes, activations, 1.0, [draw(seed) for seed in range(networks)])
    layers = [Layer(w + 0.1 * torch.randn(w.shape, generator=draw(7)), f) for w, f in layers]
    inputs = 2 * torch.rand(networks, 3, cases, generator=draw(8)) - 1
    labels = torch.randint(5, (networks, cases), generator=draw(9))
    return layers, inputs, inputs if shape == "autoencoder" else torch.eye(5)[labels].mT


def paper_loss(weights, activations, values, targets, objective, noise):
    """Eqs 1-7 for one network, written out for autograd."""
    penalty, rho = 0, objective.activity
    for depth, (both, activation) in enumerate(zip(weights, activations, strict=True)):
        sums = both[:, :-1] @ values + both[:, -1:]
        hidden = activation == "sigmoid" and depth < len(weights) - 1
        if hidden and objective.noise:
            sums = sums + objective.noise * torch.randn(sums.shape, generator=noise)
        values = sums.softmax(0) if activation == "softmax" else getattr(torch, activation)(sums)
        if hidden:
            mean = values.mean(1)
            kl = rho * torch.log(rho / mean) + (1 - rho) * torch.log((1 - rho) / (1 - mean))
            penalty += objective.sparsity * kl.sum()
        penalty += objective.decay / 2 * both[:, :-1].square().sum()
    misfit = -targets * values.log() if activations[-1] == "softmax" else (values - targets).square() / 2
    return misfit.sum(0).mean() + penalty


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("objective", [Objective(), Objective(0.03, 0.4, 0.2, 0.05)])
def test_gradients_are_autograds(shape, objective):
    layers, inputs, targets = problem(shape)
    descent = Backpropagation(layers, inputs, targets, objective)
    descent.compute(draw(1))
    for n in range(2):
        weights = [layer.weights[n].clone().requires_grad_() for layer in layers]
        paper_loss(weights, SHAPES[shape][1], inputs[n], targets[n], objective, draw(1)).backward()
        for ours, theirs in zip(descent.gradients, weights, strict=True):
            torch.testing.assert_close(ours[n], theirs.grad, atol=1e-6, rtol=1e-4)


def test_descent_is_sgd_with_momentum():
    layers, inputs, targets = problem("squared", networks=1)
    objective = Objective(decay=0.01, noise=0.2)
    trained = stack.descend(Backpropagation(layers, inputs, targets, objective), 30, 0.05, 0.9, draw(1))
    weights, noise = [layer.weights[0].clone().requires_grad_() for layer in layers], draw(1)
    optimiser = torch.optim.SGD(weights, lr=0.05, momentum=0.9)
    for _ in range(30):
        optimiser.zero_grad()
        paper_loss(weights, SHAPES["squared"][1], inputs[0], targets[0], objective, noise).backward()
        optimiser.step()
    for layer, theirs in zip(trained.layers, weights, strict=True):
        torch.testing.assert_close(layer.weights[0], theirs.detach(), atol=1e-5, rtol=1e-4)


def test_error_by_hand():
    # One unit with weight 2 and bias -1 gives tanh(1) for the input 1, and tanh(-1) for 0.
    layers = [Layer(torch.tensor([[[2.0, -1.0]]]), "tanh")]
    inputs = torch.tensor([[[1.0, 0.0]]])
    expected = ((math.tanh(1) - 1) ** 2 / 2 + math.tanh(-1) ** 2 / 2) / 2
    assert stack.error(layers, inputs, inputs).item() == pytest.approx(expected, rel=1e-5)


def test_a_dead_unit_leaves_the_gradient_finite():
    layers, inputs, _ = problem("autoencoder")
    layers[0].weights[:, 0, -1], layers[0].weights[:, 1, -1] = -200, 200
    assert Backpropagation(layers, inputs, inputs, Objective(sparsity=1.0)).compute(draw(0)).isfinite().all()
