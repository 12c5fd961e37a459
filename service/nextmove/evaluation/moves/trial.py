"""What several predictors made of the decisions in one kind of game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from nextmove.evaluation.metrics import Terms
from nextmove.schema import Note

PLAYER_NUMBER, ROW_NUMBER = "player_number", "row_number"
"""Columns that number a log's players and rows before its kinds of game are taken apart."""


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
    terms: dict[str, Terms]
    """Each predictor's."""
    games: Sequence[LoggedGame] = ()
    notes: Sequence[Note] = ()


def pooled(trials: Sequence[Trial], predictors: Iterable[str]) -> Trial:
    """Several kinds of game as one, for `predictors` that took part in all of them."""
    terms = {
        name: Terms(*map(np.concatenate, zip(*(each.terms[name] for each in trials), strict=True)))
        for name in predictors
    }
    return Trial(np.concatenate([each.players for each in trials]), terms)


def by_game(scored: pl.DataFrame, columns: list[str]) -> list[tuple[dict[str, Any], np.ndarray]]:
    """Each combination of `columns`, less its nulls, and its rows; the most played is first."""
    grouped = scored.select(columns).with_row_index().group_by(columns, maintain_order=True).all()
    grouped = grouped.sort(pl.col("index").list.len(), descending=True, maintain_order=True)
    return [
        ({name: value for name, value in values.items() if value is not None}, rows.to_numpy())
        for values, rows in zip(grouped.select(columns).to_dicts(), grouped["index"], strict=True)
    ]
