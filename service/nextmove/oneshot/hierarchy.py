"""Quantal cognitive hierarchy (Wright and Leyton-Brown 2010), and the steps that it is built from.

A `view` is a game as one player sees it: [2, their actions, the other's actions], with their own
payoffs first and all payoffs on one scale from 0 to 1.
"""

import math

import numpy as np

from nextmove.compiling import compiled

LEVELS = 6

Population = tuple[float, float, float]
"""The share of level 0, the Poisson rate that spreads the rest over levels, and their precision."""


def population_of(level_0: float, depth: float, precision: float) -> Population:
    return level_0, depth, precision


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


@compiled
def cognitive_hierarchy(
    of_row: np.ndarray, of_col: np.ndarray, population: Population
) -> tuple[np.ndarray, np.ndarray]:
    """Level 0 plays at random, and each level replies quantally to the mix of those below it."""
    _, rows, cols = of_row.shape
    row, col = np.full(rows, 1 / rows), np.full(cols, 1 / cols)
    shares, precision, so_far = level_shares(*population[:2]), population[2], population[0]
    for level in range(1, LEVELS):
        so_far += shares[level]
        row_reply = quantal(expected(of_row[0], col), precision)
        col_reply = quantal(expected(of_col[0], row), precision)
        _move_toward(row, row_reply, shares[level] / so_far)
        _move_toward(col, col_reply, shares[level] / so_far)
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


@compiled
def _move_toward(mix: np.ndarray, target: np.ndarray, share: float) -> None:
    for action in range(len(mix)):
        mix[action] += share * (target[action] - mix[action])
