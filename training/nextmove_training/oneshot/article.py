"""The net of "Predicting Human Strategies in Games via Deep Learning", after Hartford et al. 2016.

Four pointwise layers read the two payoff matrices. Between layers, each feature map is pooled
along its rows and its columns, and the pooled maps are appended to it. The article names neither
its loss nor its optimiser: this uses log loss and Adam.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from nextmove.oneshot.hierarchy import views_of
from nextmove_training.oneshot.observations import Observation
from nextmove_training.oneshot.scores import Predictions

Pooling = Literal["average", "max"]

_BATCH = 40


class PoolingNet(nn.Module):
    def __init__(self, kernels: int, pooling: Pooling) -> None:
        super().__init__()
        self.pool = torch.mean if pooling == "average" else torch.amax
        self.first = nn.Linear(2, kernels)
        self.later = nn.ModuleList(nn.Linear(3 * kernels, width) for width in (kernels, kernels, 1))

    def forward(self, payoffs: Tensor) -> Tensor:
        """The row player's logits [games, rows], for `payoffs` [games, rows, cols, 2]."""
        maps = self.first(payoffs)
        for layer in self.later:
            maps = maps.relu()
            pooled = (self.pool(maps, axis, keepdim=True).expand_as(maps) for axis in (1, 2))
            maps = layer(torch.cat([maps, *pooled], dim=3))
        return maps.sum(dim=(2, 3))

    @torch.no_grad()
    def predict(self, observations: Sequence[Observation]) -> Predictions:
        return list(self(_inputs(observations)).softmax(dim=1).double().numpy())


def train_pooling_net(
    observations: Sequence[Observation], kernels: int, pooling: Pooling, epochs: int, seed: int = 0
) -> Iterator[PoolingNet]:
    """The net after each epoch on `observations`, which share one shape."""
    torch.manual_seed(seed)
    network, inputs = PoolingNet(kernels, pooling), _inputs(observations)
    observed = torch.tensor(np.array([each.frequencies for each in observations])).float()
    optimiser = torch.optim.Adam(network.parameters(), min(0.02, 0.3 / kernels), fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, epochs)
    for _ in range(epochs):
        for batch in torch.randperm(len(inputs)).split(_BATCH):
            optimiser.zero_grad()
            nn.functional.cross_entropy(network(inputs[batch]), observed[batch]).backward()
            optimiser.step()
        schedule.step()
        yield network


def _inputs(observations: Sequence[Observation]) -> Tensor:
    on_unit_scale = np.array([views_of(each.payoffs)[0] for each in observations])
    return torch.from_numpy(4 * on_unit_scale - 2).float().movedim(1, 3)
