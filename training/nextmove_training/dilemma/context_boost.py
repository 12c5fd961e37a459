"""A short cut by which training learns the effects of time, balance and neighbours.

In one log these vary little around a large mean, and their weights would still be near zero when
the rest began to overfit. So the first layer also gets them standardised and magnified, through
extra weights that are then folded into its own.
"""

import numpy as np
import torch
from torch import Tensor, nn

from nextmove.repeated.dilemma.features import FEATURES, KNOWN_IF, NETWORK_WIDTH

_GAIN = 4
_SMALLEST_SPREAD = 0.02


class ContextBoost(nn.Module):
    def __init__(self, features: np.ndarray, boosted: Tensor, hidden: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(hidden, len(KNOWN_IF)))
        self.standardise = torch.zeros(NETWORK_WIDTH, len(KNOWN_IF))
        for column, names in enumerate(KNOWN_IF.items()):
            value, known = map(FEATURES.index, names)
            values = features[features[:, known] > 0, value]
            if boosted[value] and len(values) and values.std() > _SMALLEST_SPREAD:
                self.standardise[value, column] = float(_GAIN / values.std())
                self.standardise[known, column] = float(-_GAIN * values.mean() / values.std())

    def forward(self, features: Tensor) -> Tensor:
        return features[:, :NETWORK_WIDTH] @ self.standardise @ self.weight.T

    def folded(self) -> Tensor:
        """What to add to the first layer's weights to have the same effect."""
        return self.weight @ self.standardise.T
