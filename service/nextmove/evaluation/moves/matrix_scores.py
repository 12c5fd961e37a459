"""How good predictions are where a decision has any number of actions."""

from typing import NamedTuple, Self

import numpy as np
import polars as pl

from nextmove.evaluation.metrics import calibration_totals, surprise


class Scored(NamedTuple):
    """Predictions beside what happened. The first two have an entry for each action of each row."""

    chances: np.ndarray
    happened: np.ndarray
    starts: np.ndarray
    """Where each row begins in those."""

    @classmethod
    def of(cls, probabilities: pl.Series, moves: np.ndarray) -> Self:
        """From a list of probabilities and the index of the move, for rows that all have a move."""
        sizes = probabilities.list.len().to_numpy().astype(np.int64)
        starts, happened = sizes.cumsum() - sizes, np.zeros(sizes.sum(), bool)
        happened[starts + moves] = True
        return cls(probabilities.explode().to_numpy(), happened, starts)

    @property
    def log_losses(self) -> np.ndarray:
        """Of each row, in nats."""
        return surprise(self.chances[self.happened])

    @property
    def squared_errors(self) -> np.ndarray:
        """Of each row, summed over its actions and halved: with two actions, the Brier score."""
        return np.add.reduceat((self.chances - self.happened) ** 2, self.starts) / 2

    @property
    def hits(self) -> np.ndarray:
        """Whether each row's likeliest action was played. A tie shares the credit."""
        sizes = np.diff(self.starts, append=len(self.chances))
        is_top = self.chances >= np.maximum.reduceat(self.chances, self.starts).repeat(sizes) - 1e-9
        return is_top[self.happened] / np.add.reduceat(is_top.astype(int), self.starts)

    @property
    def calibration_error(self) -> float:
        """Over every action's chance, in ten bins."""
        _, predicted, observed = calibration_totals(self.chances, self.happened)
        return float(abs(predicted - observed).sum() / len(self.chances))
