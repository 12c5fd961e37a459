"""A game as one player sees it, and the small steps that every model of choice is built from.

A view is [2, their actions, the other's actions], with their own payoffs first and all payoffs on
one scale from 0 to 1.
"""

import math

import numpy as np

from nextmove.compiling import compiled

_HEADROOM = 1024.0


@compiled
def views_of(payoffs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The row player's view of `payoffs` [2, rows, cols], and the column player's."""
    _, rows, cols = payoffs.shape
    low, high = extremes(payoffs)
    # Halved, so that the span of the largest finite payoffs is finite too.
    span = high / 2 - low / 2
    of_row, of_col = np.empty((2, rows, cols)), np.empty((2, cols, rows))
    for player in range(2):
        for row in range(rows):
            for col in range(cols):
                scaled = (payoffs[player, row, col] / 2 - low / 2) / span if span else 0.0
                of_row[player, row, col] = of_col[1 - player, col, row] = scaled
    return of_row, of_col


@compiled
def own_payoffs(payoffs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each player's own payoffs, [their actions, the other's], with every digit kept.

    They are divided by a power of two, so that no sum over actions can overflow.
    """
    _, rows, cols = payoffs.shape
    of_row, of_col = np.empty((rows, cols)), np.empty((cols, rows))
    for row in range(rows):
        for col in range(cols):
            of_row[row, col] = payoffs[0, row, col] / _HEADROOM
            of_col[col, row] = payoffs[1, row, col] / _HEADROOM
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
    values = np.empty(len(payoffs))
    for action in range(len(payoffs)):
        total = 0.0
        for reply in range(len(belief)):
            total += payoffs[action, reply] * belief[reply]
        values[action] = total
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
def at_random(actions: int) -> np.ndarray:
    """The same chance for each action."""
    choice = np.empty(actions)
    for action in range(actions):
        choice[action] = 1 / actions
    return choice


@compiled
def move_toward(mix: np.ndarray, target: np.ndarray, share: float) -> None:
    """Replace that `share` of `mix` with `target`."""
    for action in range(len(mix)):
        mix[action] += share * (target[action] - mix[action])


@compiled
def copy_into(out: np.ndarray, values: np.ndarray) -> None:
    """`out[:] = values`, which takes far longer to compile."""
    for position in range(len(values)):
        out[position] = values[position]
