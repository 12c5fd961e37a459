"""Putting payoffs on a scale from 0 to 1 that follows what is really at stake for each player."""

from typing import Literal

import numpy as np

from nextmove.compiling import compiled
from nextmove.games.hopeless import assess, soften
from nextmove.games.views import extremes, own_payoffs

Scaling = Literal["range", "stakes"]
"""`range` runs from the game's lowest payoff to its highest, and format 1 learned on it."""

_COMPARABLE, _INCOMPARABLE = 5.0, 10.0
"""The game's range over a player's own, between which one scale gives way to a scale for each."""


def scaled(payoffs: np.ndarray, scaling: Scaling) -> tuple[np.ndarray, np.ndarray]:
    """What `by_stakes` gives. `range` has nothing to do, since every view is on that scale."""
    if scaling == "stakes":
        return by_stakes(payoffs)
    return payoffs, np.zeros((len(payoffs), payoffs.shape[2]))


@compiled
def by_stakes(payoffs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`payoffs` [games, 2, rows, cols] with hopeless actions softened, and each row's depth.

    People compare their payoffs with the other's, so the two share a scale while they are of about
    one size. Where they are not, one player's would flatten the other's, and each has their own.
    """
    games, _, rows, cols = payoffs.shape
    out, all_depths = np.empty((games, 2, rows, cols)), np.empty((games, rows))
    for game in range(games):
        of_row, of_col = own_payoffs(payoffs[game])
        lead = _centre(of_col) - _centre(of_row)
        (row_low, row_high), (col_low, col_high) = extremes(of_row), extremes(of_col)
        row_depths, likely_rows = assess(of_row, of_col)
        col_depths, likely_cols = assess(of_col, of_row)
        soften(of_row, row_depths, likely_cols, (col_low + lead, col_high + lead))
        soften(of_col, col_depths, likely_rows, (row_low - lead, row_high - lead))
        (row_low, row_high), (col_low, col_high) = extremes(of_row), extremes(of_col)
        low, high = min(row_low, col_low + lead), max(row_high, col_high + lead)
        ratio = (high - low) / min(row_high - row_low, col_high - col_low) if high > low else 0.0
        apart = min(max((ratio - _COMPARABLE) / (_INCOMPARABLE - _COMPARABLE), 0.0), 1.0)
        for row in range(rows):
            all_depths[game, row] = row_depths[row]
            for col in range(cols):
                mine, theirs = of_row[row, col], of_col[col, row]
                out[game, 0, row, col] = (1 - apart) * _place(mine, low, high)
                out[game, 1, row, col] = (1 - apart) * _place(theirs + lead, low, high)
                out[game, 0, row, col] += apart * _place(mine, row_low, row_high)
                out[game, 1, row, col] += apart * _place(theirs, col_low, col_high)
    return out, all_depths


@compiled
def _centre(own: np.ndarray) -> float:
    """Take away the payoff nearest to zero, which removes a large offset and costs no digits."""
    origin = own[0, 0]
    for payoff in own.flat:
        origin = payoff if abs(payoff) < abs(origin) else origin
    for action in range(own.shape[0]):
        for reply in range(own.shape[1]):
            own[action, reply] -= origin
    return origin


@compiled
def _place(payoff: float, low: float, high: float) -> float:
    return (payoff - low) / (high - low) if high > low else 0.5
