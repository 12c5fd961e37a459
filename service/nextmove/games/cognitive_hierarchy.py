"""Quantal cognitive hierarchy (Wright and Leyton-Brown 2010)."""

from collections.abc import Sequence

import numpy as np

from nextmove.compiling import compiled
from nextmove.games.matrix_game import MatrixGame, Play, stacked_payoffs
from nextmove.games.views import at_random, copy_into, expected, move_toward, quantal, views_of

LEVELS = 6

Population = tuple[float, float, float]
"""The share of level 0, the Poisson rate that spreads the rest over levels, and their precision."""


def population_of(level_0: float, depth: float, precision: float) -> Population:
    """A manifest's named parameters, in the order that the kernels take them."""
    return level_0, depth, precision


def cognitive_hierarchy(
    games: Sequence[MatrixGame], level_0: float, depth: float, precision: float
) -> Play:
    """The play of a Population with these three parameters."""
    return hierarchy_of_each(stacked_payoffs(games), (level_0, depth, precision))


@compiled
def hierarchy_of_each(payoffs: np.ndarray, population: Population) -> Play:
    """The play of `population` in each game of `payoffs` [games, 2, rows, cols]."""
    games, _, rows, cols = payoffs.shape
    row, col = np.empty((games, rows)), np.empty((games, cols))
    for game in range(games):
        of_row, of_col = views_of(payoffs[game])
        play = hierarchy_play(of_row, of_col, population)
        copy_into(row[game], play[0])
        copy_into(col[game], play[1])
    return row, col


@compiled
def hierarchy_play(
    of_row: np.ndarray, of_col: np.ndarray, population: Population
) -> tuple[np.ndarray, np.ndarray]:
    """Level 0 plays at random, and each level replies quantally to the mix of those below it."""
    _, rows, cols = of_row.shape
    row, col = at_random(rows), at_random(cols)
    level_0, depth, precision = population
    shares, so_far = level_shares(level_0, depth), level_0
    for level in range(1, LEVELS):
        so_far += shares[level]
        row_reply = quantal(expected(of_row[0], col), precision)
        col_reply = quantal(expected(of_col[0], row), precision)
        move_toward(row, row_reply, shares[level] / so_far)
        move_toward(col, col_reply, shares[level] / so_far)
    return row, col


@compiled
def level_shares(level_0: float, depth: float) -> np.ndarray:
    """Poisson, as in Camerer, Ho and Chong (2004), but with a share of its own for level 0."""
    shares, odds, total = np.empty(LEVELS), 1.0, 0.0
    for level in range(1, LEVELS):
        shares[level] = odds = odds * depth / level
        total += odds
    for level in range(LEVELS):
        shares[level] = shares[level] * (1 - level_0) / total if level else level_0
    return shares
