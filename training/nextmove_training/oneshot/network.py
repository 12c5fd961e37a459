"""The payoff net, whose parts read a game in different ways and so make different mistakes.

One is the article's net, on the cells. The others are ensembles that read each action's
behavioural features and correct the cognitive hierarchy's log-odds of it: a flexible one, and a
cautious one for sizes with little data. In all, every action passes through the same layers, so
they fit any m×n game and relabelling permutes their answer.
"""

from itertools import pairwise

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from nextmove.bundles.bundle import Bundle
from nextmove.bundles.manifest import OneShotEntry, SizeClass
from nextmove.inference.sessions import Feeds
from nextmove.oneshot.features import FEATURES
from nextmove_training.fitting.exporting import to_onnx, widened
from nextmove_training.oneshot.pooling_net import PoolingNet

_INITIAL_GAINS = (0.5, 1.0, 0.1)
_OUTPUTS = ("by_features", "by_cells", "by_cautious")

Extent = tuple[int, int]
"""An ensemble's members, and the width of each."""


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

    def forward(
        self,
        features: Tensor,
        log_prior: Tensor,
        roles: Tensor,
        kept: Tensor | float = 1.0,
        shift: Tensor | float = 0.0,
    ) -> Tensor:
        """Each member's play [members, actions], where `roles` says which actions are rivals.

        In training, `kept` scales each member's features and `shift` moves its first layer.
        """
        first, second, last = self.weights
        # With the actions last, the first layer of every member is one product.
        hidden = ((first * kept).mT.flatten(0, 1) @ features.T).unflatten(0, (self.members, -1))
        hidden = (hidden + self.biases[0].mT + shift).relu()
        hidden = torch.baddbmm(self.biases[1].mT, second.mT, hidden).relu()
        odds = (torch.bmm(last.mT, hidden)[:, 0] + log_prior).T.double().exp()
        totals = torch.zeros_like(odds).index_add(0, roles, odds)
        return (odds / totals.index_select(0, roles)).T.float()


class PayoffNet(nn.Module):
    def __init__(
        self, flexible: Extent = (8, 20), cautious: Extent | None = (4, 8), kernels: int = 32
    ) -> None:
        """The nets of format 1 have no `cautious` ensemble."""
        super().__init__()
        self.on_features = FeatureEnsemble(*flexible)
        self.on_cells = PoolingNet(kernels)
        self.cautious = FeatureEnsemble(*cautious) if cautious else None

    @property
    def ensembles(self) -> list[FeatureEnsemble]:
        return [self.on_features, *([self.cautious] if self.cautious else [])]

    @torch.no_grad()
    def run(self, feeds: Feeds) -> list[np.ndarray]:
        """What the exported graph gives for these inputs."""
        inputs = {name: torch.from_numpy(array) for name, array in feeds.items()}
        games, rows, _ = inputs["features"].shape
        roles = torch.arange(games).repeat_interleave(rows)
        actions = inputs["features"].flatten(0, 1), inputs["log_prior"].flatten(), roles
        flexible, *others = (
            each(*actions).mean(dim=0).view(games, rows) for each in self.ensembles
        )
        by_cells = self.on_cells(inputs["cells"]).softmax(dim=1)
        return [play.numpy() for play in (flexible, by_cells, *others)]


class _ForServing(nn.Module):
    """The members side by side in one wide net: a small game pays for operators, not for zeros."""

    def __init__(self, network: PayoffNet) -> None:
        super().__init__()
        ensembles = network.ensembles
        first, *later = (
            [member for weight in layer for member in weight.detach()]
            for layer in zip(*(each.weights for each in ensembles), strict=True)
        )
        self.weights = nn.ParameterList(
            [torch.hstack(first), *(torch.block_diag(*e) for e in later)]
        )
        self.biases = nn.ParameterList(
            torch.cat([bias.detach().flatten() for bias in layer])
            for layer in zip(*(each.biases for each in ensembles), strict=True)
        )
        self.members = [each.members for each in ensembles]
        self.on_cells = network.on_cells

    def forward(self, features: Tensor, log_prior: Tensor, cells: Tensor) -> tuple[Tensor, ...]:
        hidden = features
        for weight, bias in zip(self.weights, self.biases, strict=False):
            hidden = (hidden @ weight + bias).relu()
        play = (hidden @ self.weights[-1] + log_prior).softmax(dim=1)
        flexible, *others = (each.mean(dim=2) for each in play.split(self.members, dim=2))
        return flexible, self.on_cells(cells).softmax(dim=1), *others


def export_graph(network: PayoffNet) -> bytes:
    """An ONNX graph from what `features.describe` gives to each part's play [games, rows]."""
    inputs = {
        "features": (torch.zeros(4, 3, len(FEATURES)), ("games", "rows")),
        "log_prior": (torch.zeros(4, 3, 1), ("games", "rows")),
        "cells": (torch.zeros(4, 3, 5, 2), ("games", "rows", "cols")),
    }
    return to_onnx(_ForServing(network), inputs, _OUTPUTS[: len(network.ensembles) + 1])


def load_network(bundle: Bundle, entry: OneShotEntry, size: SizeClass) -> PayoffNet:
    """The net for `size`, reading this release's features and giving the answers that it gave."""
    weights = safetensors.torch.load(bundle.file(entry, size.role("weights")))

    def extent(part: str) -> Extent:
        first = f"{part}.weights.0"
        weights[first] = widened(weights[first], 1, entry.features, FEATURES)
        return weights[first].shape[0], weights[first].shape[2]

    cautious = extent("cautious") if "cautious.weights.0" in weights else None
    network = PayoffNet(extent("on_features"), cautious, len(weights["on_cells.first.bias"]))
    network.load_state_dict(weights)
    return network
