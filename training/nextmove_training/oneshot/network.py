"""The payoff net, whose two parts read a game in different ways and so make different mistakes.

One is the article's net, on the cells. The other is an ensemble that reads each action's
behavioural features and corrects the cognitive hierarchy's log-odds of it. In both, every action
passes through the same layers, so they fit any m×n game and relabelling permutes their answer.
"""

from itertools import pairwise

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from nextmove.bundles.bundle import Bundle
from nextmove.bundles.manifest import OneShotEntry
from nextmove.inference.sessions import Feeds
from nextmove.oneshot.features import FEATURES
from nextmove_training.fitting.exporting import to_onnx, widened
from nextmove_training.oneshot.pooling_net import PoolingNet

_INITIAL_GAINS = (0.5, 1.0, 0.1)


class FeatureEnsemble(nn.Module):
    def __init__(self, members: int, width: int) -> None:
        super().__init__()
        self.members = members
        sizes = list(pairwise((len(FEATURES), width, width, 1)))
        self.weights = nn.ParameterList(
            torch.randn(members, inputs, outputs) * gain / inputs**0.5
            for (inputs, outputs), gain in zip(sizes, _INITIAL_GAINS, strict=True)
        )
        self.biases = nn.ParameterList(torch.zeros(members, 1, width) for _ in sizes[:-1])

    def forward(self, features: Tensor, log_prior: Tensor) -> Tensor:
        """Each member's play [members, games, rows]. Each may have its own `features`."""
        hidden = features.expand(self.members, -1, -1, -1).flatten(1, 2)
        for weight, bias in zip(self.weights, self.biases, strict=False):
            hidden = torch.baddbmm(bias, hidden, weight).relu()
        corrections = torch.bmm(hidden, self.weights[-1]).view(-1, *log_prior.shape[:2])
        return (corrections + log_prior[..., 0]).softmax(dim=2)


class PayoffNet(nn.Module):
    def __init__(self, members: int = 8, width: int = 16, kernels: int = 32) -> None:
        super().__init__()
        self.on_features = FeatureEnsemble(members, width)
        self.on_cells = PoolingNet(kernels)

    @torch.no_grad()
    def run(self, feeds: Feeds) -> list[np.ndarray]:
        """What the exported graph gives for these inputs."""
        inputs = {name: torch.from_numpy(array) for name, array in feeds.items()}
        by_features = self.on_features(inputs["features"], inputs["log_prior"]).mean(dim=0)
        return [by_features.numpy(), self.on_cells(inputs["cells"]).softmax(dim=1).numpy()]


class _ForServing(nn.Module):
    """The members side by side in one wide net: a small game pays for operators, not for zeros."""

    def __init__(self, network: PayoffNet) -> None:
        super().__init__()
        first, *later = (weight.detach() for weight in network.on_features.weights)
        joined = [torch.hstack(tuple(first)), *(torch.block_diag(*each) for each in later)]
        self.weights = nn.ParameterList(joined)
        self.biases = nn.ParameterList(b.detach().flatten() for b in network.on_features.biases)
        self.on_cells = network.on_cells

    def forward(self, features: Tensor, log_prior: Tensor, cells: Tensor) -> tuple[Tensor, Tensor]:
        hidden = features
        for weight, bias in zip(self.weights, self.biases, strict=False):
            hidden = (hidden @ weight + bias).relu()
        by_features = (hidden @ self.weights[-1] + log_prior).softmax(dim=1).mean(dim=2)
        return by_features, self.on_cells(cells).softmax(dim=1)


def export_graph(network: PayoffNet) -> bytes:
    """An ONNX graph from what `features.describe` gives to each part's play [games, rows]."""
    inputs = {
        "features": (torch.zeros(4, 3, len(FEATURES)), ("games", "rows")),
        "log_prior": (torch.zeros(4, 3, 1), ("games", "rows")),
        "cells": (torch.zeros(4, 3, 5, 2), ("games", "rows", "cols")),
    }
    return to_onnx(_ForServing(network), inputs, ["by_features", "by_cells"])


def load_network(bundle: Bundle, entry: OneShotEntry) -> PayoffNet:
    """The entry's net, reading this release's features and giving the answers that it gave."""
    weights = safetensors.torch.load(bundle.file(entry, "weights"))
    first = "on_features.weights.0"
    weights[first] = widened(weights[first], 1, entry.features, FEATURES)
    members, _, width = weights[first].shape
    network = PayoffNet(members, width, kernels=len(weights["on_cells.first.bias"]))
    network.load_state_dict(weights)
    return network
