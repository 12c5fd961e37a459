"""Gradient descent for the matrix network, on games of all sizes together."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nextmove.repeated.matrix.features import PROFILE
from nextmove_training.fitting.progress import with_progress
from nextmove_training.matrix.blurring import blurred
from nextmove_training.matrix.examples import Examples, Group
from nextmove_training.matrix.network import MatrixNet

UNLABELLED = -1

_OWN_CLUSTER_WEIGHT = 0.05
"""Each head is also scored alone on its own cluster's players, so that it plays as they do."""
_FEWEST_IN_A_BATCH = 64


@dataclass(frozen=True)
class Recipe:
    steps: int = 10_000
    learning_rate: float = 0.015
    weight_decay: float = 0.2
    batch: int = 384
    blurs: bool = True


class Syllabus(NamedTuple):
    """What to learn. Each array has an entry for each of the examples."""

    examples: Examples
    weights: np.ndarray
    clusters: np.ndarray
    """By the player's whole record, or UNLABELLED."""
    is_lesson: np.ndarray
    revises: bool = False
    """Whether a lesson's target is the network's earlier prediction, so that it does not forget."""


def fitted(
    start: MatrixNet, syllabus: Syllabus, recipe: Recipe, seed: int, label: str = ""
) -> MatrixNet:
    """A trained copy of `start`. With a `label`, progress is shown."""
    torch.manual_seed(seed)
    network, rng = deepcopy(start).train(), np.random.default_rng(seed)
    rate, steps = recipe.learning_rate, range(recipe.steps)
    optimiser = torch.optim.AdamW(
        network.parameters(), rate, (0.9, 0.98), weight_decay=recipe.weight_decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, recipe.steps, pct_start=0.1, cycle_momentum=False
    )
    ladders = [
        np.cumsum(syllabus.weights[group.numbers]) / syllabus.weights.sum()
        for group in syllabus.examples.groups
    ]
    for _ in with_progress(steps, label) if label else steps:
        optimiser.zero_grad()
        for group, chosen, weight in _batches(syllabus.examples, ladders, recipe.batch, rng):
            (weight * _loss(network, start, syllabus, recipe, group, chosen)).backward()
        optimiser.step()
        schedule.step()
    return network.eval()


@torch.no_grad()
def losses_of(network: MatrixNet, examples: Examples, wanted: np.ndarray) -> np.ndarray:
    """The log loss of each `wanted` example, and 0 for the others."""
    losses = np.zeros(examples.count)
    for group in examples.groups:
        places = np.flatnonzero(wanted[group.numbers])
        for chosen in np.split(places, range(1024, len(places), 1024))[: len(places)]:
            chances = _play(network, group.batch(chosen))
            losses[group.numbers[chosen]] = functional.nll_loss(
                chances.log(), group.moves[chosen], reduction="none"
            )
    return losses


def _batches(
    examples: Examples, ladders: list[np.ndarray], size: int, rng: np.random.Generator
) -> Iterator[tuple[Group, np.ndarray, float]]:
    """One step's. A rare size of game joins only some steps, with more weight when it does."""
    for group, ladder in zip(examples.groups, ladders, strict=True):
        share = float(ladder[-1])
        chance = min(share * size / _FEWEST_IN_A_BATCH, 1)
        if rng.random() < chance:
            drawn = np.searchsorted(ladder, share * (1 - rng.random(round(share * size / chance))))
            yield group, drawn, share / chance


def _play(network: MatrixNet, inputs: list[Tensor]) -> Tensor:
    membership, by_cluster = network(*inputs)
    return (by_cluster * membership[:, None]).sum(dim=2)


def _loss(
    network: MatrixNet,
    start: MatrixNet,
    syllabus: Syllabus,
    recipe: Recipe,
    group: Group,
    chosen: np.ndarray,
) -> Tensor:
    inputs, numbers = group.batch(chosen), group.numbers[chosen]
    is_lesson = torch.from_numpy(syllabus.is_lesson[numbers])
    if recipe.blurs:
        inputs = blurred(inputs, is_lesson)
    target = functional.one_hot(group.moves[chosen], inputs[2].shape[1]).float()
    if syllabus.revises and is_lesson.any():
        with torch.no_grad():
            target[is_lesson] = _play(start, [part[is_lesson] for part in inputs])
    clusters = torch.from_numpy(syllabus.clusters[numbers])
    belief = network.assigner.logits(inputs[0][:, : len(PROFILE)]).log_softmax(dim=1)
    own = (
        functional.one_hot(clusters.clamp(min=0), belief.shape[1])
        * (clusters != UNLABELLED)[:, None]
    )
    log_play = network.logits(*inputs).log_softmax(dim=1)
    # Detached, so that membership stays an honest belief and is not bent to fit the next move.
    mixed = (log_play + belief.detach()[:, None]).logsumexp(dim=2)
    alone = (log_play * own[:, None]).sum(dim=2)
    return -((target * (mixed + _OWN_CLUSTER_WEIGHT * alone)).sum() + (own * belief).sum()) / len(
        chosen
    )
