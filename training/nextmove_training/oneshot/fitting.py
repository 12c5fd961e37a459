"""Gradient descent for the payoff net, on games of all sizes together."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from nextmove.oneshot.features import FEATURES, describe
from nextmove_training.oneshot.network import PayoffNet
from nextmove_training.oneshot.observations import TYPICAL_DECISIONS, Observation, for_each
from nextmove_training.oneshot.scores import Predictions
from nextmove_training.progress import with_progress

_DISTURBED = torch.tensor([not name.startswith("few_") for name in FEATURES])
"""All but the size of the game, which also tells the kinds of study apart."""


@dataclass(frozen=True)
class Recipe:
    """A few hundred games of each size are easy to memorise, hence three kinds of restraint."""

    steps: int = 500
    roles_a_step: int = 512
    learning_rate: float = 0.025
    decay: float = 2.0
    noise: float = 0.3
    dropout: float = 0.15
    decays_to_start: bool = False
    """Toward the weights that it began with, and not toward the prior alone."""


class Examples:
    """The actions of all the observations, end to end."""

    def __init__(self, observations: Sequence[Observation], prior: dict[str, float]) -> None:
        def of_row_player(payoffs: np.ndarray) -> np.ndarray:
            return np.concatenate(describe(payoffs, **prior), axis=2)[::2, : payoffs.shape[2]]

        inputs = torch.from_numpy(np.concatenate(for_each(observations, of_row_player)))
        self.features, self.log_prior = inputs[:, :-1], inputs[:, -1]
        observed = np.concatenate([each.frequencies for each in observations])
        self.observed = torch.from_numpy(observed).float()
        self.lengths = torch.tensor([len(each.frequencies) for each in observations])
        self.starts = self.lengths.cumsum(0) - self.lengths
        # Past a few dozen people, how a study differs from others outweighs its sampling error.
        sizes = torch.tensor([float(each.sample_size) for each in observations])
        self.weights = sizes / (sizes + TYPICAL_DECISIONS)

    def sample(self, count: int) -> tuple[Tensor, Tensor]:
        """The actions of `count` random observations, and which of those each belongs to."""
        chosen = torch.multinomial(self.weights, count, replacement=True)
        lengths = self.lengths[chosen]
        roles = torch.repeat_interleave(lengths)
        offsets = self.starts[chosen] - (lengths.cumsum(0) - lengths)
        return offsets[roles] + torch.arange(len(roles)), roles


def fitted(
    start: PayoffNet | None, examples: Examples, recipe: Recipe, seed: int, label: str = ""
) -> PayoffNet:
    """A trained copy of `start`, or of a fresh net. With a `label`, progress is shown."""
    torch.manual_seed(seed)
    network = deepcopy(start) if start else PayoffNet()
    homes = [each.detach() * recipe.decays_to_start for each in network.parameters()]
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    rates = _learning_rates(recipe)
    for rate in with_progress(rates, label) if label else rates:
        optimiser.param_groups[0]["lr"] = rate
        optimiser.zero_grad()
        _loss(network, examples, recipe).backward()
        optimiser.step()
        for parameter, home in zip(network.parameters(), homes, strict=True):
            parameter.data.lerp_(home, rate * recipe.decay)
    return network


@torch.no_grad()
def predictions(network: PayoffNet, examples: Examples, trusts: Sequence[float]) -> Predictions:
    """What the exported model will answer, given the trust in the net for each observation."""
    roles = torch.repeat_interleave(examples.lengths)
    learned = network(examples.features, examples.log_prior, roles).mean(dim=0)
    blended = examples.log_prior.exp().lerp(learned, torch.tensor(trusts)[roles])
    return np.split(blended.double().numpy(), examples.starts[1:].numpy())


def _learning_rates(recipe: Recipe) -> list[float]:
    """A short warm-up, and then a cosine down to nothing."""
    done = np.arange(1, recipe.steps + 1) / (recipe.steps + 1)
    return (recipe.learning_rate * np.minimum(10 * done, np.cos(done * np.pi / 2) ** 2)).tolist()


def _loss(network: PayoffNet, examples: Examples, recipe: Recipe) -> Tensor:
    """Squared error, which one surprising game sways less than it does log loss."""
    count = min(recipe.roles_a_step, 4 * len(examples.lengths))
    actions, roles = examples.sample(count)
    features = examples.features[actions]
    noisy = features + recipe.noise * _DISTURBED * torch.randn_like(features)
    dropout = recipe.dropout * _DISTURBED
    kept = (torch.rand(network.members, count, len(FEATURES)) >= dropout) / (1 - dropout)
    play = network(noisy * kept.index_select(1, roles), examples.log_prior[actions], roles)
    return (play - examples.observed[actions]).square().sum() / count
