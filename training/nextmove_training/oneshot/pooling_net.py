"""The net of "Predicting Human Strategies in Games via Deep Learning", after Hartford et al. 2016.

Four pointwise layers read the two payoff matrices. Between layers, each feature map is pooled
along its rows and along its columns, and the next layer reads those beside the map itself.
"""

from collections.abc import Callable
from typing import Literal

import torch
from torch import Tensor, nn

Pooling = Literal["average", "max"]

_ROWS, _COLS = 1, 2
_POOLS: dict[Pooling, Callable[..., Tensor]] = {"average": torch.mean, "max": torch.amax}
_LOGIT_SCALE = 3.0


class PoolingNet(nn.Module):
    def __init__(self, kernels: int, pooling: Pooling = "average") -> None:
        super().__init__()
        self.pooling = pooling
        self.first = nn.Linear(2, kernels)
        self.middle = nn.ModuleList(_PooledLayer(kernels, pooling) for _ in range(2))
        self.last = nn.Linear(kernels * (1 if pooling == "average" else 2), 1, bias=False)

    def forward(self, cells: Tensor) -> Tensor:
        """The row player's logits [games, rows], for `cells` [games, rows, cols, 2]."""
        maps = self.first(cells).relu()
        for layer in self.middle:
            maps = layer(maps).relu()
        # The last layer's map is averaged along each row. It is linear, so the average can come
        # first, and then a column's pool is the same for every action and a row's mean is no news.
        summary = maps.mean(dim=_COLS)
        if self.pooling == "max":
            summary = torch.cat([summary, maps.amax(dim=_COLS)], dim=2)
        return (summary @ (_LOGIT_SCALE * self.last.weight.T)).squeeze(2)


class _PooledLayer(nn.Module):
    """A pointwise layer on a map and its two pools, with each pool weighed before it is spread."""

    def __init__(self, kernels: int, pooling: Pooling) -> None:
        super().__init__()
        self.pool = _POOLS[pooling]
        whole = nn.Linear(3 * kernels, kernels)
        self.weights = nn.ParameterList(part.clone() for part in whole.weight.detach().T.chunk(3))
        self.bias = whole.bias

    def forward(self, maps: Tensor) -> Tensor:
        of_cell, of_column, of_row = self.weights
        column = self.pool(maps, _ROWS, keepdim=True) @ of_column
        row = self.pool(maps, _COLS, keepdim=True) @ of_row + self.bias
        return maps @ of_cell + column + row
