"""A game as one player sees it, and the small steps that every model of choice is built from.

A view is [2, their actions, the other's actions], with their own payoffs first and all payoffs on
one scale from 0 to 1.
"""

import math
from collections.abc import Sequence

import numpy as np

from nextmove.compiling import compiled
from nextmove.games.matrix_game import MatrixGame, stacked_payoffs


@compiled
def views_of(payoffs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The row player's view of `payoffs` [2, rows, cols], and the column player's."""
    _, rows, cols = payoffs.shape
    low, high = extremes(payoffs)
    # Halved, so that the span of the largest finite payoffs is finite too.
    span = high / 2 - low / 2
    of_row, of_col = np.empty((2, rows, cols)), np.empty((2, cols, rows))
    for player, row, col in np.ndindex(2, rows, cols):
        scaled = (payoffs[player, row, col] / 2 - low / 2) / span if span else 0.0
        of_row[player, row, col] = of_col[1 - player, col, row] = scaled
    return of_row, of_col


@compiled
def extremes(values: np.ndarray) -> tuple[float, float]:
    """The least and the greatest of `values`."""
    low, high = math.inf, -math.inf
    for value in values.flat:
        low, high = min(low, value), max(high, value)
    return low, high


@compiled
def expected(payoffs: np.ndarray, belief: np.ndarray) -> np.ndarray:
    """What each row of `payoffs` pays against a distribution over its columns."""
    values = np.zeros(len(payoffs))
    for action in range(len(payoffs)):
        for reply in range(len(belief)):
            values[action] += payoffs[action, reply] * belief[reply]
    return values


@compiled
def quantal(values: np.ndarray, precision: float) -> np.ndarray:
    """The logit choice among `values`: uniform at precision 0, and the best one in the limit."""
    best, total = extremes(values)[1], 0.0
    choice = np.empty(len(values))
    for action in range(len(values)):
        choice[action] = math.exp(precision * (values[action] - best))
        total += choice[action]
    for action in range(len(values)):
        choice[action] /= total
    return choice


def unit_payoffs(games: Sequence[MatrixGame]) -> np.ndarray:
    """[games, 2, rows, cols]: the row player's view of each game."""
    return np.array([views_of(payoffs)[0] for payoffs in stacked_payoffs(games)])
