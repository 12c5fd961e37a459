"""The actions that pay most against a belief about the other player.

Two actions are compared cell by cell, so that no other payoff, however large, can hide the
difference between them.
"""

import numpy as np

from nextmove.compiling import compiled
from nextmove.games.views import own_payoffs

_ROUNDING = 1e-13


@compiled
def best_responses(
    payoffs: np.ndarray, row: np.ndarray, col: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The first best action of each role and its expected payoff, both [games, 2]."""
    best, values = np.empty((len(payoffs), 2), np.int64), np.empty((len(payoffs), 2))
    for game in range(len(payoffs)):
        of_row, of_col = own_payoffs(payoffs[game])
        best[game, 0] = _first_best(of_row, col[game])
        best[game, 1] = _first_best(of_col, row[game])
        values[game, 0] = _average(payoffs[game, 0, best[game, 0]], col[game])
        values[game, 1] = _average(payoffs[game, 1, :, best[game, 1]], row[game])
    return best, values


@compiled
def best_replies(own: np.ndarray, belief: np.ndarray, rounding: float) -> np.ndarray:
    """An even mix of the rows of `own` that pay most against `belief`."""
    best, ties = 0, 0.0
    for action in range(1, len(own)):
        if beats(own[action], own[best], belief, 0.0):
            best = action
    mix = np.empty(len(own))
    for action in range(len(own)):
        mix[action] = 0.0 if beats(own[best], own[action], belief, rounding) else 1.0
        ties += mix[action]
    for action in range(len(own)):
        mix[action] /= ties
    return mix


@compiled
def beats(rival: np.ndarray, held: np.ndarray, belief: np.ndarray, rounding: float) -> bool:
    """Whether the gains of a change to `rival` pass its losses by more than a `rounding` share."""
    gains = losses = 0.0
    for reply in range(len(belief)):
        change = (rival[reply] - held[reply]) * belief[reply]
        gains += max(change, 0.0)
        losses -= min(change, 0.0)
    return gains > losses * (1 + rounding)


@compiled
def _first_best(own: np.ndarray, belief: np.ndarray) -> int:
    mix, action = best_replies(own, belief, _ROUNDING), 0
    while mix[action] == 0:
        action += 1
    return action


@compiled
def _average(payoffs: np.ndarray, belief: np.ndarray) -> float:
    """Clipped, so that a sure payoff comes back unchanged and the largest can't overflow."""
    total, low, high = 0.0, payoffs[0], payoffs[0]
    for reply in range(len(belief)):
        total += payoffs[reply] * belief[reply]
        low, high = min(low, payoffs[reply]), max(high, payoffs[reply])
    return min(max(total, low), high)
