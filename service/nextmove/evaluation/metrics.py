"""Log loss, calibration and intervals, for logs, one-shot games and live traffic alike.

Throughout, `p` is the predicted probability of C and `cooperated` says what happened, each [n].
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

METRICS = ("log_loss", "brier", "accuracy", "calibration_error")
BINS = 10

SMALLEST_PROBABILITY = 1e-7
"""Keeps the log loss finite for a rule, such as Nash's, that rules out what people then choose."""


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


class Terms(NamedTuple):
    """What each decision adds to METRICS. The last two have `sizes` entries for each decision."""

    losses: np.ndarray
    squared_errors: np.ndarray
    hits: np.ndarray
    sizes: np.ndarray
    chances: np.ndarray
    """Those whose calibration is measured: the chance of C, or of each of a game's actions."""
    happened: np.ndarray


def surprise(chance: ArrayLike, share: ArrayLike = 1) -> np.ndarray:
    """The log loss, in nats, of an action that was given `chance` and chosen by `share`."""
    return -np.multiply(share, np.log(np.maximum(chance, SMALLEST_PROBABILITY)))


def log_losses(p: ArrayLike, cooperated: ArrayLike) -> np.ndarray:
    """The loss of each decision, in nats."""
    p = np.asarray(p, dtype=np.float64)
    return surprise(np.where(cooperated, p, 1 - p))


def log_loss(p: ArrayLike, cooperated: ArrayLike) -> float:
    """The mean loss of a decision."""
    return float(log_losses(p, cooperated).mean())


def binary_terms(p: ArrayLike, cooperated: ArrayLike) -> Terms:
    """Of a choice between C and D. Even odds earn half a hit."""
    p, cooperated = np.asarray(p, dtype=np.float64), np.asarray(cooperated, dtype=bool)
    hits = np.where(p == 0.5, 0.5, (p > 0.5) == cooperated)
    sizes = np.ones(len(p), np.intp)
    return Terms(log_losses(p, cooperated), (p - cooperated) ** 2, hits, sizes, p, cooperated)


def scores(p: ArrayLike, cooperated: ArrayLike) -> dict[str, float]:
    """Each of METRICS."""
    return scores_of(binary_terms(p, cooperated))


def scores_of(terms: Terms) -> dict[str, float]:
    """The same, for any number of actions."""
    everyone = np.zeros(len(terms.sizes), dtype=np.intp)
    values = _from_totals(_totals(terms, everyone))[0]
    return dict(zip(METRICS, values.tolist(), strict=True))


def scores_with_intervals(
    p: ArrayLike, cooperated: ArrayLike, players: ArrayLike, *, seed: int = 0, draws: int = 1000
) -> dict[str, Estimate]:
    """Each of METRICS, with an interval from resampling whole players (see `player_numbers`)."""
    return estimates(binary_terms(p, cooperated), players, seed=seed, draws=draws)


def estimates(
    terms: Terms, players: ArrayLike, *, seed: int = 0, draws: int = 1000
) -> dict[str, Estimate]:
    """The same, for any number of actions."""
    totals = _totals(terms, np.unique(players, return_inverse=True)[1])
    values = _from_totals(totals.sum(axis=0, keepdims=True))[0].tolist()
    low = high = [None] * len(METRICS)
    if len(totals) > 1:
        drawn = _from_totals(resampled(totals, seed, draws))
        ends = np.quantile(drawn, [0.025, 0.975], axis=0)
        # Resampling adds miscalibration, which could leave a small error below its own interval.
        low, high = np.minimum(ends[0], values).tolist(), np.maximum(ends[1], values).tolist()
    return dict(zip(METRICS, map(Estimate, values, low, high, strict=False), strict=True))


def calibration_totals(p: ArrayLike, observed: ArrayLike) -> np.ndarray:
    """[3, BINS]: in each tenth of `p`, the predictions' count and sum, and the observed sum."""
    weights = (None, np.asarray(p), np.asarray(observed))
    return np.array([np.bincount(_bin_of(p), each, BINS) for each in weights])


def calibration_bins(p: ArrayLike, observed: ArrayLike, counted: str = "decisions") -> list[dict]:
    """`low`, `high`, the number `counted`, `predicted` and `observed` for each bin that is used."""
    return [
        {
            "low": index / BINS,
            "high": (index + 1) / BINS,
            counted: int(count),
            "predicted": predicted / count,
            "observed": happened / count,
        }
        for index, (count, predicted, happened) in enumerate(
            calibration_totals(p, observed).T.tolist()
        )
        if count
    ]


def resampled(totals: np.ndarray, seed: int = 0, draws: int = 1000) -> np.ndarray:
    """[draws, columns]: the sum of `totals` over its rows, drawn with replacement."""
    rng, size = np.random.default_rng(seed), len(totals)
    times_drawn = (np.bincount(rng.integers(size, size=size), None, size) for _ in range(draws))
    return np.stack([times @ totals for times in times_drawn])


def _bin_of(p: ArrayLike) -> np.ndarray:
    return np.minimum((np.asarray(p, dtype=np.float64) * BINS).astype(np.intp), BINS - 1)


def _totals(terms: Terms, players: np.ndarray) -> np.ndarray:
    """[players, 5 + BINS]: decisions, each sum of `terms`, and the error in each bin."""
    sums = [np.bincount(players, term) for term in (None, *terms[:4])]
    bins = players.repeat(terms.sizes) * BINS + _bin_of(terms.chances)
    by_bin = np.bincount(bins, terms.chances - terms.happened, len(sums[0]) * BINS)
    return np.column_stack([*sums, by_bin.reshape(-1, BINS)])


def _from_totals(totals: np.ndarray) -> np.ndarray:
    miscalibration = np.abs(totals[:, 5:]).sum(axis=1) / totals[:, 4]
    return np.column_stack([totals[:, 1:4] / totals[:, :1], miscalibration])
