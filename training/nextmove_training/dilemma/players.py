"""Finding the clusters in a decisions table, and labelling its rows with them."""

import numpy as np
import polars as pl

from nextmove.evaluation.moves.replay import profiles_of
from nextmove.files.logs.columns import player_numbers
from nextmove.repeated.dilemma.profile import RATES
from nextmove_training.dilemma.fitting import UNLABELLED
from nextmove_training.fitting.clustering import Clustering, choose_at_least

_LONG_RECORD = 30
_ENOUGH_PLAYERS = 50
_MOST_PLAYERS = 5000


def find_clusters(decisions: pl.DataFrame, seed: int, fewest: int = 1) -> Clustering:
    """The clustering with the best rank score, of those with at least `fewest` clusters."""
    rates, well_known = _rates(decisions)
    rates = np.random.default_rng(seed).permutation(rates[well_known])[:_MOST_PLAYERS]
    return choose_at_least(rates, fewest, seed)


def with_clusters(decisions: pl.DataFrame, clustering: Clustering) -> pl.DataFrame:
    """Adds `cluster`, by each player's whole record. It is a training target, never a feature."""
    rates, well_known = _rates(decisions)
    labels = np.where(well_known, clustering.assign(rates), UNLABELLED)
    return decisions.with_columns(cluster=labels[player_numbers(decisions)])


def _rates(decisions: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each player's rates, and whether their record is long enough, for this table, to trust."""
    profiles = profiles_of(decisions)
    lengths = profiles["decisions"]
    enough = min(_LONG_RECORD, *lengths.top_k(_ENOUGH_PLAYERS))
    return profiles.select(RATES).to_numpy(), (lengths >= enough).to_numpy()
