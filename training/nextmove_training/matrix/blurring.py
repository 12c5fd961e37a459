"""Noise on the network's inputs in training, so that it learns people and not laboratories.

The studies have few games. An exact description of one would serve as the name of its study, and
whatever the network learned under that name would mislead it in a new game.
"""

import torch
from torch import Tensor

from nextmove.repeated.matrix.features import FEATURES, PROFILE, TRAITS
from nextmove.repeated.matrix.table import PAYOFF_TRAITS

_SPREADS = {"alignment": 0.6, "has_equilibrium": 0.6, "fewness": 0.15, **dict.fromkeys(PROFILE, 0)}
_OF_FEATURES = torch.tensor([_SPREADS.get(name, 0.3) for name in FEATURES])
_OF_TRAITS = torch.tensor([0.3 * (name in PAYOFF_TRAITS) for name in TRAITS])
_CUES_HIDDEN = 0.15


def blurred(inputs: list[Tensor], is_lesson: Tensor) -> list[Tensor]:
    """The lessons have games enough, so their payoffs stay sharp."""
    features, records, cues, traits = inputs
    shown = (torch.rand(len(cues), 1, cues.shape[2]) > _CUES_HIDDEN) / (1 - _CUES_HIDDEN)
    return [
        features + _OF_FEATURES * torch.randn_like(features),
        records,
        cues * shown,
        traits + _OF_TRAITS * ~is_lesson[:, None, None] * torch.randn_like(traits),
    ]
