"""Keeping what a model knows while it is fine-tuned, with none of the data that it came from.

The base model plays against itself. Its own answers in those games go into every batch beside the
user's rows, so the network changes where the log has something to say, and holds still elsewhere.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
import torch
from torch import Tensor

from nextmove.bundles.bundle import Bundle
from nextmove.evaluation.moves.replay import features_of
from nextmove.inference.runtime import Runtime
from nextmove.repeated.dilemma.classifiers import Classifiers
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove_training.dilemma.fitting import UNLABELLED, Batch
from nextmove_training.dilemma.network import MoveNet, mixed_log_loss
from nextmove_training.dilemma.self_play import play_itself
from nextmove_training.dilemma.views import random_view

_VIEWS = 2
_WEIGHT = 30.0
"""Against a row of the log. A game near the log's has few rehearsed rows to hold it still."""
_HELD_OUT_SHARE = 5
"""One session in this many is never rehearsed, and measures what was forgotten."""


class Rehearsal(NamedTuple):
    rehearsed: Batch
    held_out: Batch

    @torch.no_grad()
    def log_loss(self, network: MoveNet) -> float:
        """What `network` would score elsewhere, if people played as the base expects."""
        membership, cooperate, *_ = network(self.held_out.features)
        return mixed_log_loss(membership, cooperate, self.held_out.cooperated).item()


def rehearsal_of(bundle: Bundle, mode: str, seed: int) -> Rehearsal:
    """Simulated decisions, with the answers that the bundle's model of `mode` gives to them."""
    model, rng = DilemmaModel(bundle, Runtime("cpu")), np.random.default_rng(seed)
    decisions = play_itself(model, mode, rng)
    held_out = pl.col("session").cast(pl.Int64) % _HELD_OUT_SHARE == 0
    views = np.concatenate([random_view(decisions.filter(~held_out), rng) for _ in range(_VIEWS)])
    parts = views, features_of(decisions.filter(held_out))
    return Rehearsal(*(_answered(features, model.modes[mode]) for features in parts))


def _answered(features: np.ndarray, base: Classifiers) -> Batch:
    forecast, rows = base.forecast(features), (len(features),)
    return Batch(
        torch.from_numpy(features),
        cooperated=Tensor(forecast.p_cooperate),
        refused=torch.zeros(rows) if forecast.p_refuse is None else Tensor(forecast.p_refuse),
        cluster=torch.full(rows, UNLABELLED),
        weight=torch.full(rows, _WEIGHT),
    )
