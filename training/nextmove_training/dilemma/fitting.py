"""Gradient descent for the next-move network, from scratch or from a trained one."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, cast

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel

from nextmove.evaluation.moves.replay import features_of
from nextmove.repeated.dilemma.features import FEATURES, NETWORK_WIDTH, PROFILE_WIDTH, WIDTH
from nextmove_training.dilemma.context_boost import ContextBoost
from nextmove_training.dilemma.network import MoveNet, mixed_log_loss
from nextmove_training.dilemma.views import random_view

UNLABELLED = -1

_OWN_CLUSTER_WEIGHT = 0.1
"""Each head is also scored alone on its own cluster's players, so that it plays as they do."""
_ROWS_IN_A_VIEW = 20_000
_AVERAGE_EVERY = 5
_BALANCE = FEATURES.index("accumulated_payoff")


class Batch(NamedTuple):
    features: Tensor
    cooperated: Tensor
    refused: Tensor
    cluster: Tensor
    weight: Tensor


@dataclass(frozen=True)
class Recipe:
    learning_rate: float
    weight_decay: float
    dropout: float
    batch: int
    trains_assigner: bool
    boosts_context: bool = True
    takes_opinions: bool = True
    rehearsed: Batch | None = None
    """Rows of which each batch gets as many again, drawn at random."""


FROM_SCRATCH = Recipe(2e-3, weight_decay=0.02, dropout=0.1, batch=512, trains_assigner=True)
FINE_TUNING = Recipe(2e-3, weight_decay=0.0, dropout=0.1, batch=256, trains_assigner=False)


def descend(
    network: MoveNet, rows: pl.DataFrame, recipe: Recipe, stops: Sequence[int], seed: int
) -> Iterator[MoveNet]:
    """Train `network`, yielding the running average of its weights after each of `stops` steps.

    `rows` is a decisions table with each row's `cluster` (or UNLABELLED) and `weight`.
    """
    torch.manual_seed(seed)
    network.predicts_refusals |= has_refusals(rows)
    network.takes_opinions = recipe.takes_opinions
    network.dropout.p = recipe.dropout
    network.assigner.requires_grad_(recipe.trains_assigner)
    readable = torch.ones(WIDTH)
    readable[:NETWORK_WIDTH] = learnable_features(rows) | network.reads()
    sample, hidden = features_of(rows[:_ROWS_IN_A_VIEW]), len(network.feature_weights()[0])
    boost = ContextBoost(sample, readable * recipe.boosts_context, hidden)
    both = nn.ModuleList([network, boost])
    optimizer = _optimizer(network.train(), boost, recipe)
    average = AveragedModel(both, multi_avg_fn=_follow_recent_weights)
    batches = enumerate(_batches(rows, recipe.batch, np.random.default_rng(seed)), start=1)
    for done, stop in zip([0, *stops], stops, strict=False):
        for step, batch in islice(batches, stop - done):
            whole = _with_rehearsed(batch, recipe.rehearsed) if recipe.rehearsed else batch
            optimizer.zero_grad()
            _loss(network, boost, whole._replace(features=whole.features * readable)).backward()
            optimizer.step()
            if step % _AVERAGE_EVERY == 0:
                average.update_parameters(both)
        trained, boosted = deepcopy(cast(Any, average.module)).eval()
        trained.feature_weights()[0].data += boosted.folded().detach()
        yield trained


def fresh_network(rows: pl.DataFrame, clusters: int, widths: Sequence[int], seed: int) -> MoveNet:
    """Random weights, but none on a feature that `rows` can teach nothing about."""
    torch.manual_seed(seed)
    network = MoveNet(clusters, widths)
    learnable = learnable_features(rows)
    with torch.no_grad():
        for weights in network.feature_weights():
            weights *= learnable[: weights.shape[1]]
    return network


def learnable_features(rows: pl.DataFrame) -> Tensor:
    """[NETWORK_WIDTH]: the features that `rows` has values for.

    The balance counts only where a log states it. Derived from the moves it adds nothing to them,
    and would make predictions depend on where the zero of the payoffs lies.
    """
    present = torch.from_numpy(features_of(rows).any(axis=0)[:NETWORK_WIDTH])
    present[_BALANCE] &= rows["accumulated_payoff"].is_not_null().any() or rows["mode"].count() > 0
    return present


def has_refusals(rows: pl.DataFrame) -> bool:
    return ((rows["move"] == "X") & ~rows["automated"]).any()


def _with_rehearsed(batch: Batch, rehearsed: Batch) -> Batch:
    drawn = torch.randint(len(rehearsed.features), (len(batch.features),))
    return Batch(
        *(torch.cat([own, more[drawn]]) for own, more in zip(batch, rehearsed, strict=True))
    )


def _loss(network: MoveNet, boost: ContextBoost, batch: Batch) -> Tensor:
    assignment = network.assigner.logits(batch.features[:, :PROFILE_WIDTH])
    # Detached, so that membership stays an honest belief and is not bent to fit the next move.
    membership = assignment.detach().softmax(dim=1)
    labelled = (batch.cluster != UNLABELLED).float()
    own = functional.one_hot(batch.cluster.clamp(min=0), membership.shape[1]).float()
    loss = (functional.cross_entropy(assignment, own, reduction="none") * labelled).mean()
    targets = [
        (batch.cooperated, batch.weight * (1 - batch.refused)),
        (batch.refused, batch.weight),
    ]
    heads = network.by_cluster(batch.features, boost(batch.features))
    for chances, (happened, weight) in zip(heads, targets, strict=False):
        alone = mixed_log_loss(own, chances, happened, weight * labelled)
        loss = loss + mixed_log_loss(membership, chances, happened, weight)
        loss = loss + _OWN_CLUSTER_WEIGHT * alone
    return loss


def _optimizer(network: MoveNet, boost: ContextBoost, recipe: Recipe) -> torch.optim.Optimizer:
    classifiers = [p for name, p in network.named_parameters() if not name.startswith("assigner")]
    classifiers.append(boost.weight)
    groups = [{"params": classifiers}, {"params": network.assigner.parameters(), "weight_decay": 0}]
    return torch.optim.AdamW(
        groups,  # type: ignore[arg-type]
        recipe.learning_rate,
        weight_decay=recipe.weight_decay,
        fused=True,
    )


@torch.no_grad()
def _follow_recent_weights(
    averages: Sequence[Tensor], weights: Sequence[Tensor], count: Tensor | int
) -> None:
    """An average over about the last quarter of training, however long that has been."""
    for average, weight in zip(averages, weights, strict=True):
        average.lerp_(weight, 4 / (int(count) + 4))


def _batches(rows: pl.DataFrame, size: int, rng: np.random.Generator) -> Iterator[Batch]:
    """Without end. A small table is repeated, so that making a view costs little per batch."""
    copies = range(-(-_ROWS_IN_A_VIEW // len(rows)))
    rows = pl.concat(rows.with_columns(session=pl.col("session") + f"/{n}") for n in copies)
    targets = rows.select(
        cooperated=(pl.col("move") == "C").cast(pl.Float32),
        refused=(pl.col("move") == "X").cast(pl.Float32),
        cluster=pl.col("cluster").cast(pl.Int64),
        weight=pl.col("weight").cast(pl.Float32),
    )
    columns = [torch.from_numpy(column.to_numpy(writable=True)) for column in targets]
    chosen = np.flatnonzero((rows["move"] != "?") & ~rows["automated"])
    while True:
        features = torch.from_numpy(random_view(rows, rng))
        shuffled = torch.from_numpy(rng.permutation(chosen))
        for indices in shuffled.tensor_split(max(len(chosen) // size, 1)):
            yield Batch(features[indices], *(column[indices] for column in columns))
