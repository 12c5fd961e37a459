"""Finding the clusters among the players of matrix games, and labelling their rows."""

import numpy as np
import polars as pl

from nextmove.evaluation.moves.matrix_replay import excess_rates, profile_tallies
from nextmove.files.logs.columns import player_numbers
from nextmove_training.fitting.clustering import Clustering, choose_at_least
from nextmove_training.matrix.fitting import UNLABELLED

_LONG_RECORD = 19
_MOST_PLAYERS = 3000


class Players:
    """The players of a decisions table, each by their whole record."""

    def __init__(self, decisions: pl.DataFrame) -> None:
        tallies = profile_tallies(decisions)
        moves = tallies[:, -1, 0]
        self._rates, self._of_rows = excess_rates(tallies), player_numbers(decisions)
        self._is_well_known = moves >= min(_LONG_RECORD, np.median(moves))

    def clusters(self, among_rows: np.ndarray, seed: int, fewest: int = 1) -> Clustering:
        """The clusters of those who play in these rows."""
        included = np.isin(np.arange(len(self._rates)), self._of_rows[among_rows])
        rates = (
            self._rates[included & self._is_well_known]
            if (included & self._is_well_known).any()
            else self._rates[included]
        )
        return choose_at_least(
            np.random.default_rng(seed).permutation(rates)[:_MOST_PLAYERS], fewest, seed
        )

    def labels(self, clustering: Clustering) -> np.ndarray:
        """The cluster of each row's player. It is a training target, never a feature."""
        return np.where(self._is_well_known, clustering.assign(self._rates), UNLABELLED)[
            self._of_rows
        ]
