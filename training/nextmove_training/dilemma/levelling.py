"""A last, small correction that makes the network right on average in each game.

Gradient descent leaves the mean prediction in a game off by up to a percentage point. That costs no
log loss, but stand-ins that play one another for thirty matches compound it tenfold.
"""

import polars as pl
import torch

from nextmove.evaluation.moves.replay import features_of
from nextmove.files.logs.columns import chosen_by_player
from nextmove.repeated.dilemma.features import FEATURES
from nextmove_training.dilemma.network import MoveNet, mixed_log_loss

_OF_THE_GAME = [
    FEATURES.index(name) for name in ("gain", "loss", "continuation", "basin_of_defection")
]
_RIDGE = 1e-4
_STEPS = 30


def level(network: MoveNet, decisions: pl.DataFrame) -> None:
    """Refit the weights on the game alone, in one batch, on the players whose past is known."""
    rows = decisions.filter(pl.col("matches_before").is_not_null())
    chosen = rows.select(chosen_by_player()).to_series()
    features = torch.from_numpy(features_of(rows)[chosen.to_numpy()])
    cooperated = torch.tensor((rows["move"].filter(chosen) == "C").to_numpy()).float()
    weights = network.requires_grad_(False).feature_weights()[0]
    membership, game = network.assigner(features), features[:, _OF_THE_GAME]
    shift = torch.zeros(len(weights), len(_OF_THE_GAME), requires_grad=True)

    def loss() -> torch.Tensor:
        by_cluster = network.by_cluster(features, game @ shift.T)[0]
        total = mixed_log_loss(membership, by_cluster, cooperated) + _RIDGE * shift.square().sum()
        (shift.grad,) = torch.autograd.grad(total, shift)
        return total

    torch.optim.LBFGS([shift], max_iter=_STEPS, line_search_fn="strong_wolfe").step(loss)
    weights[:, _OF_THE_GAME] += shift.detach()
