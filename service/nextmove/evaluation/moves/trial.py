"""What several predictors made of the decisions in one kind of game."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from nextmove.evaluation.metrics import Estimate
from nextmove.schema import Note

PLAYER_NUMBER = "player_number"
"""A column that numbers a log's players before its kinds of game are taken apart."""


class Performance(NamedTuple):
    """One predictor's. `losses` and `hits` have an entry for each scored decision."""

    losses: np.ndarray
    hits: np.ndarray
    scores: dict[str, Estimate]
    calibration: list[dict[str, Any]]


class LoggedGame(NamedTuple):
    stated: dict[str, Any]
    """As a request's `game`."""
    description: str
    rows: np.ndarray
    """Which of the scored decisions were made in it."""


@dataclass(frozen=True)
class Trial:
    players: np.ndarray
    """The number of the player who made each scored decision."""
    performances: dict[str, Performance]
    games: list[LoggedGame]
    notes: list[Note]


def by_game(scored: pl.DataFrame, columns: list[str]) -> list[tuple[dict[str, Any], np.ndarray]]:
    """Each combination of `columns`, less its nulls, and its rows; the most played is first."""
    grouped = scored.select(columns).with_row_index().group_by(columns, maintain_order=True).all()
    grouped = grouped.sort(pl.col("index").list.len(), descending=True, maintain_order=True)
    return [
        ({name: value for name, value in values.items() if value is not None}, rows.to_numpy())
        for values, rows in zip(grouped.select(columns).to_dicts(), grouped["index"], strict=True)
    ]
