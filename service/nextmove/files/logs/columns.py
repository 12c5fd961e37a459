"""The table that every move log and every study is read into: one row per decision."""

import numpy as np
import polars as pl

PLAYER = ["session", "player"]
ORDER = [*PLAYER, "match", "round"]

SCHEMA = pl.Schema(
    {
        "session": pl.String,  # "" where the log has none
        "player": pl.String,
        "match": pl.Float64,  # gives the order of play, and nothing more
        "round": pl.Int64,  # from 1; a round that the log skips counts as "?"
        "move": pl.String,  # C, D, X or ?
        "move_realized": pl.String,  # what noise made of `move`; null where unknown
        "partner_move": pl.String,  # C, D, X or ?; null where `partner_share` is given
        "partner_share": pl.Float64,  # in a network, the share of neighbours who cooperated
        "automated": pl.Boolean,
        "matches_before": pl.Int64,  # the player's matches before the log; null if unknown
        "R": pl.Float64,
        "S": pl.Float64,
        "T": pl.Float64,
        "P": pl.Float64,
        "continuation": pl.Float64,
        "rounds": pl.Int64,
        "noise": pl.Float64,
        "mode": pl.String,
        "accumulated_payoff": pl.Float64,
        "neighbors": pl.Float64,
        "time_resource": pl.Float64,
        # Null in a game of C and D. Otherwise a request's `game` as JSON, and then `move` and
        # `partner_move` are that game's labels, and null where not recorded.
        "matrix": pl.String,
    }
)

_DEFAULTS = {"session": "", "automated": False, "matches_before": 0}


def as_decisions(table: pl.DataFrame) -> pl.DataFrame:
    """`table` with every column of SCHEMA, in the order of play. Other columns are kept."""
    absent = [pl.lit(_DEFAULTS.get(name)).alias(name) for name in SCHEMA if name not in table]
    return table.with_columns(absent).cast(dict(SCHEMA)).sort(ORDER)  # type: ignore[arg-type]


def chosen_by_player() -> pl.Expr:
    """The rows that models are trained and scored on: a C or a D that the person chose."""
    return pl.col("move").is_in(["C", "D"]) & ~pl.col("automated")


def player_numbers(decisions: pl.DataFrame) -> np.ndarray:
    """A number for the player of each row. `decisions` is in the order of play."""
    return decisions.select(pl.struct(PLAYER).rle_id()).to_series().to_numpy()
