"""The two simple rules that predictions of the dilemma are set beside."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from nextmove.evaluation.moves.replay import situations
from nextmove.files.logs.columns import PLAYER, chosen_by_player

SITUATIONS = ("first", "CC", "CD", "DC", "DD")


def fit_memory_one(decisions: pl.DataFrame) -> list[float]:
    """P(C) in each of SITUATIONS, by Laplace's rule of succession."""
    chosen = decisions.select(chosen_by_player()).to_series().to_numpy()
    met = situations(decisions)[chosen]
    cooperated = (decisions["move"] == "C").to_numpy()[chosen]
    size = len(SITUATIONS)
    return ((np.bincount(met, cooperated, size) + 1) / (np.bincount(met, None, size) + 2)).tolist()


def predict_memory_one(table: Sequence[float], decisions: pl.DataFrame) -> np.ndarray:
    """Each row's P(C), from a `table` with one for each of SITUATIONS."""
    return np.asarray(table)[situations(decisions)]


def predict_repeat_last(decisions: pl.DataFrame) -> np.ndarray:
    """The player's last move again, and even odds where there is none.

    Certainty would make the log loss infinite, so the rule is as sure as this table shows that
    it should be. That favours it: no other single probability scores better here.
    """
    last = _last_round(_defected("move"))
    repeated = (last == _defected("move")).filter(chosen_by_player())
    rate = (repeated.sum() + 1) / (repeated.count() + 2)
    p = pl.when(last == 0).then(rate).when(last == 1).then(1 - rate).otherwise(0.5)
    return decisions.select(p).to_series().to_numpy()


def _defected(column: str) -> pl.Expr:
    return pl.col(column).replace_strict({"C": 0, "D": 1}, default=None, return_dtype=pl.Int8)


def _last_round(value: pl.Expr) -> pl.Expr:
    same_match = [pl.col(name) == pl.col(name).shift() for name in [*PLAYER, "match"]]
    return pl.when(*same_match, pl.col("round").diff() == 1).then(value.shift())
