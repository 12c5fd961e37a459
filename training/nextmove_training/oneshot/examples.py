"""Observations as tensors, to be drawn at random for each part of the payoff net."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from nextmove.files.games.observations import TYPICAL_DECISIONS, Observation
from nextmove.games.cognitive_hierarchy import population_of
from nextmove.games.matrix_game import Shape, stacked_payoffs
from nextmove.games.scaling import Scaling, scaled
from nextmove.oneshot.features import describe
from nextmove_training.datasets.oneshot import experience_of

_MOST_ACTIONS = 4000
_FEWEST_ROLES = 16
_MOST_CELLS = 20_000


def evidence(observations: Sequence[Observation]) -> np.ndarray:
    """From 0 to 1. Past a few dozen people, how studies differ outweighs their sampling error."""
    return np.minimum([each.sample_size / TYPICAL_DECISIONS for each in observations], 1)


class Batch(NamedTuple):
    """Observations of one shape."""

    features: Tensor
    log_prior: Tensor
    cells: Tensor
    observed: Tensor
    weights: Tensor

    @classmethod
    def of(
        cls, observations: Sequence[Observation], prior: dict[str, float], scaling: Scaling
    ) -> Self:
        payoffs, _ = scaled(stacked_payoffs([each.game for each in observations]), scaling)
        observed = np.array([each.frequencies for each in observations])
        arrays = (*describe(payoffs, population_of(**prior)), observed, evidence(observations))
        return cls(*(torch.from_numpy(array).float() for array in arrays))


class Actions(NamedTuple):
    """The actions of observed roles in games of any shapes, one role after another."""

    features: Tensor
    log_prior: Tensor
    observed: Tensor
    experience: Tensor
    roles: Tensor
    """For each action, the position of its role among those that are here."""


class Examples:
    def __init__(
        self, observations: Sequence[Observation], prior: dict[str, float], scaling: Scaling
    ) -> None:
        by_shape: dict[Shape, list[Observation]] = {}
        for each in observations:
            by_shape.setdefault(each.game.shape, []).append(each)
        self.observations = [each for alike in by_shape.values() for each in alike]
        """In the order of `actions`."""
        self._shapes = [Batch.of(alike, prior, scaling) for alike in by_shape.values()]
        totals = np.array([float(shape.weights.sum()) for shape in self._shapes])
        self._shares = (totals / totals.sum()).tolist()
        self._lengths = np.array([len(each.frequencies) for each in self.observations])
        roles = torch.repeat_interleave(torch.tensor(self._lengths))
        self.actions = Actions(
            torch.cat([shape.features.flatten(0, 1) for shape in self._shapes]),
            torch.cat([shape.log_prior.flatten() for shape in self._shapes]),
            torch.cat([shape.observed.flatten() for shape in self._shapes]),
            torch.tensor([experience_of(each) for each in self.observations])[roles],
            roles,
        )

    def draw_actions(self, count: int, weights: Tensor) -> tuple[Actions, Tensor]:
        """Those of about `count` roles drawn by `weights`, and each one's place in `actions`."""
        affordable = int(_MOST_ACTIONS / np.average(self._lengths, weights=weights.numpy()))
        count = min(count, 4 * len(weights), affordable)
        chosen = torch.multinomial(weights, count, replacement=True).numpy()
        lengths = self._lengths[chosen]
        roles = np.repeat(np.arange(count), lengths)
        offsets = self._lengths.cumsum()[chosen] - lengths.cumsum()
        places = torch.from_numpy(np.arange(len(roles)) + offsets[roles])
        drawn = Actions(*(tensor.index_select(0, places) for tensor in self.actions))
        return drawn._replace(roles=torch.from_numpy(roles)), places

    def draw_cells(self, count: int) -> Iterator[tuple[Tensor, Tensor, float]]:
        """Cells, choices and a weight for each shape. A rare one joins seldom, and weighs more."""
        for shape, share in zip(self._shapes, self._shares, strict=True):
            due = share * min(count, 4 * len(self.observations))
            chance = min(due / _FEWEST_ROLES, 1)
            if torch.rand(()) < chance:
                affordable = max(2 * _MOST_CELLS // shape.cells[0].numel(), 1)
                roles = min(round(due / chance), affordable)
                chosen = torch.multinomial(shape.weights, roles, replacement=True)
                yield shape.cells[chosen], shape.observed[chosen], share / chance
