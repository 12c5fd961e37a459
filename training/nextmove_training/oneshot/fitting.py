"""Gradient descent for the payoff net, on games of all sizes together."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from nextmove.files.games.observations import TYPICAL_DECISIONS, Observation
from nextmove.games.cognitive_hierarchy import population_of
from nextmove.games.matrix_game import stacked_payoffs
from nextmove.oneshot.features import FEATURES, describe
from nextmove_training.fitting.progress import with_progress
from nextmove_training.oneshot.network import PayoffNet

_ROLES_A_STEP = 512
_FEWEST_ROLES = 16
_MOST_CELLS = 20_000
_MOST_SAY = 0.2
"""The most weight that one shape has with the net on cells, which carries little across shapes."""
_DISTURBED = torch.tensor([not name.startswith("few_") for name in FEATURES])
"""All but the size of the game, which also tells the kinds of study apart."""


@dataclass(frozen=True)
class Recipe:
    """A few hundred games are easy to memorise, hence the decay, the noise and the dropout."""

    steps: int = 600
    feature_rate: float = 0.025
    cell_rate: float = 0.01
    decay: float = 2.0
    feature_noise: float = 0.3
    cell_noise: float = 0.1
    dropout: float = 0.15


class Batch(NamedTuple):
    """Observations of one shape."""

    features: Tensor
    log_prior: Tensor
    cells: Tensor
    observed: Tensor
    weights: Tensor

    @classmethod
    def of(cls, observations: Sequence[Observation], prior: dict[str, float]) -> Self:
        inputs = describe(
            stacked_payoffs([each.game for each in observations]), population_of(**prior)
        )
        observed = np.array([each.frequencies for each in observations])
        # Past a few dozen people, how a study differs from others outweighs its sampling error.
        sizes = np.array([each.sample_size for each in observations])
        arrays = (*inputs, observed, np.minimum(sizes, TYPICAL_DECISIONS))
        return cls(*(torch.from_numpy(array).float() for array in arrays))

    def sample(self, count: int, total_weight: float) -> Self:
        """Draw at random, in proportion to the weights."""
        chosen = torch.multinomial(self.weights, count, replacement=True)
        weights = torch.full((count,), total_weight / count)
        return type(self)(*(tensor[chosen] for tensor in self))._replace(weights=weights)


class Examples:
    def __init__(self, observations: Sequence[Observation], prior: dict[str, float]) -> None:
        by_shape: dict[tuple[int, int], list[Observation]] = {}
        for each in observations:
            by_shape.setdefault(each.game.shape, []).append(each)
        self._shapes = [Batch.of(alike, prior) for alike in by_shape.values()]
        totals = np.array([float(shape.weights.sum()) for shape in self._shapes])
        self._shares = (totals / totals.sum()).tolist()
        self._roles = min(_ROLES_A_STEP, 4 * len(observations))

    def sample(self) -> Iterator[Batch]:
        """One step's batches. A rare shape joins only some steps, with more weight when it does."""
        for shape, share in zip(self._shapes, self._shares, strict=True):
            due = share * self._roles
            chance = min(due / _FEWEST_ROLES, 1)
            if torch.rand(()) < chance:
                affordable = max(2 * _MOST_CELLS // shape.cells[0].numel(), 1)
                yield shape.sample(min(round(due / chance), affordable), share / chance)


def fitted(
    start: PayoffNet | None, examples: Examples, recipe: Recipe, seed: int, label: str = ""
) -> PayoffNet:
    """A trained copy of `start`, or of a fresh net. With a `label`, progress is shown.

    The feature ensemble decays toward `start`, or without one toward the bare prior.
    """
    torch.manual_seed(seed)
    network = PayoffNet() if start is None else deepcopy(start)
    parts = [list(part.parameters()) for part in (network.on_features, network.on_cells)]
    homes = [each.detach() * (start is not None) for each in parts[0]]
    optimiser = torch.optim.Adam([{"params": part} for part in parts], fused=True)
    of_features, of_cells = optimiser.param_groups
    paces = _paces(recipe.steps)
    for pace in with_progress(paces, label) if label else paces:
        of_features["lr"], of_cells["lr"] = pace * recipe.feature_rate, pace * recipe.cell_rate
        optimiser.zero_grad()
        for batch in examples.sample():
            _loss(network, batch, recipe).backward()
        optimiser.step()
        for parameter, home in zip(parts[0], homes, strict=True):
            parameter.data.lerp_(home, of_features["lr"] * recipe.decay)
    return network


def _paces(steps: int) -> list[float]:
    """The share of the full learning rate: a short warm-up, and then a cosine down to nothing."""
    done = np.arange(1, steps + 1) / (steps + 1)
    return np.minimum(10 * done, np.cos(done * np.pi / 2) ** 2).tolist()


def _loss(network: PayoffNet, batch: Batch, recipe: Recipe) -> Tensor:
    """Each part and member learns alone. Each part has the loss that validated better for it."""
    features = _disturbed(batch.features, network.on_features.members, recipe)
    errors = network.on_features(features, batch.log_prior) - batch.observed
    cells = batch.cells + recipe.cell_noise * torch.randn_like(batch.cells)
    log_play = network.on_cells(cells).log_softmax(dim=1)
    cell_weights = batch.weights * (_MOST_SAY / batch.weights.sum()).clamp(max=1)
    squared_error = batch.weights @ errors.square().sum(dim=(0, 2))
    return squared_error - cell_weights @ (batch.observed * log_play).sum(dim=1)


def _disturbed(features: Tensor, members: int, recipe: Recipe) -> Tensor:
    """With noise, and for each member and game without some features, in all of its actions."""
    noisy = features + recipe.feature_noise * _DISTURBED * torch.randn_like(features)
    dropout = recipe.dropout * _DISTURBED
    kept = torch.rand(members, len(features), 1, len(FEATURES)) >= dropout
    return noisy * (kept / (1 - dropout))
