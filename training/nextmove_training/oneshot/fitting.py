"""Gradient descent for each part of the payoff net, on games of all sizes together."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from nextmove.oneshot.features import FEATURES
from nextmove_training.fitting.progress import with_progress
from nextmove_training.oneshot.examples import Examples
from nextmove_training.oneshot.network import FeatureEnsemble
from nextmove_training.oneshot.pooling_net import PoolingNet

# A few hundred games are easy to memorise, hence the noise, the dropout and the decay.
_FEATURE_NOISE, _CELL_NOISE, _DROPOUT = 0.3, 0.1, 0.15
_NOISES = 4096
"""Drawn once, since fresh noise would cost as much as the rest of a step."""
_MOST_SAY = 0.5
"""The most weight that one shape has with the net on cells, which carries little across shapes."""
_DISTURBED = torch.tensor([not name.startswith("few_") for name in FEATURES])
"""All but the size of the game, which also tells the kinds of study apart."""


@dataclass(frozen=True)
class Recipe:
    steps: int
    rate: float
    decay: float = 0.0
    roles: int = 384
    """In each step."""
    label: str = ""
    """With one, progress is shown."""


def fit_ensemble(
    ensemble: FeatureEnsemble,
    examples: Examples,
    recipe: Recipe,
    weights: np.ndarray,
    left_out: np.ndarray | None = None,
) -> None:
    """Train each member alone, on the squared error, with the roles drawn by `weights`.

    A fresh ensemble is given `left_out` [members, roles], what each member may not learn from, and
    decays toward the bare prior. One that is fine-tuned decays toward what it was.
    """
    # Practised players choose differently. That is learned here and then dropped.
    practice = torch.zeros(ensemble.biases[0].mT.shape, requires_grad=True)
    parameters = [*ensemble.parameters(), practice]
    homes = [each.detach() * (left_out is None) for each in parameters]
    chances = torch.from_numpy(weights)
    seen = torch.ones(len(weights)) if left_out is None else torch.from_numpy(~left_out).float()
    seen = seen[..., examples.actions.roles]
    noise = _FEATURE_NOISE * _DISTURBED * torch.randn(_NOISES, len(FEATURES))
    dropout = (_DROPOUT * _DISTURBED)[:, None]
    for rate in _descend(parameters, recipe):
        drawn, places = examples.draw_actions(recipe.roles, chances)
        noisy = drawn.features + noise.index_select(0, torch.randint(len(noise), places.shape))
        kept = (torch.rand(ensemble.members, len(FEATURES), 1) >= dropout) / (1 - dropout)
        shift = practice * drawn.experience
        errors = ensemble(noisy, drawn.log_prior, drawn.roles, kept, shift) - drawn.observed
        (errors.square() * seen[..., places]).mean().backward()
        for parameter, home in zip(parameters, homes, strict=True):
            parameter.data.lerp_(home, rate * recipe.decay)


def fit_cells(network: PoolingNet, examples: Examples, recipe: Recipe) -> None:
    """Train on log loss, which validated better for this part."""
    for _ in _descend(list(network.parameters()), recipe):
        for cells, observed, weight in examples.draw_cells(recipe.roles):
            logits = network(cells + _CELL_NOISE * torch.randn_like(cells))
            (min(weight, _MOST_SAY) * cross_entropy(logits, observed)).backward()


def _descend(parameters: list[Tensor], recipe: Recipe) -> Iterator[float]:
    """Yield each step's rate, a short warm-up and then a cosine, and step on the gradients left."""
    optimiser = torch.optim.Adam(parameters, fused=True)
    done = np.arange(1, recipe.steps + 1) / (recipe.steps + 1)
    rates = (recipe.rate * np.minimum(10 * done, np.cos(done * np.pi / 2) ** 2)).tolist()
    for rate in with_progress(rates, recipe.label) if recipe.label else rates:
        optimiser.param_groups[0]["lr"] = rate
        optimiser.zero_grad()
        yield rate
        optimiser.step()
