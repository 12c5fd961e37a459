"""What each role should do against the human predicted for the other."""

import numpy as np

from nextmove.compiling import compiled
from nextmove.games.views import expected, extremes, views_of

_TIE = 1e-6
"""Expected payoffs this close, as a share of the player's stakes, differ only by rounding."""


@compiled
def best_responses(
    payoffs: np.ndarray, row: np.ndarray, col: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The first best action of each role and its expected payoff, both [games, 2]."""
    best, values = np.empty((len(payoffs), 2), np.int64), np.empty((len(payoffs), 2))
    for game in range(len(payoffs)):
        of_row, of_col = views_of(payoffs[game])
        best[game, 0] = _first_best(of_row[0], col[game])
        best[game, 1] = _first_best(of_col[0], row[game])
        values[game, 0] = _average(payoffs[game, 0, best[game, 0]], col[game])
        values[game, 1] = _average(payoffs[game, 1, :, best[game, 1]], row[game])
    return best, values


@compiled
def _first_best(own: np.ndarray, belief: np.ndarray) -> int:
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
