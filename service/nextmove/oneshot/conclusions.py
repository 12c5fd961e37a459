"""From the graph's output to each role's play and best response, in double precision."""

import math

import numpy as np

from nextmove.oneshot.hierarchy import compiled, expected, extremes, views_of

_TIE = 1e-6
"""Expected payoffs this close, as a share of the player's stakes, differ only by rounding."""


@compiled
def conclude(
    payoffs: np.ndarray, learned: np.ndarray, log_prior: np.ndarray, trust: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`row` [games, rows] and `col` [games, cols], and both best responses with their payoffs."""
    games, _, rows, cols = payoffs.shape
    row, col = np.empty((games, rows)), np.empty((games, cols))
    best, values = np.empty((games, 2), np.int64), np.empty((games, 2))
    for game in range(games):
        _blend(row[game], learned[2 * game], log_prior[2 * game], trust)
        _blend(col[game], learned[2 * game + 1], log_prior[2 * game + 1], trust)
        of_row, of_col = views_of(payoffs[game])
        best[game, 0] = _best_response(of_row[0], col[game])
        best[game, 1] = _best_response(of_col[0], row[game])
        values[game, 0] = _average(payoffs[game, 0, best[game, 0]], col[game])
        values[game, 1] = _average(payoffs[game, 1, :, best[game, 1]], row[game])
    return row, col, best, values


@compiled
def _blend(out: np.ndarray, learned: np.ndarray, log_prior: np.ndarray, trust: float) -> None:
    total = 0.0
    for action in range(len(out)):
        out[action] = trust * learned[action] + (1 - trust) * math.exp(log_prior[action, 0])
        total += out[action]
    for action in range(len(out)):
        out[action] /= total


@compiled
def _best_response(own: np.ndarray, belief: np.ndarray) -> int:
    values = expected(own, belief)
    low, high = extremes(own)
    good_enough = extremes(values)[1] - _TIE * (high - low)
    action = 0
    while values[action] < good_enough:
        action += 1
    return action


@compiled
def _average(payoffs: np.ndarray, belief: np.ndarray) -> float:
    """Clipped, so that a sure payoff comes back unchanged and the largest can't overflow."""
    total = 0.0
    for reply in range(len(belief)):
        total += payoffs[reply] * belief[reply]
    low, high = extremes(payoffs)
    return min(max(total, low), high)
