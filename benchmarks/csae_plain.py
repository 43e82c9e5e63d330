"""The baseline for the CSAE benchmark: one network at a time, with `torch.nn`, autograd and `optim.SGD`."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from txlib.gases.csae import Recipe


class CSAE(nn.Module):
    def __init__(self, width: int, units: int, recipe: Recipe, draw: torch.Generator, noise: torch.Generator):
        super().__init__()
        self.encoder, self.decoder = linear(width, units, recipe, draw), linear(units, width, recipe, draw)
        self.sigma, self.noise = recipe.noise, noise

    def encode(self, values: Tensor) -> Tensor:
        sums = self.encoder(values)
        if self.training:
            sums = sums + self.sigma * torch.randn(sums.T.shape, generator=self.noise).T
        return torch.sigmoid(sums)

    def forward(self, values: Tensor) -> Tensor:
        return torch.tanh(self.decoder(self.encode(values)))


def linear(inputs: int, units: int, recipe: Recipe, draw: torch.Generator) -> nn.Linear:
    layer = nn.Linear(inputs, units)
    nn.init.xavier_uniform_(layer.weight, recipe.scale, draw)
    nn.init.zeros_(layer.bias)
    return layer


def train(model: nn.Module, loss: Callable[[], Tensor], epochs: int, recipe: Recipe) -> None:
    weights, biases = ([p for p in model.parameters() if p.ndim == ndim] for ndim in (2, 1))
    groups: list[dict] = [{"params": weights, "weight_decay": recipe.decay}, {"params": biases}]
    optimiser = torch.optim.SGD(groups, lr=recipe.rate, momentum=recipe.momentum)
    model.train()
    for _ in range(epochs):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
    model.eval()


def pretrain(csae: CSAE, values: Tensor, recipe: Recipe) -> None:
    def loss() -> Tensor:
        code, rho = csae.encode(values), recipe.activity
        mean = code.mean(dim=0)
        kl = rho * torch.log(rho / mean) + (1 - rho) * torch.log((1 - rho) / (1 - mean))
        misfit = nn.functional.mse_loss(torch.tanh(csae.decoder(code)), values, reduction="sum")
        return misfit / (2 * len(values)) + recipe.sparsity * kl.sum()

    train(csae, loss, recipe.pretraining, recipe)


def fit(inputs: Tensor, labels: Tensor, recipe: Recipe, seed: int) -> nn.Module:
    """The paper's network with a cross-entropy head, from the random numbers that txlib would draw."""
    draw, noise = (torch.Generator().manual_seed(s) for s in (2 * seed, 2 * recipe.noise_seed + 1))
    network, values = nn.Sequential(), inputs
    for units in recipe.hidden:
        csae = CSAE(values.shape[1], units, recipe, draw, noise)
        pretrain(csae, values, recipe)
        network.append(csae)
        values = csae(values).detach()
    network.append(linear(values.shape[1], int(labels.max()) + 1, recipe, draw))
    train(network, lambda: nn.functional.cross_entropy(network(inputs), labels), recipe.epochs, recipe)
    return network
