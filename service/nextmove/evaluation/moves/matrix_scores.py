"""How good predictions are where a decision has any number of actions."""

import numpy as np
import polars as pl

from nextmove.evaluation.metrics import Terms, surprise


def matrix_terms(probabilities: pl.Series, moves: np.ndarray) -> Terms:
    """From a list of probabilities and the index of the move, for rows that all have a move.

    Squared errors are halved, so that two actions give the Brier score. A tie shares a hit.
    """
    sizes = probabilities.list.len().to_numpy().astype(np.int64)
    chances, starts = probabilities.explode().to_numpy(), sizes.cumsum() - sizes
    happened = np.zeros(len(chances), bool)
    happened[starts + moves] = True
    squared_errors = np.add.reduceat((chances - happened) ** 2, starts) / 2
    is_top = chances >= np.maximum.reduceat(chances, starts).repeat(sizes) - 1e-9
    hits = is_top[happened] / np.add.reduceat(is_top.astype(int), starts)
    return Terms(surprise(chances[happened]), squared_errors, hits, sizes, chances, happened)
