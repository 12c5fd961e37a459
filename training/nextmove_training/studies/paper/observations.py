"""A move log as the paper sees it: a seven-value state for each decision, and nine rates."""

import logging
from dataclasses import dataclass, fields

import numpy as np
import polars as pl

from nextmove.evaluation.moves.baselines import SITUATIONS
from nextmove.evaluation.moves.replay import features_of, profiles_of, situations
from nextmove.files.logs.columns import player_numbers
from nextmove.repeated.dilemma.features import FEATURES, KNOWN_IF, PROFILE_WIDTH
from nextmove.repeated.dilemma.profile import RATES

OUTCOME = ("last_cc", "last_cd", "last_dc", "last_dd")
STATE = (*OUTCOME, *KNOWN_IF)
AFTER_A_GAP = len(SITUATIONS)
"""The situation in a later round that has no recorded outcome to follow."""

STATE_COLUMNS = [FEATURES.index(name) for name in STATE]
KNOWN_COLUMNS = [FEATURES.index(KNOWN_IF.get(name, name)) for name in STATE]

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Observations:
    """The decisions that players made themselves. Each array has a row for each."""

    state: np.ndarray
    """[n, 7], with NaN for what the log does not give."""
    profile: np.ndarray
    """The nine rates from earlier rounds alone, and then the evidence behind them."""
    whole_record: np.ndarray
    """The player's nine rates over the whole log, this move and later ones included."""
    situation: np.ndarray
    """An index into SITUATIONS, or AFTER_A_GAP."""
    cooperated: np.ndarray
    refused: np.ndarray
    player: np.ndarray
    session: np.ndarray
    row: np.ndarray
    """Where the decision is in the table."""

    def __len__(self) -> int:
        return len(self.row)

    def __getitem__(self, rows: np.ndarray) -> Observations:
        return Observations(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def played(self) -> Observations:
        """Without the refusals."""
        return self[~self.refused]

    @property
    def rates_so_far(self) -> np.ndarray:
        return self.profile[:, : len(RATES)]

    @property
    def first_rows(self) -> np.ndarray:
        """The index of each player's first decision."""
        return np.unique(self.player, return_index=True)[1]

    @property
    def player_rates(self) -> np.ndarray:
        """[players, 9]"""
        return self.whole_record[self.first_rows]

    @property
    def usual_state(self) -> np.ndarray:
        """What stands in for a missing value: the median of those given, or else 0."""
        given = (column[~np.isnan(column)] for column in self.state.T)
        usual = [np.median(values) if len(values) else 0 for values in given]
        return np.array(usual, dtype=np.float32)

    def filled_state(self, usual: np.ndarray) -> np.ndarray:
        """`state`, with `usual` for what is missing."""
        return np.where(np.isnan(self.state), usual, self.state)

    def folds(self, most: int, seed: int) -> list[np.ndarray]:
        """A mask for each fold. Sessions stay whole, or players if there is only one session."""
        return deal(self.session if np.ptp(self.session) else self.player, most, seed)


def observations_of(decisions: pl.DataFrame) -> Observations:
    features, player = features_of(decisions), player_numbers(decisions)
    state = np.where(features[:, KNOWN_COLUMNS] > 0, features[:, STATE_COLUMNS], np.nan)
    state[:, : len(OUTCOME)] = features[:, STATE_COLUMNS[: len(OUTCOME)]]
    met = situations(decisions)
    everything = Observations(
        state=state,
        profile=features[:, :PROFILE_WIDTH],
        whole_record=profiles_of(decisions).select(RATES).to_numpy()[player],
        situation=np.where((met == 0) & (decisions["round"] > 1).to_numpy(), AFTER_A_GAP, met),
        cooperated=(decisions["move"] == "C").to_numpy(),
        refused=(decisions["move"] == "X").to_numpy(),
        player=player,
        session=decisions["session"].rle_id().to_numpy(),
        row=np.arange(len(decisions)),
    )
    return everything[((decisions["move"] != "?") & ~decisions["automated"]).to_numpy()]


def sample_players(decisions: pl.DataFrame, most: int, seed: int) -> pl.DataFrame:
    """Whole players, drawn at random until they have made `most` decisions."""
    if len(decisions) <= most:
        return decisions
    player = player_numbers(decisions)
    sizes = np.bincount(player)
    order = np.random.default_rng(seed).permutation(len(sizes))
    drawn = order[: np.searchsorted(sizes[order].cumsum(), most) + 1]
    _log.warning("note: the paper's method uses a random %d of %d players", len(drawn), len(sizes))
    return decisions.filter(np.isin(player, drawn))


def sample_rows(count: int, most: int, seed: int) -> np.ndarray:
    """At most `most` of `count` indices, in order."""
    return np.sort(np.random.default_rng(seed).permutation(count)[:most])


def deal(groups: np.ndarray, most: int, seed: int) -> list[np.ndarray]:
    """Masks that share whole groups out at random between `most` folds, or one fold for each."""
    distinct, group = np.unique(groups, return_inverse=True)
    fold = np.random.default_rng(seed).permutation(len(distinct))[group] % most
    return [fold == number for number in range(min(most, len(distinct)))]
