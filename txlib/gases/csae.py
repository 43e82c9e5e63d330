"""The continuous sparse autoencoder of Wang et al., and the deep belief network built from two of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from txlib.gases import stack
from txlib.gases.features import Floats
from txlib.gases.stack import Backpropagation, Layer, Objective, Trained

# Networks trained at once: enough to spread the cost of calling PyTorch, few enough to stay in cache.
STACK_SIZE = 150

Chain = Literal["reconstruction", "code"]
Loss = Literal["squared", "cross-entropy"]


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a fit, but for its cases and its first weights.

    The first six defaults are the paper's. It does not give the others: `noise` (σ), `sparsity` (β),
    `decay` (λ), the `scale` of the first weights, the `loss` of the classifier and the length of
    pre-training. With no noise a CSAE is a sparse autoencoder; with no sparsity either, a plain one;
    with no pre-training as well, the network is the paper's "BP".
    `chain` says what an autoencoder hands to the next: its reconstruction, or as is usual its code.
    """

    hidden: tuple[int, ...] = (10, 11)
    chain: Chain = "reconstruction"
    epochs: int = 1000
    rate: float = 0.05
    momentum: float = 0.9
    activity: float = 0.01
    noise: float = 0.1
    sparsity: float = 0.01
    decay: float = 1e-4
    scale: float = 3.0
    loss: Loss = "cross-entropy"
    pretraining: int = 1000
    noise_seed: int = 0

    def __post_init__(self) -> None:
        for name, known in (("chain", get_args(Chain)), ("loss", get_args(Loss))):
            if getattr(self, name) not in known:
                raise ValueError(f"{name} must be one of {known}, not {getattr(self, name)!r}.")


def stacked(tables: Sequence[NDArray]) -> Tensor:
    """Tables of (cases, columns) as one tensor of (networks, columns, cases)."""
    return torch.tensor(np.stack(tables), dtype=torch.get_default_dtype()).mT.contiguous()


def outputs(layers: Sequence[Layer], table: Floats) -> Floats:
    """What the first network of a stack gives for a table of (cases, columns)."""
    inputs = torch.tensor(np.ascontiguousarray(table.T), dtype=torch.float64)[None]
    return stack.forward([Layer(w[:1].double(), f) for w, f in layers], inputs)[0].T.numpy(force=True)


def autoencoders(inputs: Tensor, recipe: Recipe, seeds: Sequence[int]) -> Trained:
    """For each seed an autoencoder with the recipe's first hidden size, trained to rebuild its inputs."""
    return _autoencoders(inputs, recipe.hidden[0], recipe, _generators(seeds), _noise(recipe))


def networks(inputs: Tensor, targets: Tensor, recipe: Recipe, seeds: Sequence[int]) -> Trained:
    """For each seed a classifier: pre-train autoencoders in turn, add a head, then fine-tune every weight."""
    draws, noise = _generators(seeds), _noise(recipe)
    layers: list[Layer] = []
    values = inputs
    for units in recipe.hidden:
        encoder, decoder = _autoencoders(values, units, recipe, draws, noise).layers
        kept = [encoder, decoder] if recipe.chain == "reconstruction" else [encoder]
        layers += kept
        values = stack.forward(kept, values)
    head: stack.Activation = "sigmoid" if recipe.loss == "squared" else "softmax"
    layers += stack.initial([values.shape[1], targets.shape[1]], [head], recipe.scale, draws)
    descent = Backpropagation(layers, inputs, targets, Objective(recipe.decay, recipe.noise))
    return stack.descend(descent, recipe.epochs, recipe.rate, recipe.momentum, noise)


def fit_many(
    tables: Sequence[Floats], targets: Sequence[NDArray], recipe: Recipe, seeds: Sequence[int]
) -> list[Trained]:
    """One classifier for each table and its one-hot targets. Tables of one length are trained together."""
    by_length = defaultdict(list)
    for index, table in enumerate(tables):
        by_length[len(table)].append(index)
    fits = {}
    for indices in by_length.values():
        for chunk in np.array_split(indices, -(-len(indices) // STACK_SIZE)):
            inputs, wanted = (stacked([source[i] for i in chunk]) for source in (tables, targets))
            layers, errors = networks(inputs, wanted, recipe, [seeds[i] for i in chunk])
            for place, index in enumerate(chunk):
                one = slice(place, place + 1)
                fits[index] = Trained([Layer(w[one], f) for w, f in layers], errors[one])
    return [fits[index] for index in range(len(tables))]


def _autoencoders(
    inputs: Tensor, units: int, recipe: Recipe, draws: list[torch.Generator], noise: torch.Generator
) -> Trained:
    width = inputs.shape[1]
    layers = stack.initial([width, units, width], ["sigmoid", "tanh"], recipe.scale, draws)
    objective = Objective(recipe.decay, recipe.noise, recipe.sparsity, recipe.activity)
    descent = Backpropagation(layers, inputs, inputs, objective)
    return stack.descend(descent, recipe.pretraining, recipe.rate, recipe.momentum, noise)


def _generators(seeds: Sequence[int]) -> list[torch.Generator]:
    # Even seeds draw weights and odd ones noise, so that the two never share a stream.
    return [torch.Generator(torch.get_default_device()).manual_seed(2 * seed) for seed in seeds]


def _noise(recipe: Recipe) -> torch.Generator:
    return torch.Generator(torch.get_default_device()).manual_seed(2 * recipe.noise_seed + 1)
