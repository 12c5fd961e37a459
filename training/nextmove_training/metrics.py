"""How good predictions of cooperation are, and the two baselines that they are set beside.

Throughout, `p` is the predicted probability of C and `cooperated` says what happened, each [n].
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from nextmove_training.logs.columns import PLAYER, chosen_by_player

METRICS = ("log_loss", "brier", "accuracy", "calibration_error")
SITUATIONS = ("first", "CC", "CD", "DC", "DD")
BINS = 10

_SMALLEST_PROBABILITY = 1e-7


class Estimate(NamedTuple):
    """A figure and its 95% interval, which is None where there is only one player."""

    value: float
    low: float | None
    high: float | None

    def __format__(self, spec: str) -> str:
        spec = spec or ".3f"
        interval = "" if self.low is None else f" [{self.low:{spec}}, {self.high:{spec}}]"
        return f"{self.value:{spec}}{interval}"

    def __str__(self) -> str:
        return format(self)


def log_losses(p: ArrayLike, cooperated: ArrayLike) -> np.ndarray:
    """The loss of each decision, in nats."""
    p = np.asarray(p, dtype=np.float64)
    return -np.log(np.maximum(np.where(cooperated, p, 1 - p), _SMALLEST_PROBABILITY))


def log_loss(p: ArrayLike, cooperated: ArrayLike) -> float:
    return float(log_losses(p, cooperated).mean())


def scores(p: ArrayLike, cooperated: ArrayLike) -> dict[str, float]:
    """Each of METRICS."""
    everyone = np.zeros(np.size(p), dtype=np.intp)
    values = _from_totals(_totals(p, cooperated, everyone))[0]
    return dict(zip(METRICS, values.tolist(), strict=True))


def scores_with_intervals(
    p: ArrayLike, cooperated: ArrayLike, players: ArrayLike, *, seed: int = 0, draws: int = 1000
) -> dict[str, Estimate]:
    """Each of METRICS, with an interval from resampling whole players (see `player_numbers`)."""
    totals = _totals(p, cooperated, np.unique(players, return_inverse=True)[1])
    values = _from_totals(totals.sum(axis=0, keepdims=True))[0].tolist()
    low = high = [None] * len(METRICS)
    if len(totals) > 1:
        resampled = _from_totals(_resample(totals, seed, draws))
        ends = np.quantile(resampled, [0.025, 0.975], axis=0)
        # Resampling adds miscalibration, which could leave a small error below its own interval.
        low, high = np.minimum(ends[0], values).tolist(), np.maximum(ends[1], values).tolist()
    return dict(zip(METRICS, map(Estimate, values, low, high), strict=True))


def calibration_bins(p: ArrayLike, cooperated: ArrayLike) -> pl.DataFrame:
    """`low`, `high`, `decisions`, `predicted` and `observed` for each bin that has decisions."""
    bins = _bin_of(p)
    counts = np.bincount(bins)
    used = np.flatnonzero(counts)
    return pl.DataFrame(
        {
            "low": used / BINS,
            "high": (used + 1) / BINS,
            "decisions": counts[used],
            "predicted": np.bincount(bins, np.asarray(p))[used] / counts[used],
            "observed": np.bincount(bins, np.asarray(cooperated))[used] / counts[used],
        }
    )


def player_numbers(decisions: pl.DataFrame) -> np.ndarray:
    """A number for the player of each row. `decisions` is in the order of play."""
    return decisions.select(pl.struct(PLAYER).rle_id()).to_series().to_numpy()


def situations(decisions: pl.DataFrame) -> np.ndarray:
    """Each row's index into SITUATIONS. `decisions` holds whole matches, in the order of play.

    A round after one that is missing or was refused counts as a first round. In a network, the
    partner cooperated if at least half of the neighbours did.
    """
    partner = _defected("partner_move").fill_null((pl.col("partner_share") < 0.5).cast(pl.Int8))
    outcome = 1 + 2 * _defected("move") + partner
    return decisions.select(_last_round(outcome).fill_null(0)).to_series().to_numpy()


def fit_memory_one(decisions: pl.DataFrame) -> list[float]:
    """P(C) in each of SITUATIONS, by Laplace's rule of succession."""
    chosen = decisions.select(chosen_by_player()).to_series().to_numpy()
    met = situations(decisions)[chosen]
    cooperated = (decisions["move"] == "C").to_numpy()[chosen]
    size = len(SITUATIONS)
    return ((np.bincount(met, cooperated, size) + 1) / (np.bincount(met, None, size) + 2)).tolist()


def predict_memory_one(table: Sequence[float], decisions: pl.DataFrame) -> np.ndarray:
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


def _bin_of(p: ArrayLike) -> np.ndarray:
    return np.minimum((np.asarray(p, dtype=np.float64) * BINS).astype(np.intp), BINS - 1)


def _totals(p: ArrayLike, cooperated: ArrayLike, players: np.ndarray) -> np.ndarray:
    """[players, 4 + BINS]: decisions, losses, squared errors, hits, and the error in each bin."""
    p, cooperated = np.asarray(p, dtype=np.float64), np.asarray(cooperated, dtype=bool)
    error = p - cooperated
    terms = [None, log_losses(p, cooperated), error**2, (p >= 0.5) == cooperated]
    sums = [np.bincount(players, term) for term in terms]
    by_bin = np.bincount(players * BINS + _bin_of(p), error, len(sums[0]) * BINS)
    return np.column_stack([*sums, by_bin.reshape(-1, BINS)])


def _from_totals(totals: np.ndarray) -> np.ndarray:
    miscalibration = np.abs(totals[:, 4:]).sum(axis=1)
    return np.column_stack([totals[:, 1:4], miscalibration]) / totals[:, :1]


def _resample(totals: np.ndarray, seed: int, draws: int) -> np.ndarray:
    rng, size = np.random.default_rng(seed), len(totals)
    times_drawn = (np.bincount(rng.integers(size, size=size), None, size) for _ in range(draws))
    return np.stack([times @ totals for times in times_drawn])
