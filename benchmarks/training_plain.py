"""The baseline for training: the paper's network in an ordinary PyTorch loop, one run at a time."""

import torch
from torch import Tensor, nn

from txlib.learning.network import Network


def train(network: Network, inputs: Tensor, labels: Tensor, rate: float, frozen: bool = False) -> None:
    """One epoch at batch 8. With `frozen`, only the head learns."""
    network.train()
    if frozen:
        network.extractor.requires_grad_(False).eval()
    optimiser = torch.optim.Adam([p for p in network.parameters() if p.requires_grad], lr=rate)
    data = torch.utils.data.TensorDataset(inputs, labels)
    for batch, wanted in torch.utils.data.DataLoader(data, batch_size=8, shuffle=True):
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(batch), wanted).backward()
        optimiser.step()
