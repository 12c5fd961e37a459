"""Training rows as requests really arrive: often with no past, or with part of the game unsaid.

Each epoch sees the decisions through a fresh random view. A view only hides or blurs what is
known, so every row is still a real person's choice.
"""

import numpy as np
import polars as pl

from nextmove.evaluation.moves.replay import features_of
from nextmove.files.logs.columns import PLAYER
from nextmove.repeated.dilemma.features import FEATURES
from nextmove_training.dilemma.long_matches import as_one_long_match

_PAST_UNKNOWN, _PAST_CUT, _PAST_UNDIVIDED = 0.25, 0.08, 0.25
"""Shares of players seen with no earlier matches, with only some, and as if in one long match."""
_CUT_CHANCE = 0.15

_PAYOFFS = ("R", "S", "T", "P", "mode")
_HORIZON = ("continuation", "rounds")
_OPTIONAL = (_PAYOFFS, _HORIZON, ("noise",), ("move_realized",), ("neighbors",), ("time_resource",))
_ALL_UNSAID, _ONE_UNSAID = 0.08, 0.06
_MOVE_UNRECORDED = 0.003

_PAYOFF_BLUR = 0.5
"""The studies have some thirty games. Where no past says more about the player, exact payoffs
would serve as the name of a laboratory."""

_OF_PAYOFFS = [FEATURES.index(name) for name in ("gain", "loss", "basin_of_defection")]
_PAYOFFS_KNOWN = FEATURES.index("payoffs_known")
_PAST_KNOWN = FEATURES.index("past_known")


def random_view(decisions: pl.DataFrame, rng: np.random.Generator) -> np.ndarray:
    """The features of every row, with some of what is known hidden at random."""
    players, matches = _numbers(decisions, PLAYER), _numbers(decisions, [*PLAYER, "match"])
    fate = _draw_for(players, rng)
    unknown = fate < _PAST_UNKNOWN
    cut = ~unknown & (fate < _PAST_UNKNOWN + _PAST_CUT)
    restarts = unknown | (cut & (_draw_for(matches, rng) < _CUT_CHANCE))
    starts = (np.diff(players, prepend=-1) > 0) | (restarts & (np.diff(matches, prepend=-1) > 0))
    nothing_said = _draw_for(players, rng) < _ALL_UNSAID
    unsaid = [
        _hide(column, hidden)
        for columns in _OPTIONAL
        for hidden in [nothing_said | (_draw_for(players, rng) < _ONE_UNSAID)]
        for column in columns
    ]
    features = features_of(
        decisions.with_columns(
            *unsaid,
            _hide("matches_before", restarts),
            player=starts.cumsum(),
            automated=pl.col("automated")
            | pl.Series(rng.random(len(decisions)) < _MOVE_UNRECORDED),
        )
    )
    as_one_long_match(features, fate > 1 - _PAST_UNDIVIDED)
    spread = _PAYOFF_BLUR * features[:, [_PAYOFFS_KNOWN]] * (1 - features[:, [_PAST_KNOWN]])
    features[:, _OF_PAYOFFS] += spread * rng.normal(size=(len(features), len(_OF_PAYOFFS)))
    return features


def _numbers(decisions: pl.DataFrame, columns: list[str]) -> np.ndarray:
    return decisions.select(pl.struct(columns).rle_id()).to_series().to_numpy().astype(np.int64)


def _draw_for(groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One uniform number for each group, repeated on its rows."""
    return rng.random(groups[-1] + 1)[groups]


def _hide(column: str, rows: np.ndarray) -> pl.Expr:
    return pl.when(pl.Series(~rows)).then(pl.col(column)).alias(column)
